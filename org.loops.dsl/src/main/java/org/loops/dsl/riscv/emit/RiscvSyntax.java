package org.loops.dsl.riscv.emit;

import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.function.Function;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.arch.Register;
import org.loops.dsl.arch.Spelling;
import org.loops.dsl.backend.emit.AssemblySyntax;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.riscv.isa.RiscvKind;
import org.loops.dsl.riscv.isa.RiscvRows;

/** The syntax of the GNU assembler, with its macros for constants, addresses and calls. */
public final class RiscvSyntax implements AssemblySyntax {
  @Override
  public List<String> opening() {
    return List.of();
  }

  @Override
  public List<String> notes() {
    return List.of(".section\t.note.GNU-stack,\"\",@progbits");
  }

  @Override
  public int functionAlignment() {
    return Integer.BYTES;
  }

  @Override
  public String register(Register register) {
    return register.nameFor(Integer.SIZE);
  }

  @Override
  public String instruction(MachineInstruction instruction, Function<Operand, String> labels) {
    Instruction row = instruction.row();
    List<Operand> inputs = instruction.inputs();
    if (row.equals(RiscvRows.LA)
        && inputs.get(0) instanceof Operand.Memory sum
        && sum.base().isPresent()) {
      Operand offset = new Operand.Immediate(sum.displacement());
      return instruction(
          MachineInstruction.of(
              RiscvRows.ADDI,
              instruction.outputs(),
              List.of(sum.base().get(), offset),
              instruction.site()),
          labels);
    }
    String mnemonic = row.spelling().mnemonics().get(0);
    if (inputs.get(0) instanceof Operand.Test test) {
      mnemonic += test.condition().name().toLowerCase(Locale.ROOT);
    }
    StringJoiner line = new StringJoiner(", ", mnemonic + "\t", "").setEmptyValue(mnemonic);
    List<Spelling.Slot> slots = row.spelling().slots();
    for (int position = 0; position < slots.size(); position++) {
      Spelling.OfPort port = (Spelling.OfPort) slots.get(position);
      Operand operand = (port.output() ? instruction.outputs() : inputs).get(port.index());
      boolean isRegister = row.forms().get(0).operands().get(position).contains(RiscvKind.ZERO);
      line.add(
          isRegister && operand instanceof Operand.Immediate ? "zero" : operand(operand, labels));
    }
    return line.toString();
  }

  private String operand(Operand operand, Function<Operand, String> labels) {
    if (operand instanceof Operand.Immediate known) {
      return AssemblySyntax.number(known.value());
    }
    if (operand instanceof Operand.Memory memory) {
      return memory.symbol().isPresent()
          ? AssemblySyntax.displaced(labels.apply(memory), memory.displacement())
          : "%d(%s)".formatted(memory.displacement(), operand(memory.base().orElseThrow(), labels));
    }
    return operand instanceof Operand.Physical physical
        ? register(physical.register())
        : labels.apply(operand);
  }
}
