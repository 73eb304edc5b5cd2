package org.loops.dsl.machine;

import org.loops.dsl.arch.Register;

/**
 * A change in how a debugger finds the caller. The frame address is the value that the stack
 * pointer had before the call, which DWARF calls the CFA.
 */
public sealed interface UnwindRule {
  /** The frame address lies so many bytes further from its base register than before. */
  record Grown(int bytes) implements UnwindRule {}

  /** The frame address is {@code base + offset}. */
  record FrameAt(Register base, int offset) implements UnwindRule {}

  /** The frame address has another base register, and the same offset. */
  record Rebased(Register base) implements UnwindRule {}

  /**
   * The frame address is {@code offset} plus the word that lies {@code slot} bytes up the stack.
   */
  record FrameInSlot(int slot, int offset) implements UnwindRule {}

  /** The caller's value of the register lies so many bytes above the stack pointer. */
  record Saved(Register register, int offset) implements UnwindRule {}

  /** The register has the caller's value again. */
  record Restored(Register register) implements UnwindRule {}

  /** Keeps the present rules for the code that is laid out behind an epilogue. */
  record Remember() implements UnwindRule {}

  /** Goes back to the rules that were remembered. */
  record Recall() implements UnwindRule {}
}
