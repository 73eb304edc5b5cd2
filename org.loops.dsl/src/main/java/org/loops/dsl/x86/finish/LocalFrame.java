package org.loops.dsl.x86.finish;

import static org.loops.dsl.x86.finish.X86Frames.RETURN_ADDRESS_BYTES;
import static org.loops.dsl.x86.finish.X86Frames.RSP;
import static org.loops.dsl.x86.finish.X86Frames.onStack;
import static org.loops.dsl.x86.isa.InstructionSet.get;

import org.loops.dsl.backend.frames.Footprint;
import org.loops.dsl.backend.frames.StackFrame;
import org.loops.dsl.machine.CodeRewriter;
import org.loops.dsl.machine.MachineFunction;
import org.loops.dsl.machine.UnwindRule;

/**
 * The frame of a local function. Its caller has aligned RSP for it and keeps nothing in the
 * registers that it writes, so one subtraction is all that it can need.
 */
record LocalFrame(Footprint footprint, int bytes, boolean keepsFlags, X86Frames code)
    implements StackFrame {
  LocalFrame(MachineFunction function, Footprint footprint, X86Frames code) {
    this(
        footprint,
        StackFrame.roundUp(function.frame().size() + RETURN_ADDRESS_BYTES, footprint.alignment())
            - RETURN_ADDRESS_BYTES,
        function.passesFlags(),
        code);
  }

  @Override
  public long depth() {
    return bytes + footprint.calleeDepth();
  }

  @Override
  public long distance() {
    return (long) RETURN_ADDRESS_BYTES + bytes;
  }

  @Override
  public void prologue(CodeRewriter out) {
    grow(out, bytes);
  }

  @Override
  public void epilogue(CodeRewriter out) {
    grow(out, -bytes);
  }

  @Override
  public void displace(CodeRewriter out, int by, int below) {
    code.grow(out, by);
  }

  private void grow(CodeRewriter out, int by) {
    if (keepsFlags && by != 0) {
      out.emit(get("LEA_64"), RSP, onStack(-by));
      out.unwind(new UnwindRule.Grown(by));
    } else {
      code.grow(out, by);
    }
  }
}
