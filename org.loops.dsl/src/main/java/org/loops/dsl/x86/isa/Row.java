package org.loops.dsl.x86.isa;

import static org.loops.dsl.x86.isa.FormNotation.IMM;
import static org.loops.dsl.x86.isa.FormNotation.V;
import static org.loops.dsl.x86.isa.FormNotation.V_M;
import static org.loops.dsl.x86.isa.FormNotation.operand;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.loops.dsl.arch.Feature;
import org.loops.dsl.arch.Flag;
import org.loops.dsl.arch.Form;
import org.loops.dsl.arch.Form.Kind;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.arch.Instruction.Trait;
import org.loops.dsl.arch.Meaning;
import org.loops.dsl.arch.Port;
import org.loops.dsl.arch.Register;
import org.loops.dsl.arch.Spelling;
import org.loops.dsl.arch.Timing;
import org.loops.dsl.term.Outcome;
import org.loops.dsl.term.Term;

/**
 * Builds one row. Ports are listed in the order of the calls. The mnemonic is the family's name in
 * lower case unless another is given.
 */
final class Row {
  /** A meaning in terms of named flags and lanes. */
  interface Computation {
    Outputs apply(Arguments arguments);
  }

  private final String family;
  private final Size size;
  private final List<Port> inputs = new ArrayList<>();
  private final List<Port> outputs = new ArrayList<>();
  private final List<Form> forms = new ArrayList<>();
  private final Set<Flag> flagsWritten = new HashSet<>();
  private final Set<Trait> traits = EnumSet.noneOf(Trait.class);
  private final Set<Feature> features = new LinkedHashSet<>();
  private Timing timing = Timing.UNSPECIFIED;
  private String att;
  private String intel;
  private boolean isUnaligned;
  private int narrowestGeneral = 8;
  private UnaryOperator<List<Spelling.Slot>> respelling = UnaryOperator.identity();
  private Computation computation = arguments -> Outputs.of();

  Row(String family, Size size) {
    this.family = family;
    this.size = size;
    named(family.toLowerCase(Locale.ROOT));
  }

  /** Some sizes of a family are other instructions to Intel, and are not on its list. */
  Row doitIf(boolean listed) {
    return timed(listed ? Timing.INDEPENDENT : Timing.UNSPECIFIED);
  }

  Row timed(Timing given) {
    timing = given;
    return this;
  }

  int bits() {
    return size.bits();
  }

  int lane() {
    return size.lane();
  }

  int from() {
    return size.from();
  }

  Row named(String mnemonic) {
    return named(mnemonic, mnemonic);
  }

  Row named(String attMnemonic, String intelMnemonic) {
    att = attMnemonic;
    intel = intelMnemonic;
    return this;
  }

  /** Adds the letter of the lane width, as in {@code vpaddd}. */
  Row byLane() {
    return named(intel + laneLetter(lane()));
  }

  static char laneLetter(int bits) {
    return "bwdq".charAt(Integer.numberOfTrailingZeros(bits / 8));
  }

  static char attLetter(int bits) {
    return "bwlq".charAt(Integer.numberOfTrailingZeros(bits / 8));
  }

  /** An instruction on general registers, whose AT&amp;T mnemonic ends in its size. */
  Row general() {
    return named(att + attLetter(bits()), intel).clearsFrom32();
  }

  /** Writing 32 bits of a general register clears the rest; writing fewer does not. */
  Row clearsFrom32() {
    return bits() >= 32 ? is(Trait.CLEARS_UPPER_BITS) : this;
  }

  /** An instruction in the VEX encoding, which clears its result register beyond the result. */
  Row vex() {
    return is(Trait.CLEARS_UPPER_BITS);
  }

  /** Takes memory at any address, though it has no VEX prefix. */
  Row unaligned() {
    isUnaligned = true;
    return this;
  }

  /** Names a general register by 32 bits even where fewer of them count. */
  Row wideRegister() {
    narrowestGeneral = 32;
    return this;
  }

  /** Changes the written operands, which are otherwise the positions in order. */
  Row respelled(UnaryOperator<List<Spelling.Slot>> change) {
    respelling = change;
    return this;
  }

  Row in(Port... ports) {
    Collections.addAll(inputs, ports);
    return this;
  }

  /** Inputs of the row's own width. */
  Row in(int... positions) {
    for (int position : positions) {
      in(operand(position, bits()));
    }
    return this;
  }

  Row in(Register register) {
    return in(new Port.Fixed(register, bits()));
  }

  Row in(Flag flag) {
    return in(new Port.InFlag(flag));
  }

  Row out(Port port) {
    outputs.add(port);
    return this;
  }

  Row out(int... positions) {
    for (int position : positions) {
      out(operand(position, bits()));
    }
    return this;
  }

  Row out(Register... registers) {
    for (Register register : registers) {
      out(new Port.Fixed(register, bits()));
    }
    return this;
  }

