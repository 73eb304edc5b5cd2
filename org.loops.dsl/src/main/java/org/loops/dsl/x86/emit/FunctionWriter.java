package org.loops.dsl.x86.emit;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.loops.dsl.machine.Block;
import org.loops.dsl.machine.MachineFunction;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.Opcode;

/** Writes the code of one function, from its prologue to its last block. */
final class FunctionWriter {
  /** What {@code #[align]} asks for, in bytes. */
  private static final int ASKED_ALIGNMENT = 32;

  private final MachineFunction function;
  private final StackFrame frame;
  private final Emission.Options options;
  private final AssemblyBuilder out;
  private final Labels labels;
  private final InstructionWriter instructions;
  private final Map<Integer, String> blockLabels = new HashMap<>();

  FunctionWriter(
      MachineFunction function,
      StackFrame frame,
      Emission.Options options,
      AssemblyBuilder out,
      Labels labels) {
    this.function = function;
    this.frame = frame;
    this.options = options;
    this.out = out;
    this.labels = labels;
    this.instructions = new InstructionWriter(out, labels);
  }

  void write() {
    Layout layout = new Layout(function.blocks());
    for (Layout.Placed placed : layout.blocks()) {
      if (layout.isTarget(placed.index())) {
        blockLabels.put(
            placed.index(), labels.fresh(function.name() + "." + (blockLabels.size() + 1)));
      }
    }
    out.unwind("startproc");
    out.from(function.source().site());
    if (function.source().isExported()) {
      StackProbes.write(out, frame.depth(), () -> labels.fresh(function.name() + ".probe"));
    }
    frame.prologue(out);
    for (Layout.Placed placed : layout.blocks()) {
      if (placed.block().aligned()) {
        out.align(ASKED_ALIGNMENT);
      } else if (options.alignLoops() && layout.startsInnerLoop(placed.index())) {
        out.align(16);
      }
      block(placed);
    }
    out.unwind("endproc");
  }

  private void block(Layout.Placed placed) {
    if (blockLabels.containsKey(placed.index())) {
      out.label(blockLabels.get(placed.index()));
    }
    for (MachineInstruction instruction : placed.block().instructions()) {
      if (!InstructionWriter.isSilent(instruction)) {
        out.from(instruction.site());
        instruction(instruction);
      }
    }
    if (placed.block().ending() instanceof Block.Branch branch) {
      out.from(branch.site());
    }
    for (Layout.Jump jump : placed.jumps()) {
      String mnemonic =
          jump.condition()
              .map(condition -> "j" + condition.name().toLowerCase(Locale.ROOT))
              .orElse("jmp");
      out.transfer(mnemonic, blockLabels.get(jump.target()));
    }
  }

  private void instruction(MachineInstruction instruction) {
    Opcode opcode = instruction.opcode();
    if (opcode instanceof Opcode.Call call) {
      out.transfer("call", labels.ofFunction(call.callee()));
    } else if (opcode instanceof Opcode.SystemCall call) {
      callC(call.symbol());
    } else if (opcode instanceof Opcode.Return) {
      leave();
    } else {
      instructions.write(instruction);
    }
  }

  private void callC(String name) {
    Platform platform = options.platform();
    int shadow = Footprint.shadowBytes(options.convention());
    displace(shadow, shadow);
    out.transfer("call", platform.symbol(name) + (platform.isElf() ? "@PLT" : ""));
    displace(-shadow, 0);
  }

  private void displace(int by, int below) {
    if (by != 0 && frame instanceof ExportFrame export) {
      export.displace(out, by, below);
    } else {
      StackFrame.grow(out, by);
    }
  }

  private void leave() {
    out.unwind("remember_state");
    frame.epilogue(out);
    if (function.source().isExported()) {
      options
          .zeroization()
          .refinedBy(function.source().site().annotations())
          .write(out, frame, () -> labels.fresh(function.name() + ".clear"));
    }
    out.instruction("ret");
    out.unwind("restore_state");
  }
}
