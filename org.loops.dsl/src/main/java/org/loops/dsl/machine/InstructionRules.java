package org.loops.dsl.machine;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.loops.dsl.arch.Bank;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.arch.PointerEffect;
import org.loops.dsl.arch.Target;
import org.loops.dsl.machine.MachineVerifier.Stage;

/** Each instruction belongs to its stage, and has operands that the processor can encode. */
record InstructionRules(Stage stage, Target target, Violations violations) {

  void check(MachineInstruction instruction) {
    instruction.outputs().forEach(operand -> checkOperand(operand, instruction));
    instruction.inputs().forEach(operand -> checkOperand(operand, instruction));
    if (instruction.opcode() instanceof Opcode.Native known) {
      checkRow(known.row(), instruction);
    } else if (!(instruction.opcode() instanceof Opcode.Unwind)) {
      checkPseudo(instruction);
    }
  }

  private void checkOperand(Operand operand, MachineInstruction at) {
    if (operand instanceof Operand.Memory memory) {
      checkAddress(memory, at);
    } else if (stage == Stage.SELECTED) {
      violations.require(
          !(operand instanceof Operand.Physical physical)
              || (physical.register().equals(target.stackPointer())
                  && !at.outputs().contains(operand)),
          at,
          "a register stands before allocation");
    } else {
      violations.require(!(operand instanceof Value), at, "a value is left after allocation");
    }
  }

  private void checkAddress(Operand.Memory memory, MachineInstruction at) {
    Operand stackPointer = new Operand.Physical(target.stackPointer());
    List<Operand> registers =
        Stream.concat(memory.base().stream(), memory.index().stream()).toList();
    boolean encodable =
        (memory.index().isEmpty() || target.addressModes().scales().contains((long) memory.scale()))
            && !memory.index().equals(Optional.of(stackPointer))
            && (memory.symbol().isEmpty() || registers.isEmpty())
            && areIn(Bank.GENERAL, registers);
    violations.require(encodable, at, "an address cannot be encoded");
    registers.stream()
        .filter(each -> !each.equals(stackPointer))
        .forEach(each -> checkOperand(each, at));
  }

  private void checkRow(Instruction row, MachineInstruction at) {
    violations.require(RowRules.fillsPorts(row, at), at, "the operands do not match the ports");
    violations.require(
        at.callee().isPresent() == (target.pointerEffect(row) == PointerEffect.CALL),
        at,
        "a call goes to a function, and a jump to a block");
    violations.require(RowRules.hasForm(row, at), at, "no form takes these operands");
    violations.require(RowRules.keepsTies(row, at), at, "a result is not where its tied input is");
    violations.require(
        RowRules.usesFixedRegisters(row, at), at, "an operand is not in its fixed register");
  }

  private void checkPseudo(MachineInstruction at) {
    violations.require(
        stage.allowsPseudoInstructions() || at.opcode() instanceof Opcode.Compare,
        at,
        "a pseudo-instruction is left");
    List<Operand> outputs = at.outputs();
    List<Operand> all = Stream.concat(outputs.stream(), at.inputs().stream()).toList();
    boolean takesConstants = at.opcode() instanceof Opcode.Compare;
    violations.require(
        all.stream()
            .allMatch(
                each ->
                    Operand.bankOf(each).isPresent()
                        || (takesConstants && each instanceof Operand.Immediate)),
        at,
        "a pseudo-instruction takes only registers");
    if (at.opcode() instanceof Opcode.Copy) {
      violations.require(
          outputs.size() == 1 && arePair(all), at, "a copy needs two registers of one bank");
    } else if (at.opcode() instanceof Opcode.Exchange) {
      violations.require(
          arePair(outputs) && !outputs.get(0).equals(outputs.get(1)) && outputs.equals(at.inputs()),
          at,
          "an exchange needs two different registers of one bank");
    }
  }

  private static boolean arePair(List<Operand> registers) {
    return registers.size() == 2
        && areIn(Operand.bankOf(registers.get(0)).orElseThrow(), registers);
  }

  private static boolean areIn(Bank bank, List<Operand> operands) {
    return operands.stream().allMatch(each -> Operand.bankOf(each).equals(Optional.of(bank)));
  }
}
