package org.loops.dsl.arch;

import java.util.List;

/**
 * How a row is written.
 *
 * @param mnemonics one for each of the target's assembly syntaxes. A {@link Port.Tested} adds its
 *     condition
 * @param slots the operands, in the order of the processor's manual
 */
public record Spelling(List<String> mnemonics, List<Slot> slots) {
  /** One written operand. */
  public sealed interface Slot {}

  /**
   * What stands at the row's input or output of that index. A register is named at {@code
   * registerBits}. {@code memoryBits} is 0 for an address that is not accessed.
   */
  public record OfPort(boolean output, int index, int registerBits, int memoryBits)
      implements Slot {}

  /** An immediate that is part of the row. */
  public record Literal(int value) implements Slot {}
}
