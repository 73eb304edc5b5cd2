package org.loops.dsl.machine;

import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** Machine code as text, for {@code --dump-after}. */
public final class MachinePrinter {
  private MachinePrinter() {}

  public static String print(MachineProgram program) {
    StringBuilder text = new StringBuilder();
    for (MachineFunction function : program.functions()) {
      text.append("fn %s, frame of %d bytes\n".formatted(function.name(), function.frame().size()));
      for (int index = 0; index < function.blocks().size(); index++) {
        Block block = function.blocks().get(index);
        text.append("block ").append(index).append(":\n");
        block.instructions().forEach(each -> text.append("  ").append(print(each)).append('\n'));
        if (block.ending() instanceof Block.Jump jump) {
          text.append("  goto %d\n".formatted(jump.target()));
        } else if (block.ending() instanceof Block.Branch branch) {
          text.append(
              "  if %s goto %d else %d\n"
                  .formatted(branch.condition(), branch.taken(), branch.otherwise()));
        }
      }
      text.append('\n');
    }
    return text.toString();
  }

  public static String print(MachineInstruction instruction) {
    if (instruction.opcode() instanceof Opcode.Unwind unwind) {
      return "unwind " + unwind.rule();
    }
    String outputs = print(instruction.outputs());
    String applied = name(instruction) + "(" + print(instruction.inputs()) + ")";
    return outputs.isEmpty() ? applied : outputs + " = " + applied;
  }

  private static String name(MachineInstruction instruction) {
    Opcode opcode = instruction.opcode();
    return switch (opcode.kind()) {
      case NATIVE -> instruction.row().name();
      case COPY ->
          lower(((Opcode.Copy) opcode).reason()) + "_copy_" + ((Opcode.Copy) opcode).bits();
      case CALL, SYSTEM_CALL -> "call " + print(instruction.callee().orElseThrow());
      case UNWIND, EXCHANGE, UNDEFINE, ENTER, RETURN, COMPARE -> lower(opcode.kind());
    };
  }

  private static String print(List<Operand> operands) {
    return operands.stream()
        .filter(each -> !(each instanceof Operand.Implied))
        .map(MachinePrinter::print)
        .collect(Collectors.joining(", "));
  }

  private static String print(Operand operand) {
    if (operand instanceof Operand.Physical physical) {
      return lower(physical.register());
    }
    if (operand instanceof Operand.Immediate immediate) {
      return Long.toString(immediate.value());
    }
    if (operand instanceof Operand.Memory memory) {
      StringJoiner sum = new StringJoiner(" + ", "[", "]");
      memory.symbol().ifPresent(sum::add);
      memory.base().ifPresent(base -> sum.add(print(base)));
      memory.index().ifPresent(index -> sum.add(memory.scale() + " * " + print(index)));
      return sum.add(Integer.toString(memory.displacement())).toString();
    }
    if (operand instanceof Operand.Label label) {
      return "block " + label.block();
    }
    if (operand instanceof Operand.Callee callee) {
      return callee.name();
    }
    if (operand instanceof Operand.External external) {
      return external.symbol();
    }
    return operand instanceof Operand.Test test
        ? test.condition().name()
        : ((Value) operand).toString();
  }

  private static String lower(Object name) {
    return name.toString().toLowerCase(Locale.ROOT);
  }
}
