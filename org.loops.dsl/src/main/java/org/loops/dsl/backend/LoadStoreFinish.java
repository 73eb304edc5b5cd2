package org.loops.dsl.backend;

import java.util.List;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.ir.Type;
import org.loops.dsl.machine.CodeRewriter;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.MachineProgram;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.machine.Operand;

/**
 * The last steps of a processor that has three operands and a link register, given its rows.
 *
 * @param call writes the link register and takes a destination
 * @param leave takes the link register
 */
public record LoadStoreFinish(
    Instruction move, Instruction xor, Instruction call, Instruction leave, Operand link) {
  /** Writes the code that clears a register above its low 8 or 16 bits. */
  public interface Extension {
    void write(Operand register, int bits, CodeRewriter out);
  }

  /**
   * What lies above a narrow result may be the rest of a secret, so an export function clears it.
   */
  public static MachineProgram extendResults(MachineProgram program, Extension extension) {
    return program.map(
        function ->
            CodeRewriter.rewrite(
                function,
                (instruction, out) -> {
                  boolean givesToC =
                      instruction.opcode() instanceof Opcode.Return
                          && function.source().isExported();
                  for (int at = 0; givesToC && at < instruction.inputs().size(); at++) {
                    int bits = ((Type.Word) function.source().results().get(at).type()).bits();
                    if (bits <= Short.SIZE) {
                      extension.write(instruction.inputs().get(at), bits, out);
                    }
                  }
                  out.keep(instruction);
                }));
  }

  /** Replaces a copy, an exchange, a call or a return by rows, and drops what is silent. */
  public void expand(MachineInstruction instruction, CodeRewriter out) {
    List<Operand> outputs = instruction.outputs();
    switch (instruction.opcode().kind()) {
      case COPY -> {
        if (!instruction.isSilent()) {
          out.emit(move, outputs.get(0), instruction.inputs().get(0));
        }
      }
      case EXCHANGE -> {
        for (int written : List.of(0, 1, 0)) {
          out.emit(xor, outputs.get(written), outputs.get(0), outputs.get(1));
        }
      }
      case CALL, SYSTEM_CALL -> out.emit(call, link, instruction.callee().orElseThrow());
      case RETURN -> out.effect(leave, link);
      case NATIVE, UNWIND, COMPARE -> {
        if (!instruction.opcode().equals(new Opcode.Native(move))
            || !outputs.equals(instruction.inputs())) {
          out.keep(instruction);
        }
      }
      case UNDEFINE, ENTER -> {}
    }
  }
}
