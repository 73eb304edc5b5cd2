package org.loops.dsl.x86.finish;

import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.machine.UnwindRule;
import org.loops.dsl.x86.isa.CallingConvention;

/**
 * Adds the code that enters and leaves each frame, and makes room around each call of C where the
 * convention asks for some.
 */
public final class Prologues {
  private Prologues() {}

  public static FramedProgram run(FramedProgram program, CallingConvention convention) {
    int shadow = Footprint.shadowBytes(convention);
    return program.map(
        (function, frame) ->
            CodeRewriter.rewrite(
                function, (instruction, out) -> add(instruction, frame, shadow, out)));
  }

  private static void add(
      MachineInstruction instruction, StackFrame frame, int shadow, CodeRewriter out) {
    Opcode opcode = instruction.opcode();
    if (opcode instanceof Opcode.Enter) {
      out.keep(instruction);
      frame.prologue(out);
    } else if (opcode instanceof Opcode.Return) {
      out.unwind(new UnwindRule.Remember());
      frame.epilogue(out);
      out.keep(instruction);
      out.unwind(new UnwindRule.Recall());
    } else if (opcode instanceof Opcode.SystemCall && shadow > 0) {
      frame.displace(out, shadow, shadow);
      out.keep(instruction);
      frame.displace(out, -shadow, 0);
    } else {
      out.keep(instruction);
    }
  }
}