  Row out(Flag... flags) {
    for (Flag flag : flags) {
      out(new Port.InFlag(flag));
    }
    return spoils(flags);
  }

  Row outFlags() {
    return out(X86Flag.values());
  }

  Row spoils(Flag... flags) {
    Collections.addAll(flagsWritten, flags);
    return this;
  }

  @SafeVarargs
  @SuppressWarnings("varargs")
  final Row form(Set<Kind>... operands) {
    Map<Integer, Register> fixed = new HashMap<>();
    for (int position = 0; position < operands.length; position++) {
      if (operands[position].contains(X86Kind.CL)) {
        fixed.put(position, X86Register.RCX);
      } else if (operands[position].contains(X86Kind.XMM0)) {
        fixed.put(position, X86Register.XMM0);
      }
    }
    forms.add(new Form(List.of(operands), Map.copyOf(fixed)));
    return this;
  }

  /** {@code result = op(a)} in the VEX encoding. */
  Row vexUnary() {
    return vex().in(1).out(0).form(V, V_M);
  }

  /** {@code result = op(a, b)} in the VEX encoding. */
  Row vexBinary() {
    return vex().in(1, 2).out(0).form(V, V, V_M);
  }

  /** {@code result = op(a, control)} in the VEX encoding. */
  Row vexUnaryControlled() {
    return vex().in(1).in(operand(2, 8)).out(0).form(V, V_M, IMM);
  }

  /** {@code result = op(a, b, control)} in the VEX encoding. */
  Row vexBinaryControlled() {
    return vex().in(1, 2).in(operand(3, 8)).out(0).form(V, V, V_M, IMM);
  }

  Row is(Trait trait) {
    traits.add(trait);
    return this;
  }

  Row commutes() {
    return is(Trait.COMMUTATIVE);
  }

  /** An extension other than the AVX or AVX2 that its encoding and its width ask for. */
  Row needs(X86Feature needed) {
    features.add(needed);
    return this;
  }

  Row means(Computation meaning) {
    computation = meaning;
    return this;
  }

  /** The result is the first input, cut or extended with zeros. */
  Row copies() {
    return means(x -> Outputs.of(x.word(0)));
  }

  Instruction build(String description) {
    return build(description, this::outcome);
  }

  /** Another encoding of that row. */
  Instruction buildAs(Instruction other) {
    timed(other.timing());
    return (other.is(Trait.COMMUTATIVE) ? commutes() : this)
        .build(other.description(), other.meaning());
  }

  private Instruction build(String description, Meaning meaning) {
    if (intel.startsWith("v")) {
      boolean isWide =
          Stream.concat(inputs.stream(), outputs.stream()).anyMatch(port -> port.bits() > 128);
      needs(isWide || features.contains(X86Feature.AVX2) ? X86Feature.AVX2 : X86Feature.AVX);
    } else if (inputs.stream().anyMatch(this::canBeVectorInMemory) && !isUnaligned) {
      is(Trait.LEGACY_SSE);
    }
    return new Instruction(
        family,
        family + size.suffix(),
        description,
        List.copyOf(inputs),
        List.copyOf(outputs),
        List.copyOf(forms),
        Collections.unmodifiableSet(flagsWritten),
        Collections.unmodifiableSet(traits),
        features.isEmpty() ? List.of(X86Feature.SSE2) : List.copyOf(features),
        new Spelling(List.of(att, intel), List.copyOf(respelling.apply(slots()))),
        timing,
        meaning);
  }

  private Outcome outcome(List<Term> given) {
    List<Term> words = new ArrayList<>();
    for (Port port : inputs) {
      words.add(given.get(words.size()).resize(port.bits(), false));
    }
    return computation.apply(new Arguments(size, words)).at(outputs);
  }

  private boolean canBeVectorInMemory(Port port) {
    return port.bits() == 128
        && port instanceof Port.Explicit explicit
        && forms.stream()
            .anyMatch(form -> form.operands().get(explicit.position()).contains(X86Kind.MEMORY));
  }

  private List<Spelling.Slot> slots() {
    Spelling.Slot[] slots = new Spelling.Slot[forms.get(0).operands().size()];
    placeSlots(slots, inputs, false);
    placeSlots(slots, outputs, true);
    return List.of(slots);
  }

  private void placeSlots(Spelling.Slot[] slots, List<Port> ports, boolean output) {
    for (int index = 0; index < ports.size(); index++) {
      if (ports.get(index) instanceof Port.Explicit port) {
        int registerBits = Math.max(port.bits(), narrowestGeneral);
        slots[port.position()] = new Spelling.OfPort(output, index, registerBits, port.bits());
      } else if (ports.get(index) instanceof Port.Address port) {
        slots[port.position()] = new Spelling.OfPort(output, index, port.bits(), 0);
      } else if (ports.get(index) instanceof Port.Destination port) {
        slots[port.position()] = new Spelling.OfPort(output, index, port.bits(), 0);
      }
    }
  }
}
