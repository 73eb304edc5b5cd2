package org.loops.dsl.arch;

import com.google.common.collect.ImmutableSet;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.loops.dsl.term.Outcome;

/**
 * Builds one row of a processor whose registers are all alike, and whose operands can be chosen one
 * by one. Ports come in the order in which they are added, and positions are those of the manual.
 */
public final class RowBuilder {
  private final int registerBits;
  private final List<Port> inputs = new ArrayList<>();
  private final List<Port> outputs = new ArrayList<>();
  private final Map<Integer, List<Form.Kind>> kinds = new TreeMap<>();
  private final Map<Integer, Spelling.Slot> slots = new TreeMap<>();
  private final Set<Flag> flagsWritten = new LinkedHashSet<>();
  private final Set<Instruction.Trait> traits = EnumSet.noneOf(Instruction.Trait.class);
  private List<Map<Integer, Form.Kind>> choices = List.of(Map.of());
  private Feature feature;
  private Timing timing = Timing.INDEPENDENT;

  public RowBuilder(int registerBits, Feature feature) {
    this.registerBits = registerBits;
    this.feature = feature;
  }

  public RowBuilder is(Instruction.Trait trait) {
    traits.add(trait);
    return this;
  }

  public RowBuilder needs(Feature extension) {
    feature = extension;
    return this;
  }

  public RowBuilder timed(Timing other) {
    timing = other;
    return this;
  }

  /** The first position that is still free. */
  public int next() {
    return slots.size();
  }

  public List<Port> outputs() {
    return List.copyOf(outputs);
  }

  public RowBuilder out(int position, int bits, Form.Kind kind) {
    return at(position, true, new Port.Explicit(position, bits), kind);
  }

  /** A port that has no position. */
  public RowBuilder out(Port port) {
    if (port instanceof Port.InFlag in) {
      flagsWritten.add(in.flag());
    }
    outputs.add(port);
    return this;
  }

  public RowBuilder in(int position, int bits, Form.Kind... allowed) {
    return at(position, false, new Port.Explicit(position, bits), allowed);
  }

  /** A port that has no position, or that of an output. */
  public RowBuilder in(Port port) {
    inputs.add(port);
    return this;
  }

  public RowBuilder address(Form.Kind memory) {
    return at(next(), false, new Port.Address(next(), registerBits), memory);
  }

  /** No kind of data can stand for it, so no jump is indirect. */
  public RowBuilder destination() {
    return at(next(), false, new Port.Destination(next(), registerBits));
  }

  public RowBuilder literal(int value) {
    kinds.put(next(), List.of());
    slots.put(next(), new Spelling.Literal(value));
    return this;
  }

  /** Where operands limit each other: a form for each of these choices of kinds, by position. */
  public RowBuilder oneOf(List<Map<Integer, Form.Kind>> narrower) {
    choices = narrower;
    return this;
  }

  private RowBuilder at(int position, boolean isOutput, Port port, Form.Kind... allowed) {
    List<Port> ports = isOutput ? outputs : inputs;
    slots.put(position, new Spelling.OfPort(isOutput, ports.size(), registerBits, port.bits()));
    kinds.put(position, List.of(allowed));
    ports.add(port);
    return this;
  }

  /** A jump, a call or a return. */
  public Instruction transfer(String name, String mnemonic, String description) {
    return is(Instruction.Trait.SIDE_EFFECT)
        .timed(Timing.UNSPECIFIED)
        .build(name, name, mnemonic, description, given -> new Outcome(List.of(), List.of()));
  }

  /** The meaning gets each input at the width of its port. */
  public Instruction build(
      String family, String name, String mnemonic, String description, Meaning meaning) {
    List<Port> ports = List.copyOf(inputs);
    return new Instruction(
        family,
        name,
        description,
        ports,
        outputs(),
        choices.stream().map(this::form).toList(),
        ImmutableSet.copyOf(flagsWritten),
        Set.copyOf(traits),
        List.of(feature),
        new Spelling(List.of(mnemonic), List.copyOf(slots.values())),
        timing,
        given ->
            meaning.of(
                IntStream.range(0, ports.size())
                    .mapToObj(at -> given.get(at).resize(ports.get(at).bits(), false))
                    .toList()));
  }

  private Form form(Map<Integer, Form.Kind> choice) {
    List<Set<Form.Kind>> operands = new ArrayList<>();
    kinds.forEach(
        (position, allowed) ->
            operands.add(
                choice.containsKey(position)
                    ? Set.of(choice.get(position))
                    : ImmutableSet.copyOf(allowed)));
    return new Form(List.copyOf(operands), Map.of());
  }
}
