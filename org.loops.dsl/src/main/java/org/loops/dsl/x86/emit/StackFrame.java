package org.loops.dsl.x86.emit;

import org.loops.dsl.x86.isa.X86Register;

/** A function's use of the stack, and the code that enters and leaves it. */
sealed interface StackFrame permits LocalFrame, ExportFrame {
  Footprint footprint();

  /** How many bytes below its return address the function and its callees may write. */
  long depth();

  void prologue(AssemblyBuilder out);

  /** Everything before the {@code ret}. */
  void epilogue(AssemblyBuilder out);

  static int roundUp(int bytes, int multiple) {
    return Math.addExact(bytes, multiple - 1) / multiple * multiple;
  }

  /** Moves RSP down by that many bytes, or up if they are negative. Overwrites the flags. */
  static void grow(AssemblyBuilder out, int bytes) {
    if (bytes != 0) {
      out.sized(
          bytes > 0 ? "sub" : "add",
          64,
          Argument.whole(X86Register.RSP),
          new Argument.Constant(Math.abs(bytes)));
      out.unwind("adjust_cfa_offset " + bytes);
    }
  }
}
