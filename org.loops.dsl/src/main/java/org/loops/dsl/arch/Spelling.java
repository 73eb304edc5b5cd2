package org.loops.dsl.arch;

import java.util.List;

/**
 * How a row is written: its mnemonics, to which a {@link Port.Tested} adds the condition, and its
 * operands in Intel's order.
 */
public record Spelling(String att, String intel, List<Slot> slots) {
  public Spelling(List<String> mnemonics, List<Slot> slots) {
    this(mnemonics.get(0), mnemonics.get(1), slots);
  }

  public List<String> mnemonics() {
    return List.of(att, intel);
  }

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
