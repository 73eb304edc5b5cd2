package org.loops.dsl.arm.finish;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.List;
import org.loops.dsl.arm.isa.ArmOperation;
import org.loops.dsl.arm.isa.ArmRegister;
import org.loops.dsl.arm.isa.ArmRows;
import org.loops.dsl.arm.isa.Transfer;
import org.loops.dsl.backend.LoadStoreFinish;
import org.loops.dsl.machine.CodeRewriter;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.MachineProgram;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.machine.Operand;

/** The steps on allocated code that {@code -O0} has too. */
public final class ArmFinish {
  private static final LoadStoreFinish SHARED =
      new LoadStoreFinish(
          ArmOperation.MOV.row(),
          ArmOperation.EOR.row(),
          ArmRows.CALL,
          ArmRows.RETURN,
          ArmFrames.LR);

  private ArmFinish() {}

  public static MachineProgram extendResults(MachineProgram program) {
    return LoadStoreFinish.extendResults(
        program,
        (register, bits, out) ->
            out.emit(
                ArmOperation.extension(bits, false).row(),
                register,
                register,
                new Operand.Immediate(0)));
  }

  /** Leaves only rows that can be encoded. */
  public static MachineProgram expand(MachineProgram program) {
    return program.map(
        function ->
            CodeRewriter.rewrite(
                function.mapCode((code, block) -> returningByPop(code)), ArmFinish::expand));
  }

  /** {@code MULS} has no encoding for a high register. */
  private static void expand(MachineInstruction instruction, CodeRewriter out) {
    List<Operand> inputs = instruction.inputs();
    if (instruction.opcode() instanceof Opcode.Native known
        && known.row().equals(ArmOperation.MUL.plain().withFlags().row())
        && !inputs.stream().allMatch(ArmRegister::isLow)) {
      out.emit(ArmOperation.MUL.row(), inputs.get(0), inputs.get(0), inputs.get(1));
      out.effect(ArmRows.TEST_WORD, inputs.get(0));
    } else {
      SHARED.expand(instruction, out);
    }
  }

  /**
   * Where only unwind rules follow the {@code pop}, it takes the return address to the program
   * counter.
   */
  private static List<MachineInstruction> returningByPop(List<MachineInstruction> code) {
    int leave = Iterables.indexOf(code, each -> each.opcode() instanceof Opcode.Return);
    int at = leave - 1;
    while (at >= 0 && code.get(at).opcode() instanceof Opcode.Unwind) {
      at--;
    }
    if (at < 0
        || !(code.get(at).opcode() instanceof Opcode.Native known)
        || Transfer.of(known.row()).orElse(null) != Transfer.POP) {
      return code;
    }
    MachineInstruction pop = code.get(at);
    List<Operand> registers = pop.outputs().subList(0, pop.outputs().indexOf(ArmFrames.LR));
    List<MachineInstruction> shorter = new ArrayList<>(code.subList(0, at));
    shorter.add(Transfer.POP_RETURN.of(registers, ArmFrames.SP, 0, pop.site()));
    shorter.addAll(code.subList(leave + 1, code.size()));
    return shorter;
  }
}
