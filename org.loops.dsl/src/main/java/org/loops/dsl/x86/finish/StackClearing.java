package org.loops.dsl.x86.finish;

import java.util.Optional;
import org.loops.dsl.machine.MachineFunction;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.machine.Zeroization;
import org.loops.dsl.machine.Zeroization.Strategy;
import org.loops.dsl.x86.isa.InstructionSet;
import org.loops.dsl.x86.isa.X86Register;

/**
 * Has each export function that asks for it overwrite the stack that it and its callees have used.
 * The code stands between the epilogue and the return, where all of that stack lies just below RSP.
 */
public final class StackClearing {
  /** Neither convention returns a result in these or asks to keep them. */
  private static final Operand COUNTER = new Operand.Physical(X86Register.RCX);

  private static final Operand ZERO_VECTOR = new Operand.Physical(X86Register.XMM2);

  private StackClearing() {}

  public static FramedProgram run(FramedProgram program, Zeroization byDefault) {
    return program.map(
        (function, frame) ->
            cleared(function, frame, byDefault.refinedBy(function.source().site().annotations())));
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
      MachineFunction function, StackFrame frame, Zeroization how) {
    if (!function.source().isExported() || how.strategy().isEmpty() || frame.depth() == 0) {
      return function;
    }
    int width = width(how, frame);
    int bytes = StackFrame.roundUp(Math.toIntExact(frame.depth()), width / 8);
    return CodeRewriter.rewrite(
        function,
        (instruction, out) -> {
          if (instruction.opcode() instanceof Opcode.Return) {
            clear(out, how.strategy().get(), bytes, width);
          }
          out.keep(instruction);
        });
  }

  private static void clear(CodeRewriter out, Strategy strategy, int bytes, int width) {
    int step = width / 8;
    out.growStack(bytes);
    if (width > 64) {
      out.emit("VPXOR", 128, ZERO_VECTOR, ZERO_VECTOR, ZERO_VECTOR);
    }
    if (strategy == Strategy.UNROLLED) {
      for (int offset = bytes - step; offset >= 0; offset -= step) {
        storeZero(out, CodeRewriter.onStack(offset), width);
      }
    } else {
      out.emit("MOV", 32, COUNTER, new Operand.Immediate(bytes));
      out.loop(
          "clear",
          () -> {
            out.emit("SUB", 32, COUNTER, COUNTER, new Operand.Immediate(step));
            storeZero(out, CodeRewriter.sum(CodeRewriter.RSP, COUNTER, 0), width);
          });
    }
    if (strategy == Strategy.LOOP_SCT) {
      out.effect(InstructionSet.get("LFENCE"));
    }
    out.growStack(-bytes);
  }

  private static void storeZero(CodeRewriter out, Operand cell, int width) {
    if (width > 64) {
      out.emit("VMOVDQU", width, cell, ZERO_VECTOR);
    } else {
      out.emit("MOV", width, cell, new Operand.Immediate(0));
    }
  }
}
