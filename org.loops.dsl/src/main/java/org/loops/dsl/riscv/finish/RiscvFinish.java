package org.loops.dsl.riscv.finish;

import org.loops.dsl.backend.LoadStoreFinish;
import org.loops.dsl.machine.CodeRewriter;
import org.loops.dsl.machine.MachineProgram;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.riscv.isa.RiscvRegister;
import org.loops.dsl.riscv.isa.RiscvRows;

/** The target's own steps on allocated code. */
public final class RiscvFinish {
  private static final LoadStoreFinish SHARED =
      new LoadStoreFinish(
          RiscvRows.MV, RiscvRows.XOR, RiscvRows.CALL, RiscvRows.RET, RiscvRegister.RA.operand());

  private RiscvFinish() {}

  public static MachineProgram extendResults(MachineProgram program) {
    return LoadStoreFinish.extendResults(program, RiscvFinish::extend);
  }

  private static void extend(Operand register, int bits, CodeRewriter out) {
    if (bits == Byte.SIZE) {
      out.emit(RiscvRows.ANDI, register, register, new Operand.Immediate(0xff));
    } else {
      out.emit(RiscvRows.SLLI, register, register, new Operand.Immediate(Short.SIZE));
      out.emit(RiscvRows.SRLI, register, register, new Operand.Immediate(Short.SIZE));
    }
  }

  public static MachineProgram expand(MachineProgram program) {
    return program.map(function -> CodeRewriter.rewrite(function, SHARED::expand));
  }
}
