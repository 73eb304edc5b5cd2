package org.loops.dsl.backend.frames;

import com.google.common.collect.Iterables;
import org.loops.dsl.machine.Block;
import org.loops.dsl.machine.CodeRewriter;
import org.loops.dsl.machine.MachineFunction;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.machine.UnwindRule;

/** Adds the code that enters and leaves each frame, and the room that a call of C must be given. */
public final class Prologues {
  private Prologues() {}

  public static FramedProgram run(FramedProgram program) {
    int roomForC = Math.toIntExact(program.target().ofC().calleeDepth());
    return program.map((function, frame) -> framed(function, frame, roomForC));
  }

  private static MachineFunction framed(MachineFunction function, StackFrame frame, int roomForC) {
    boolean returnsLast = Iterables.getLast(function.blocks()).ending() instanceof Block.Leave;
    return CodeRewriter.rewrite(
        function,
        (instruction, out) -> {
          Opcode opcode = instruction.opcode();
          if (opcode instanceof Opcode.Enter) {
            out.keep(instruction);
            frame.prologue(out);
          } else if (opcode instanceof Opcode.Return && returnsLast) {
            frame.epilogue(out);
            out.keep(instruction);
          } else if (opcode instanceof Opcode.Return) {
            // The code behind the epilogue needs the unwind rules of the body again.
            out.unwind(new UnwindRule.Remember());
            frame.epilogue(out);
            out.keep(instruction);
            out.unwind(new UnwindRule.Recall());
          } else if (opcode instanceof Opcode.SystemCall && roomForC > 0) {
            frame.displace(out, roomForC, roomForC);
            out.keep(instruction);
            frame.displace(out, -roomForC, 0);
          } else {
            out.keep(instruction);
          }
        });
  }
}
