package org.loops.dsl.backend.frames;

import java.util.Optional;
import org.loops.dsl.backend.frames.Zeroization.Strategy;
import org.loops.dsl.machine.CodeRewriter;
import org.loops.dsl.machine.MachineFunction;
import org.loops.dsl.machine.Opcode;

/**
 * Has each export function that asks for it overwrite the stack that it and its callees have used.
 * The code stands between the epilogue and the return, where all of that stack lies just below the
 * stack pointer.
 */
public final class StackClearing {

  private StackClearing() {}

  public static FramedProgram run(FramedProgram program, Zeroization byDefault) {
    return program.map((function, frame) -> cleared(function, frame, program.target(), byDefault));
  }

  /** How many stores are written out one by one for this frame. */
  static long unrolledStores(Zeroization how, StackFrame frame) {
    int step = width(how, frame) / 8;
    return how.strategy().equals(Optional.of(Strategy.UNROLLED))
        ? (frame.depth() + step - 1) / step
        : 0;
  }

  private static int width(Zeroization how, StackFrame frame) {
    return how.bits().orElse(8 * frame.footprint().alignment());
  }

  private static MachineFunction cleared(
      MachineFunction function, StackFrame frame, FrameCode code, Zeroization byDefault) {
    Zeroization how = byDefault.refinedBy(function.source().site().annotations());
    if (!function.source().isExported() || how.strategy().isEmpty() || frame.depth() == 0) {
      return function;
    }
    int width = width(how, frame);
    int bytes = StackFrame.roundUp(Math.toIntExact(frame.depth()), width / 8);
    return CodeRewriter.rewrite(
        function,
        (instruction, out) -> {
          if (instruction.opcode() instanceof Opcode.Return) {
            code.grow(out, bytes);
            code.clear(out, bytes, width, how.strategy().get() == Strategy.UNROLLED);
            if (how.strategy().get() == Strategy.LOOP_SCT) {
              code.fence(out);
            }
            code.grow(out, -bytes);
          }
          out.keep(instruction);
        });
  }
}
