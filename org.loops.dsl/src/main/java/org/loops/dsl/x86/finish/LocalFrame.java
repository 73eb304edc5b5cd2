package org.loops.dsl.x86.finish;

import org.loops.dsl.machine.MachineFunction;
import org.loops.dsl.machine.UnwindRule;

/**
 * The frame of a local function. Its caller has aligned RSP for it and keeps nothing in the
 * registers that it writes, so one subtraction is all that it can need.
 */
record LocalFrame(Footprint footprint, int bytes, boolean keepsFlags) implements StackFrame {
  static LocalFrame of(MachineFunction function, Footprint footprint) {
    int withReturnAddress =
        StackFrame.roundUp(
            function.frame().size() + Footprint.RETURN_ADDRESS_BYTES, footprint.alignment());
    return new LocalFrame(
        footprint, withReturnAddress - Footprint.RETURN_ADDRESS_BYTES, function.passesFlags());
  }

  @Override
  public long depth() {
    return bytes + footprint.calleeDepth();
  }

  @Override
  public void prologue(CodeRewriter out) {
    grow(out, bytes);
  }

  @Override
  public void epilogue(CodeRewriter out) {
    grow(out, -bytes);
  }

  private void grow(CodeRewriter out, int by) {
    if (keepsFlags && by != 0) {
      out.emit("LEA", 64, CodeRewriter.RSP, CodeRewriter.onStack(-by));
      out.unwind(new UnwindRule.Grown(by));
    } else {
      out.growStack(by);
    }
  }
}
