package org.loops.dsl.x86.finish;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.ir.Site;
import org.loops.dsl.machine.Block;
import org.loops.dsl.machine.MachineFunction;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.machine.UnwindRule;
import org.loops.dsl.x86.isa.InstructionSet;
import org.loops.dsl.x86.isa.X86Condition;
import org.loops.dsl.x86.isa.X86Register;

/**
 * Goes through a function and puts in the place of each instruction what a rule writes. New code
 * has the site of the instruction that it replaces, and a loop in it splits the block.
 */
final class CodeRewriter {
  static final Operand RSP = new Operand.Physical(X86Register.RSP);

  /** Writes what replaces one instruction, which is lost unless the rule keeps it. */
  interface Rule {
    void apply(MachineInstruction instruction, CodeRewriter out);
  }

  private final List<Block> blocks = new ArrayList<>();
  private final List<MachineInstruction> code = new ArrayList<>();

  /** The block that is being written, but for its code and its ending. */
  private Block head;

  private Site site;

  private CodeRewriter() {}

  static MachineFunction rewrite(MachineFunction function, Rule rule) {
    return function.withBlocks(new CodeRewriter().run(function.blocks(), rule));
  }

  private List<Block> run(List<Block> original, Rule rule) {
    int[] starts = new int[original.size() + 1];
    for (int index = 0; index < original.size(); index++) {
      head = original.get(index);
      for (MachineInstruction instruction : original.get(index).instructions()) {
        site = instruction.site();
        rule.apply(instruction, this);
      }
      endBlock(original.get(index).ending());
      starts[index + 1] = blocks.size();
    }
    // Only the last piece of each block has an ending in the old numbers.
    for (int index = 0; index < original.size(); index++) {
      int last = starts[index + 1] - 1;
      blocks.set(last, blocks.get(last).retargeted(target -> starts[target]));
    }
    return blocks;
  }

  static Operand.Memory onStack(int offset) {
    return Operand.Memory.at(RSP, offset);
  }

  static Operand.Memory sum(Operand base, Operand index, int displacement) {
    return new Operand.Memory(
        Optional.of(base), Optional.of(index), 1, displacement, Optional.empty());
  }

  void keep(MachineInstruction instruction) {
    code.add(instruction);
  }

  /** An instruction with one word as its result. */
  void emit(Instruction row, Operand result, Operand... inputs) {
    code.add(MachineInstruction.of(row, List.of(result), List.of(inputs), site));
  }

  void emit(String family, int bits, Operand result, Operand... inputs) {
    emit(InstructionSet.get(family + "_" + bits), result, inputs);
  }

  /** An instruction with no word as its result. */
  void effect(Instruction row, Operand... inputs) {
    code.add(MachineInstruction.of(row, List.of(), List.of(inputs), site));
  }

  void unwind(UnwindRule rule) {
    code.add(new MachineInstruction(new Opcode.Unwind(rule), List.of(), List.of(), site));
  }

  /** Moves RSP down by that many bytes, or up if they are negative. Overwrites the flags. */
  void moveStackPointer(int bytes) {
    if (bytes != 0) {
      emit(bytes > 0 ? "SUB" : "ADD", 64, RSP, RSP, new Operand.Immediate(Math.abs(bytes)));
    }
  }

  /** The same, where a debugger finds the caller from RSP. */
  void growStack(int bytes) {
    if (bytes != 0) {
      moveStackPointer(bytes);
      unwind(new UnwindRule.Grown(bytes));
    }
  }

  /** Repeats what {@code body} writes until it leaves ZF set. */
  void loop(String name, Runnable body) {
    int start = blocks.size() + 1;
    Block.Ending again = new Block.Branch(X86Condition.NE, start, start + 1, site);
    endBlock(new Block.Jump(start));
    head = new Block(List.of(), again, head.loops(), 1, Optional.of(name));
    body.run();
    endBlock(again);
    head = new Block(List.of(), new Block.Leave(), head.loops());
  }

  private void endBlock(Block.Ending ending) {
    blocks.add(head.with(List.copyOf(code), ending));
    code.clear();
  }
}
