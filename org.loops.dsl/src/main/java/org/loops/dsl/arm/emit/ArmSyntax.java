package org.loops.dsl.arm.emit;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.arch.Register;
import org.loops.dsl.arch.Spelling;
import org.loops.dsl.arm.isa.ArmKind;
import org.loops.dsl.arm.isa.ArmOperation;
import org.loops.dsl.arm.isa.ArmRegister;
import org.loops.dsl.arm.isa.ArmRows;
import org.loops.dsl.arm.isa.Layout;
import org.loops.dsl.arm.isa.Shift;
import org.loops.dsl.arm.isa.Transfer;
import org.loops.dsl.arm.isa.Variant;
import org.loops.dsl.backend.emit.AssemblySyntax;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.Operand;

/** The unified syntax of the GNU assembler, with one row on each line. */
public final class ArmSyntax implements AssemblySyntax {
  /** The unwind rules go where debuggers look, and take no room in flash memory. */
  @Override
  public List<String> opening() {
    return List.of(".syntax\tunified", ".thumb", ".cfi_sections\t.debug_frame");
  }

  @Override
  public List<String> notes() {
    return List.of(".section\t.note.GNU-stack,\"\",%progbits");
  }

  /** An {@code @} would start a comment. */
  @Override
  public String functionType() {
    return "%function";
  }

  @Override
  public int functionAlignment() {
    return 2;
  }

  @Override
  public String register(Register register) {
    return register.nameFor(Integer.SIZE);
  }

  @Override
  public String instruction(MachineInstruction instruction, Function<Operand, String> labels) {
    Instruction row = instruction.row();
    String mnemonic = row.spelling().mnemonics().get(0);
    if (Transfer.of(row).isPresent()) {
      return mnemonic + "\t" + transfer(Transfer.of(row).get(), instruction, labels);
    }
    if (row.equals(ArmOperation.ADR.row())) {
      return address(instruction, labels);
    }
    String condition =
        instruction.inputs().stream()
            .filter(Operand.Test.class::isInstance)
            .map(test -> ((Operand.Test) test).condition().name().toLowerCase(Locale.ROOT))
            .findFirst()
            .orElse("");
    String block =
        condition.isEmpty() || row.equals(ArmRows.BRANCH) ? "" : "it\t" + condition + "; ";
    String width = !condition.isEmpty() && addsTwelveBits(instruction) ? "w" : "";
    return block
        + mnemonic
        + width
        + condition
        + "\t"
        + String.join(", ", operands(instruction, labels));
  }

  /** In an IT block, the GNU assembler does not always find that encoding by itself. */
  private static boolean addsTwelveBits(MachineInstruction instruction) {
    return Set.of("ADD", "SUB").contains(instruction.row().family())
        && instruction.inputs().get(1) instanceof Operand.Immediate known
        && !ArmKind.isModifiedImmediate((int) known.value());
  }

  private List<String> operands(MachineInstruction instruction, Function<Operand, String> labels) {
    Instruction row = instruction.row();
    if (row.equals(ArmRows.RETURN)) {
      return List.of(register(ArmRegister.LR));
    }
    List<String> operands = new ArrayList<>();
    for (Spelling.Slot slot : row.spelling().slots()) {
      if (slot instanceof Spelling.OfPort port) {
        Operand operand =
            (port.output() ? instruction.outputs() : instruction.inputs()).get(port.index());
        operands.add(
            operand instanceof Operand.Immediate known
                ? "#" + AssemblySyntax.number(known.value() & ((1L << port.memoryBits()) - 1))
                : operand(operand, labels));
      } else {
        operands.add("#" + ((Spelling.Literal) slot).value());
      }
    }
    Optional<Variant> variant = Variant.of(row);
    boolean rotates =
        variant.filter(each -> each.operation().layout() == Layout.EXTENSION).isPresent();
    Optional<Shift> shift = rotates ? Optional.of(Shift.ROR) : variant.flatMap(Variant::shift);
    if (shift.isPresent()) {
      String count = operands.remove(operands.size() - 1);
      if (!(rotates && count.equals("#0"))) {
        operands.add(shift.get().name().toLowerCase(Locale.ROOT) + " " + count);
      }
    }
    return operands;
  }

  /** The {@code add} reads the address of its own end plus 2, which is 12 from the start. */
  private String address(MachineInstruction instruction, Function<Operand, String> labels) {
    Operand.Memory datum = (Operand.Memory) instruction.inputs().get(0);
    return String.format(
        "movw\t%1$s, #:lower16:(%2$s - . - 12); movt\t%1$s, #:upper16:(%2$s - . - 8); add\t%1$s, pc",
        operand(instruction.outputs().get(0), labels),
        AssemblySyntax.displaced(labels.apply(datum), datum.displacement()));
  }

  private String transfer(
      Transfer transfer, MachineInstruction instruction, Function<Operand, String> labels) {
    List<Operand> words = transfer.stores() ? instruction.outputs() : instruction.inputs();
    String registers =
        Stream.concat(
                Operand.registers(transfer.stores() ? instruction.inputs() : instruction.outputs())
                    .stream()
                    .filter(each -> each != ArmRegister.SP)
                    .map(this::register),
                transfer == Transfer.POP_RETURN ? Stream.of("pc") : Stream.empty())
            .collect(Collectors.joining(", "));
    Operand.Memory first = (Operand.Memory) words.get(0);
    return switch (transfer) {
      case LDRD, STRD -> registers + ", " + operand(first, labels);
      case LDM, STM -> operand(first.base().orElseThrow(), labels) + ", {" + registers + "}";
      case PUSH, POP, POP_RETURN -> "{" + registers + "}";
    };
  }

  private String operand(Operand operand, Function<Operand, String> labels) {
    if (operand instanceof Operand.Memory memory) {
      StringJoiner parts = new StringJoiner(", ", "[", "]");
      parts.add(operand(memory.base().orElseThrow(), labels));
      memory.index().ifPresent(index -> parts.add(operand(index, labels)));
      if (memory.scale() > 1) {
        parts.add("lsl #" + Integer.numberOfTrailingZeros(memory.scale()));
      }
      return (memory.displacement() == 0 ? parts : parts.add("#" + memory.displacement()))
          .toString();
    }
    return operand instanceof Operand.Physical physical
        ? register(physical.register())
        : labels.apply(operand);
  }
}
