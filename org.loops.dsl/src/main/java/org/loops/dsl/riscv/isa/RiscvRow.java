package org.loops.dsl.riscv.isa;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import org.loops.dsl.arch.Feature;
import org.loops.dsl.arch.Form;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.arch.Instruction.Trait;
import org.loops.dsl.arch.Meaning;
import org.loops.dsl.arch.Port;
import org.loops.dsl.arch.Spelling;
import org.loops.dsl.arch.Timing;
import org.loops.dsl.term.Outcome;
import org.loops.dsl.term.Term;

/** Builds one row. Its operands are written in the order in which they are added. */
final class RiscvRow {
  private final String family;
  private final String description;
  private final List<Port> inputs = new ArrayList<>();
  private final List<Port> outputs = new ArrayList<>();
  private final List<Set<Form.Kind>> kinds = new ArrayList<>();
  private final List<Spelling.Slot> slots = new ArrayList<>();
  private final Set<Trait> traits = EnumSet.noneOf(Trait.class);
  private String suffix = "";
  private String mnemonic;
  private Feature feature = RiscvFeature.I;

  /** The extension Zkt promises this of all but divisions, branches and memory accesses. */
  private Timing timing = Timing.INDEPENDENT;

  RiscvRow(String family, String description) {
    this.family = family;
    this.description = description;
    this.mnemonic = family.toLowerCase(Locale.ROOT);
  }

  RiscvRow sized(String size) {
    suffix = "_" + size;
    return this;
  }

  RiscvRow written(String other) {
    mnemonic = other;
    return this;
  }

  RiscvRow is(Trait trait) {
    traits.add(trait);
    return this;
  }

  RiscvRow needs(Feature extension) {
    feature = extension;
    return this;
  }

  RiscvRow timed(Timing other) {
    timing = other;
    return this;
  }

  RiscvRow out() {
    return out(Integer.SIZE, RiscvKind.REGISTER);
  }

  RiscvRow out(int bits, RiscvKind kind) {
    return add(outputs, new Port.Explicit(slots.size(), bits), Set.of(kind));
  }

  /** An input in a register. */
  RiscvRow source(int bits) {
    return add(
        inputs, new Port.Explicit(slots.size(), bits), Set.of(RiscvKind.REGISTER, RiscvKind.ZERO));
  }

  RiscvRow source() {
    return source(Integer.SIZE);
  }

  RiscvRow in(int bits, RiscvKind kind) {
    return add(inputs, new Port.Explicit(slots.size(), bits), Set.of(kind));
  }

  RiscvRow address() {
    return add(inputs, new Port.Address(slots.size(), Integer.SIZE), Set.of(RiscvKind.MEMORY));
  }

  RiscvRow tested() {
    inputs.add(new Port.Tested());
    return this;
  }

  /** No kind of data can stand for it, so no jump is indirect. */
  RiscvRow destination() {
    return add(inputs, new Port.Destination(slots.size(), Integer.SIZE), Set.of());
  }

  /** The return address, which a call writes and a return reads without naming it. */
  RiscvRow linking(boolean writes) {
    (writes ? outputs : inputs).add(new Port.Fixed(RiscvRegister.RA, Integer.SIZE));
    return this;
  }

  @SuppressWarnings("ReferenceEquality") // Both lists may be empty.
  private RiscvRow add(List<Port> ports, Port port, Set<Form.Kind> allowed) {
    slots.add(new Spelling.OfPort(ports == outputs, ports.size(), Integer.SIZE, port.bits()));
    ports.add(port);
    kinds.add(allowed);
    return this;
  }

  /** Of its first input and its last, which may be one. */
  Instruction means(BinaryOperator<Term> result) {
    return build(
        given -> {
          Term word = result.apply(input(given, 0), input(given, inputs.size() - 1));
          return new Outcome(
              List.of(new Outcome.Result(word.resize(outputs.get(0).bits(), false), Term.TRUE)),
              List.of());
        });
  }

  private Term input(List<Term> given, int index) {
    return given.get(index).resize(inputs.get(index).bits(), false);
  }

  /** A jump, a call or a return. */
  Instruction transfers() {
    return is(Trait.SIDE_EFFECT)
        .timed(Timing.UNSPECIFIED)
        .build(given -> new Outcome(List.of(), List.of()));
  }

  private Instruction build(Meaning meaning) {
    return new Instruction(
        family,
        family + suffix,
        description,
        List.copyOf(inputs),
        List.copyOf(outputs),
        List.of(new Form(List.copyOf(kinds), Map.of())),
        Set.of(),
        Set.copyOf(traits),
        List.of(feature),
        new Spelling(List.of(mnemonic), List.copyOf(slots)),
        timing,
        meaning);
  }
}
