package org.loops.dsl.x86.emit;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.loops.dsl.arch.Spelling;
import org.loops.dsl.machine.Block;
import org.loops.dsl.machine.MachineFunction;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.machine.Operand;

/** Prints the blocks of one function, each instruction as its row spells it. */
final class FunctionWriter {
  private final MachineFunction function;
  private final Platform platform;
  private final AssemblyBuilder out;
  private final Labels labels;
  private final Map<Integer, String> blockLabels = new HashMap<>();

  FunctionWriter(MachineFunction function, Platform platform, AssemblyBuilder out, Labels labels) {
    this.function = function;
    this.platform = platform;
    this.out = out;
    this.labels = labels;
  }

  void write() {
    nameBlocks();
    out.unwind("startproc");
    if (platform.isElf() && function.source().isExported()) {
      // Nothing else is reached by an indirect branch.
      out.instruction("endbr64", List.of(), function.source().site());
    }
    for (int index = 0; index < function.blocks().size(); index++) {
      Block block = function.blocks().get(index);
      if (block.alignment() > 1) {
        out.align(block.alignment());
      }
      if (blockLabels.containsKey(index)) {
        out.label(blockLabels.get(index));
      }
      for (MachineInstruction instruction : block.instructions()) {
        if (instruction.opcode() instanceof Opcode.Unwind unwind) {
          out.unwind(UnwindDirectives.of(unwind.rule(), out.syntax()));
        } else {
          spell(instruction);
        }
      }
    }
    out.unwind("endproc");
  }

  /** Only a block that a jump names gets a label. */
  private void nameBlocks() {
    BitSet targets = new BitSet();
    for (Block block : function.blocks()) {
      block.instructions().forEach(instruction -> instruction.jumpTarget().ifPresent(targets::set));
    }
    int numbered = 0;
    for (int index = targets.nextSetBit(0); index >= 0; index = targets.nextSetBit(index + 1)) {
      Optional<String> name = function.blocks().get(index).name();
      String suffix = name.isPresent() ? name.get() : Integer.toString(++numbered);
      blockLabels.put(index, labels.fresh(function.name() + "." + suffix));
    }
  }

  private void spell(MachineInstruction instruction) {
    Spelling spelling = ((Opcode.Native) instruction.opcode()).row().spelling();
    String mnemonic = out.syntax().mnemonic(spelling);
    if (!instruction.inputs().isEmpty()
        && instruction.inputs().get(0) instanceof Operand.Test test) {
      mnemonic += test.condition().name().toLowerCase(Locale.ROOT);
    }
    List<Argument> arguments = new ArrayList<>();
    for (Spelling.Slot slot : spelling.slots()) {
      if (slot instanceof Spelling.OfPort port) {
        List<Operand> operands = port.output() ? instruction.outputs() : instruction.inputs();
        arguments.add(argument(port, operands.get(port.index())));
      } else {
        arguments.add(new Argument.Constant(((Spelling.Literal) slot).value()));
      }
    }
    out.instruction(mnemonic, arguments, instruction.site());
  }

  private Argument argument(Spelling.OfPort port, Operand operand) {
    if (operand instanceof Operand.Immediate immediate) {
      // Counts and control bytes are unsigned to the assembler.
      return new Argument.Constant(
          port.memoryBits() == 8 ? immediate.value() & 0xff : immediate.value());
    }
    if (operand instanceof Operand.Memory memory) {
      Operand.Memory labelled =
          new Operand.Memory(
              memory.base(),
              memory.index(),
              memory.scale(),
              memory.displacement(),
              memory.symbol().map(labels::ofDatum));
      return new Argument.Access(labelled, port.memoryBits());
    }
    if (operand instanceof Operand.Destination destination) {
      return new Argument.Symbol(symbol(destination));
    }
    return new Argument.Named(((Operand.Physical) operand).register(), port.registerBits());
  }

  private String symbol(Operand.Destination destination) {
    if (destination instanceof Operand.Label label) {
      return blockLabels.get(label.block());
    }
    if (destination instanceof Operand.Callee callee) {
      return labels.ofFunction(callee.name());
    }
    return platform.symbol(((Operand.External) destination).symbol())
        + (platform.isElf() ? "@PLT" : "");
  }
}
