package org.loops.dsl.machine;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.loops.dsl.arch.Condition;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.ir.Site;

/**
 * Goes through a function and puts in the place of each instruction what a rule writes. New code
 * has the site of the instruction that it replaces, and a loop in it splits the block.
 */
public final class CodeRewriter {

  private final List<Block> blocks = new ArrayList<>();
  private final List<MachineInstruction> code = new ArrayList<>();

  /** The block that is being written, but for its code and its ending. */
  private Block head;

  private Site site;

  private CodeRewriter() {}

  /** An instruction is lost unless the rule keeps it. */
  public static MachineFunction rewrite(
      MachineFunction function, BiConsumer<MachineInstruction, CodeRewriter> rule) {
    return function.withBlocks(new CodeRewriter().run(function.blocks(), rule));
  }

  private List<Block> run(List<Block> original, BiConsumer<MachineInstruction, CodeRewriter> rule) {
    int[] starts = new int[original.size() + 1];
    for (int index = 0; index < original.size(); index++) {
      head = original.get(index);
      for (MachineInstruction instruction : original.get(index).instructions()) {
        site = instruction.site();
        rule.accept(instruction, this);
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

  public void keep(MachineInstruction instruction) {
    code.add(instruction);
  }

  /** An instruction with one word as its result. */
  public void emit(Instruction row, Operand result, Operand... inputs) {
    code.add(MachineInstruction.of(row, List.of(result), List.of(inputs), site));
  }

  /** An instruction with no word as its result. */
  public void effect(Instruction row, Operand... inputs) {
    code.add(MachineInstruction.of(row, List.of(), List.of(inputs), site));
  }

  /** What the branch of a {@link #loop} compares, where there are no flags. */
  public void compare(Operand left, Operand right) {
    code.add(new MachineInstruction(new Opcode.Compare(), List.of(), List.of(left, right), site));
  }

  public void unwind(UnwindRule rule) {
    code.add(new MachineInstruction(new Opcode.Unwind(rule), List.of(), List.of(), site));
  }

  /** Repeats what {@code body} writes while it leaves the condition true. */
  public void loop(String name, Condition condition, Runnable body) {
    int start = blocks.size() + 1;
    Block.Ending again = new Block.Branch(condition, start, start + 1, site);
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
