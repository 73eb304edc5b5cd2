package org.loops.dsl.riscv.finish;

import com.google.common.collect.Streams;
import java.util.List;
import org.loops.dsl.ir.Type;
import org.loops.dsl.machine.CodeRewriter;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.MachineProgram;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.riscv.isa.RiscvRegister;
import org.loops.dsl.riscv.isa.RiscvRows;

/** The target's own steps on allocated code. */
public final class RiscvFinish {
  private RiscvFinish() {}

  /**
   * What lies above a narrow result may be the rest of a secret, so an export function clears it.
   */
  public static MachineProgram extendResults(MachineProgram program) {
    return program.map(
        function ->
            CodeRewriter.rewrite(
                function,
                (instruction, out) -> {
                  if (instruction.opcode() instanceof Opcode.Return
                      && function.source().isExported()) {
                    Streams.forEachPair(
                        instruction.inputs().stream(),
                        function.source().results().stream(),
                        (register, result) ->
                            extend(register, ((Type.Word) result.type()).bits(), out));
                  }
                  out.keep(instruction);
                }));
  }

  private static void extend(Operand register, int bits, CodeRewriter out) {
    if (bits == Byte.SIZE) {
      out.emit(RiscvRows.ANDI, register, register, new Operand.Immediate(0xff));
    } else if (bits == Short.SIZE) {
      out.emit(RiscvRows.SLLI, register, register, new Operand.Immediate(Short.SIZE));
      out.emit(RiscvRows.SRLI, register, register, new Operand.Immediate(Short.SIZE));
    }
  }

  /**
   * Replaces copies, exchanges, calls and returns by rows of the table, and drops what is silent.
   */
  public static MachineProgram expand(MachineProgram program) {
    return program.map(function -> CodeRewriter.rewrite(function, RiscvFinish::expand));
  }

  private static void expand(MachineInstruction instruction, CodeRewriter out) {
    List<Operand> outputs = instruction.outputs();
    Operand link = RiscvRegister.RA.operand();
    switch (instruction.opcode().kind()) {
      case COPY -> {
        if (!instruction.isSilent()) {
          out.emit(RiscvRows.MV, outputs.get(0), instruction.inputs().get(0));
        }
      }
      case EXCHANGE -> {
        for (int written : List.of(0, 1, 0)) {
          out.emit(RiscvRows.XOR, outputs.get(written), outputs.get(0), outputs.get(1));
        }
      }
      case CALL, SYSTEM_CALL -> out.emit(RiscvRows.CALL, link, instruction.callee().orElseThrow());
      case RETURN -> out.effect(RiscvRows.RET, link);
      case NATIVE, UNWIND, COMPARE -> out.keep(instruction);
      case UNDEFINE, ENTER -> {}
    }
  }
}
