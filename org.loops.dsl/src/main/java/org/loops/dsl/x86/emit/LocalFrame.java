package org.loops.dsl.x86.emit;

import org.loops.dsl.machine.MachineFunction;
import org.loops.dsl.x86.isa.X86Register;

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
  public void prologue(AssemblyBuilder out) {
    grow(out, bytes);
  }

  @Override
  public void epilogue(AssemblyBuilder out) {
    grow(out, -bytes);
  }

  private void grow(AssemblyBuilder out, int by) {
    if (keepsFlags && by != 0) {
      out.sized("lea", 64, Argument.whole(X86Register.RSP), Argument.onStack(-by, 0));
      out.unwind("adjust_cfa_offset " + by);
    } else {
      StackFrame.grow(out, by);
    }
  }
}
