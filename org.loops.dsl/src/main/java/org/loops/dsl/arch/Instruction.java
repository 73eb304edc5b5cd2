package org.loops.dsl.arch;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.loops.dsl.term.Outcome;
import org.loops.dsl.term.Term;

/**
 * One row of the table: an instruction at one size.
 *
 * @param family the name without its size, such as {@code VPADD}
 * @param name the name with its size, as it follows {@code #} in Jasmin, such as {@code VPADD_8u32}
 * @param description what it does, in one line that completes "this instruction …"
 * @param inputs the intrinsic's arguments, in Jasmin's order
 * @param outputs the intrinsic's results, in Jasmin's order
 * @param flagsWritten every flag that may change, whether or not it is among the outputs
 * @param features all that a processor needs for it, the most particular one first
 */
public record Instruction(
    String family,
    String name,
    String description,
    List<Port> inputs,
    List<Port> outputs,
    List<Form> forms,
    Set<Flag> flagsWritten,
    Set<Trait> traits,
    List<Feature> features,
    Spelling spelling,
    Timing timing,
    Meaning meaning) {

  /** What else a pass must know. */
  public enum Trait {
    /** Runs even when nothing reads its results: a fence, a prefetch, a time stamp. */
    SIDE_EFFECT,
    /** Its memory operand must be written {@code #aligned}, as for VMOVDQA. */
    NEEDS_ALIGNED_ACCESS,
    /** It has no VEX prefix, and so faults on a memory operand that is not aligned. */
    LEGACY_SSE,
    /** It clears the rest of its result register, so a widening cast of the result is free. */
    CLEARS_UPPER_BITS,
    /** Unlike a prefetch, it faults where a load of a byte at its address would. */
    FAULTS_AT_ADDRESS,
    /** jasminc has no such intrinsic, so a program with it is not plain Jasmin. */
    NOT_IN_JASMIN,
    /** Older releases gave its result the width of a register, which needs no cast even now. */
    ONCE_REGISTER_WIDE,
    /** It clears the upper half of every vector register. */
    CLEARS_HIGH_HALVES,
    /** It leaves junk in the MMX registers, and lets C have them for its floating point. */
    RELEASES_MMX,
    /** It has a shorter form for a result in the register of an input. */
    SHRINKS_IN_PLACE,
    /** Its first two word inputs can be exchanged. */
    COMMUTATIVE
  }

  public boolean is(Trait trait) {
    return traits.contains(trait);
  }

  public Feature feature() {
    return features.get(0);
  }

  /** Its meaning on numbers, one for each input. A bool is 0 or 1. */
  public Outcome evaluate(List<BigInteger> numbers) {
    List<Term> words = new ArrayList<>();
    for (Port port : inputs) {
      words.add(Term.constant(numbers.get(words.size()), port.bits()));
    }
    return meaning.of(words);
  }

  public boolean hasSideEffect() {
    return is(Trait.SIDE_EFFECT);
  }

  /** The input that shares its operand with this output, or -1. */
  public int inputTiedTo(int output) {
    if (outputs.get(output) instanceof Port.Explicit result) {
      for (int index = 0; index < inputs.size(); index++) {
        if (inputs.get(index) instanceof Port.Explicit port
            && port.position() == result.position()) {
          return index;
        }
      }
    }
    return -1;
  }

  /** The one register that a port can be in, if it has no choice. */
  public Optional<Register> registerOf(Port port) {
    if (port instanceof Port.Explicit explicit) {
      return Optional.ofNullable(forms.get(0).fixedRegisters().get(explicit.position()));
    }
    return port instanceof Port.Fixed fixed ? Optional.of(fixed.register()) : Optional.empty();
  }

  /** The usual kind of register at a word port. */
  public Bank bankOf(Port port) {
    boolean mmx =
        port instanceof Port.Explicit explicit
            && forms.get(0).operands().get(explicit.position()).stream()
                .anyMatch(kind -> kind.isRegisterOf(Bank.MMX));
    return mmx ? Bank.MMX : port.bits() > 64 ? Bank.VECTOR : Bank.GENERAL;
  }

  /** The types as Jasmin spells them, such as {@code (u64, u8) -> (bool, bool, u64)}. */
  public String signature() {
    return types(inputs) + " -> " + types(outputs);
  }

  private static String types(List<Port> ports) {
    return ports.stream()
        .map(port -> port.isBool() ? "bool" : "u" + port.bits())
        .collect(Collectors.joining(", ", "(", ")"));
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Instruction row && name.equals(row.name);
  }

  @Override
  public int hashCode() {
    return name.hashCode();
  }

  @Override
  public String toString() {
    return name;
  }
}
