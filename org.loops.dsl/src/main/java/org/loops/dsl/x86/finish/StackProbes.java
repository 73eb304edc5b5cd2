package org.loops.dsl.x86.finish;

import static org.loops.dsl.x86.finish.CodeRewriter.RSP;
import static org.loops.dsl.x86.finish.CodeRewriter.onStack;

import org.loops.dsl.arch.Register;
import org.loops.dsl.machine.MachineFunction;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.machine.UnwindRule;
import org.loops.dsl.x86.isa.InstructionSet;
import org.loops.dsl.x86.isa.X86Register;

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

  /** No convention passes an argument in it. */
  private static final Register LAST_PROBE = X86Register.RAX;

  private StackProbes() {}

  public static FramedProgram run(FramedProgram program) {
    return program.map(StackProbes::probed);
  }

  /**
   * The call has touched the top, and what lies within a page below the last probe cannot be beyond
   * the guard.
   */
  private static MachineFunction probed(MachineFunction function, StackFrame frame) {
    int pages = Math.toIntExact((frame.depth() - 1) / PAGE_BYTES);
    if (!function.source().isExported() || pages == 0) {
      return function;
    }
    return CodeRewriter.rewrite(
        function,
        (instruction, out) -> {
          out.keep(instruction);
          if (instruction.opcode() instanceof Opcode.Enter) {
            probe(out, pages);
          }
        });
  }

  /** Stands before the prologue, and leaves RSP as it was. */
  private static void probe(CodeRewriter out, int pages) {
    if (pages > MOST_UNROLLED) {
      loop(out, pages * PAGE_BYTES);
      return;
    }
    for (int page = 0; page < pages; page++) {
      out.growStack(PAGE_BYTES);
      touch(out);
    }
    out.growStack(-pages * PAGE_BYTES);
  }

  private static void loop(CodeRewriter out, int bytes) {
    Operand last = new Operand.Physical(LAST_PROBE);
    out.emit("LEA", 64, last, onStack(-bytes));
    out.unwind(new UnwindRule.FrameAt(LAST_PROBE, bytes + Footprint.RETURN_ADDRESS_BYTES));
    out.loop(
        "probe",
        () -> {
          out.moveStackPointer(PAGE_BYTES);
          touch(out);
          out.effect(InstructionSet.get("CMP_64"), RSP, last);
        });
    // Not an addition to RSP, which would be wrong after a mispredicted exit.
    out.emit("LEA", 64, RSP, Operand.Memory.at(last, bytes));
    out.unwind(new UnwindRule.FrameAt(X86Register.RSP, Footprint.RETURN_ADDRESS_BYTES));
  }

  /** RSP goes along, since a system may take an access far below it for a stray one. */
  private static void touch(CodeRewriter out) {
    out.emit("MOV", 32, onStack(0), new Operand.Immediate(0));
  }
}
