package org.loops.dsl.x86.isa;

import java.util.List;
import java.util.Set;

/**
 * One row of the table: an instruction at one size.
 *
 * @param family the name without its size, such as {@code VPADD}
 * @param name the name with its size, as it follows {@code #} in Jasmin, such as {@code VPADD_8u32}
 * @param inputs the intrinsic's arguments, in Jasmin's order
 * @param outputs the intrinsic's results, in Jasmin's order
 * @param flagsWritten every flag that may change, whether or not it is among the outputs
 */
public record Instruction(
    String family,
    String name,
    List<Port> inputs,
    List<Port> outputs,
    List<Form> forms,
    Set<Flag> flagsWritten,
    Set<Trait> traits) {

  /** What else a pass must know. */
  public enum Trait {
    /** Runs even when nothing reads its results: a fence, a prefetch, a time stamp. */
    SIDE_EFFECT,
    /** Its memory operand must be written {@code #aligned}, as for VMOVDQA. */
    NEEDS_ALIGNED_ACCESS,
    /** It clears the rest of its result register, so a widening cast of the result is free. */
    CLEARS_UPPER_BITS,
    /** Its first two word inputs can be exchanged. */
    COMMUTATIVE
  }

  public boolean is(Trait trait) {
    return traits.contains(trait);
  }

  public boolean hasSideEffect() {
    return is(Trait.SIDE_EFFECT);
  }
}
