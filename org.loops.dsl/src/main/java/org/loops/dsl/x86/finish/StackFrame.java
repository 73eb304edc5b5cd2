package org.loops.dsl.x86.finish;

/** A function's use of the stack, and the code that enters and leaves it. */
sealed interface StackFrame permits LocalFrame, ExportFrame {
  Footprint footprint();

  /** How many bytes below its return address the function and its callees may write. */
  long depth();

  void prologue(CodeRewriter out);

  /** Everything before the {@code ret}. */
  void epilogue(CodeRewriter out);

  /** Moves RSP down within the body, or back up, to {@code below} its usual place. */
  default void displace(CodeRewriter out, int by, int below) {
    out.growStack(by);
  }

  static int roundUp(int bytes, int multiple) {
    return Math.addExact(bytes, multiple - 1) / multiple * multiple;
  }
}
