package org.loops.dsl.arch;

/** One input or result of an instruction as Jasmin sees it, and where the processor has it. */
public sealed interface Port {
  /** The width of the word, or 1 for a bool. */
  default int bits() {
    return 1;
  }

  default boolean isBool() {
    return bits() == 1;
  }

  /**
   * A word in the operand at {@code position}, counted from 0 in the manual's order. An input and a
   * result at one position share that operand. In memory, exactly {@code bits} bits are accessed.
   */
  record Explicit(int position, int bits) implements Port {}

  /** A word in a register that the instruction does not spell. */
  record Fixed(Register register, int bits) implements Port {}

  /** A word computed by the addressing mode at {@code position}, which is not accessed. */
  record Address(int position, int bits) implements Port {}

  /** The place in the code, at {@code position}, that a jump or a call goes to. */
  record Destination(int position, int bits) implements Port {}

  /** A bool in one flag. */
  record InFlag(Flag flag) implements Port {}

  /** A bool that becomes the {@link Condition} in the mnemonic. */
  record Tested() implements Port {}
}
