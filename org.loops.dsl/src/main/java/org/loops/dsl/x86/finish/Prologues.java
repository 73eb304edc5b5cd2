package org.loops.dsl.x86.finish;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.util.HashSet;
import java.util.Set;
import org.loops.dsl.arch.Bank;
import org.loops.dsl.machine.Block;
import org.loops.dsl.machine.MachineFunction;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.machine.UnwindRule;
import org.loops.dsl.x86.isa.CallingConvention;
import org.loops.dsl.x86.isa.InternalRows;

/**
 * Adds the code that enters and leaves each frame, and what the convention asks for around each
 * call of C.
 */
public final class Prologues implements CodeRewriter.Rule {
  private final StackFrame frame;
  private final int shadowBytes;
  private final boolean mayHaveUsedMmx;
  private final boolean returnsLast;

  private Prologues(
      MachineFunction function, StackFrame frame, int shadowBytes, boolean mayHaveUsedMmx) {
    this.frame = frame;
    this.shadowBytes = shadowBytes;
    this.mayHaveUsedMmx = mayHaveUsedMmx;
    this.returnsLast = Iterables.getLast(function.blocks()).ending() instanceof Block.Leave;
  }

  public static FramedProgram run(FramedProgram program, CallingConvention convention) {
    int shadowBytes = Footprint.shadowBytes(convention);
    Set<String> afterMmx = reachedAfterMmx(program);
    return program.map(
        (function, frame) ->
            CodeRewriter.rewrite(
                function,
                new Prologues(function, frame, shadowBytes, afterMmx.contains(function.name()))));
  }

  /**
   * The functions that write an MMX register, themselves or in a callee, and all that they call.
   */
  private static Set<String> reachedAfterMmx(FramedProgram program) {
    Set<String> names = new HashSet<>();
    for (MachineFunction function : Lists.reverse(program.code().functions())) {
      if (names.contains(function.name())
          || program.frameOf(function).footprint().writes(Bank.MMX)) {
        names.add(function.name());
        names.addAll(function.callees());
      }
    }
    return names;
  }

  @Override
  public void apply(MachineInstruction instruction, CodeRewriter out) {
    Opcode opcode = instruction.opcode();
    if (opcode instanceof Opcode.Enter) {
      out.keep(instruction);
      frame.prologue(out);
    } else if (opcode instanceof Opcode.Return) {
      leave(instruction, out);
    } else if (opcode instanceof Opcode.SystemCall) {
      callC(instruction, out);
    } else {
      out.keep(instruction);
    }
  }

  /** Code that is laid out behind the epilogue needs the unwind rules of the body again. */
  private void leave(MachineInstruction instruction, CodeRewriter out) {
    if (!returnsLast) {
      out.unwind(new UnwindRule.Remember());
    }
    frame.epilogue(out);
    out.keep(instruction);
    if (!returnsLast) {
      out.unwind(new UnwindRule.Recall());
    }
  }

  private void callC(MachineInstruction instruction, CodeRewriter out) {
    if (mayHaveUsedMmx) {
      // C expects an empty x87 stack. It may overwrite the MMX registers, so none is live.
      out.effect(InternalRows.EMMS);
    }
    if (shadowBytes > 0) {
      frame.displace(out, shadowBytes, shadowBytes);
    }
    out.keep(instruction);
    if (shadowBytes > 0) {
      frame.displace(out, -shadowBytes, 0);
    }
  }
}
