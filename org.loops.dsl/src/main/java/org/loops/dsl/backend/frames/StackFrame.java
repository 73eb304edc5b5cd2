package org.loops.dsl.backend.frames;

import org.loops.dsl.machine.CodeRewriter;

/** A function's use of the stack, and the code that enters and leaves it. */
public interface StackFrame {
  Footprint footprint();

  /** How many bytes below its return address the function and its callees may write. */
  long depth();

  /** How far below the caller's stack pointer the variables start, before that is rounded down. */
  long distance();

  /** What their start is rounded down to a multiple of. */
  default int rounding() {
    return 1;
  }

  void prologue(CodeRewriter out);

  /** Everything before the return. */
  void epilogue(CodeRewriter out);

  /** Moves the stack pointer down within the body, or back up, to {@code below} its usual place. */
  default void displace(CodeRewriter out, int by, int below) {
    throw new IllegalStateException("this convention leaves a callee no room");
  }

  static int roundUp(int bytes, int multiple) {
    return Math.addExact(bytes, multiple - 1) / multiple * multiple;
  }
}
