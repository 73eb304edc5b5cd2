package org.loops.dsl.backend.emit;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.loops.dsl.machine.Block;
import org.loops.dsl.machine.MachineFunction;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.machine.Operand;

/** Prints the blocks of one function, each instruction as its row spells it. */
final class FunctionWriter {
  private final MachineFunction function;
  private final AssemblySyntax syntax;
  private final Platform platform;
  private final AssemblyBuilder out;
  private final Labels labels;
  private final Map<Integer, String> blockLabels = new HashMap<>();

  FunctionWriter(
      MachineFunction function,
      AssemblySyntax syntax,
      Platform platform,
      AssemblyBuilder out,
      Labels labels) {
    this.function = function;
    this.syntax = syntax;
    this.platform = platform;
    this.out = out;
    this.labels = labels;
  }

  void write() {
    nameBlocks();
    out.unwind("startproc");
    if (function.source().isExported()) {
      syntax.landingPad().forEach(text -> out.instruction(text, function.source().site()));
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
          out.unwind(UnwindDirectives.of(unwind.rule(), syntax));
        } else {
          out.instruction(syntax.instruction(instruction, this::label), instruction.site());
        }
      }
    }
    out.unwind("endproc");
  }

  /** Only a block that a jump names gets a label. */
  private void nameBlocks() {
    BitSet targets = new BitSet();
    function
        .instructions()
        .forEach(instruction -> instruction.jumpTarget().ifPresent(targets::set));
    int numbered = 0;
    for (int index = targets.nextSetBit(0); index >= 0; index = targets.nextSetBit(index + 1)) {
      Optional<String> name = function.blocks().get(index).name();
      String suffix = name.isPresent() ? name.get() : Integer.toString(++numbered);
      blockLabels.put(index, labels.fresh(function.name() + "." + suffix));
    }
  }

  private String label(Operand operand) {
    if (operand instanceof Operand.Memory memory) {
      return labels.ofDatum(memory.symbol().orElseThrow());
    }
    if (operand instanceof Operand.Label label) {
      return blockLabels.get(label.block());
    }
    return operand instanceof Operand.Callee callee
        ? labels.ofFunction(callee.name())
        : platform.symbol(((Operand.External) operand).symbol());
  }
}
