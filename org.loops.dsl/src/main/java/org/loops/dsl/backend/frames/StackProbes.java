package org.loops.dsl.backend.frames;

import org.loops.dsl.machine.CodeRewriter;
import org.loops.dsl.machine.MachineFunction;
import org.loops.dsl.machine.Opcode;

/**
 * Touches, from the top down, each page of the stack that an export function and its callees may
 * use, so that no frame can reach past a guard page without hitting it.
 *
 * <p>This is done once, on entry, and not frame by frame: the whole depth is known, since nothing
 * recurses, and a local function may have neither a register nor the flags to spare for a loop.
 */
public final class StackProbes {
  private static final int PAGE_BYTES = 4096;
  private static final int MOST_UNROLLED = 4;

  private StackProbes() {}

  public static FramedProgram run(FramedProgram program) {
    return program.map((function, frame) -> probed(function, frame, program.target()));
  }

  /**
   * The call has touched the top, and what lies within a page below the last probe cannot be beyond
   * the guard.
   */
  private static MachineFunction probed(
      MachineFunction function, StackFrame frame, FrameCode code) {
    int pages = Math.toIntExact((frame.depth() - 1) / PAGE_BYTES);
    if (!function.source().isExported() || pages == 0) {
      return function;
    }
    return CodeRewriter.rewrite(
        function,
        (instruction, out) -> {
          out.keep(instruction);
          if (instruction.opcode() instanceof Opcode.Enter) {
            probe(out, pages, code);
          }
        });
  }

  /**
   * The stack pointer goes along, since a system may take an access far below it for a stray one.
   */
  private static void probe(CodeRewriter out, int pages, FrameCode code) {
    if (pages > MOST_UNROLLED) {
      code.probeInLoop(out, pages, PAGE_BYTES);
      return;
    }
    for (int page = 0; page < pages; page++) {
      code.grow(out, PAGE_BYTES);
      code.touch(out);
    }
    code.grow(out, -pages * PAGE_BYTES);
  }
}
