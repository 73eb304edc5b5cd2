package org.loops.dsl.machine;

import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import org.loops.dsl.arch.Bank;
import org.loops.dsl.arch.Form;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.arch.Port;
import org.loops.dsl.term.TwosComplement;

/**
 * What a row of the table asks of its operands. A value passes wherever some register of its bank
 * would.
 */
public final class RowRules {
  private RowRules() {}

  /** Whether each port has an operand, and of the sort that it takes. */
  static boolean fillsPorts(Instruction row, MachineInstruction instruction) {
    return row.outputs().size() == instruction.outputs().size()
        && row.inputs().size() == instruction.inputs().size()
        && atEachPort(row, instruction, RowRules::fills);
  }

  static boolean hasForm(Instruction row, MachineInstruction instruction) {
    for (Form form : row.forms()) {
      if (atEachPort(row, instruction, (port, operand) -> fits(form, port, operand))) {
        return true;
      }
    }
    return false;
  }

  /** Two values need not be the same, since the allocator gives them one register. */
  public static boolean keepsTies(Instruction row, MachineInstruction instruction) {
    for (int index = 0; index < instruction.outputs().size(); index++) {
      int tied = row.inputTiedTo(index);
      if (tied >= 0) {
        Operand output = instruction.outputs().get(index);
        Operand input = instruction.inputs().get(tied);
        if (!(output instanceof Value && input instanceof Value) && !output.equals(input)) {
          return false;
        }
      }
    }
    return true;
  }

  public static boolean usesFixedRegisters(Instruction row, MachineInstruction instruction) {
    return atEachPort(
        row,
        instruction,
        (port, operand) ->
            !(operand instanceof Operand.Physical physical)
                || row.registerOf(port).map(physical.register()::equals).orElse(true));
  }

  private static boolean atEachPort(
      Instruction row, MachineInstruction instruction, BiPredicate<Port, Operand> test) {
    return allMatch(row.outputs(), instruction.outputs(), test)
        && allMatch(row.inputs(), instruction.inputs(), test);
  }

  private static boolean allMatch(
      List<Port> ports, List<Operand> operands, BiPredicate<Port, Operand> test) {
    for (int index = 0; index < ports.size(); index++) {
      if (!test.test(ports.get(index), operands.get(index))) {
        return false;
      }
    }
    return true;
  }

  private static boolean fills(Port port, Operand operand) {
    if (port instanceof Port.InFlag) {
      return operand instanceof Operand.Implied;
    }
    if (port instanceof Port.Tested) {
      return operand instanceof Operand.Test;
    }
    if (port instanceof Port.Address) {
      return operand instanceof Operand.Memory;
    }
    if (port instanceof Port.Destination) {
      return operand instanceof Operand.Destination;
    }
    return Operand.bankOf(operand).isPresent()
        || operand instanceof Operand.Immediate
        || operand instanceof Operand.Memory;
  }

  private static boolean fits(Form form, Port port, Operand operand) {
    if (port instanceof Port.Fixed fixed) {
      return Operand.bankOf(operand).equals(Optional.of(fixed.register().bank()));
    }
    if (!(port instanceof Port.Explicit explicit)) {
      return true;
    }
    return fits(form.operands().get(explicit.position()), operand, port.bits());
  }

  /** Whether the operand is of one of the kinds, at a port of that width. */
  public static boolean fits(Set<Form.Kind> kinds, Operand operand, int bits) {
    for (Form.Kind kind : kinds) {
      if (fits(kind, operand, bits)) {
        return true;
      }
    }
    return false;
  }

  private static boolean fits(Form.Kind kind, Operand operand, int bits) {
    if (operand instanceof Operand.Immediate constant) {
      return kind.holds(TwosComplement.unsigned(BigInteger.valueOf(constant.value()), bits), bits);
    }
    Optional<Bank> bank = Operand.bankOf(operand);
    return bank.isPresent() ? kind.isRegisterOf(bank.get()) : kind.isMemory();
  }
}
