package org.loops.dsl.machine;

import com.google.common.collect.Iterables;
import java.util.List;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import org.loops.dsl.arch.Condition;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Variable;

/**
 * Straight code and the way out of it. Blocks name each other by their place in the function's
 * list.
 *
 * @param loops those that it lies in, the innermost first
 * @param alignment the bytes that the address of its start is a multiple of
 * @param name of a block that the compiler adds for a purpose of its own, to be seen in its label
 */
public record Block(
    List<MachineInstruction> instructions,
    Ending ending,
    List<Loop> loops,
    int alignment,
    Optional<String> name) {
  public Block(List<MachineInstruction> instructions, Ending ending, List<Loop> loops) {
    this(instructions, ending, loops, 1, Optional.empty());
  }

  /**
   * A loop of the source, by its number among those of its function, in order. One that was a
   * {@code for} has a counter. One that is rotated is tested before it is entered, and then at its
   * bottom.
   */
  public record Loop(int number, Site head, Optional<Variable> counter, boolean isRotated) {}

  /** Where control goes next. */
  public sealed interface Ending {}

  /** Always to one block. */
  public record Jump(int target) implements Ending {}

  /**
   * To {@code taken} if the flags meet the condition, or the inputs of the block's {@link
   * Opcode.Compare} do.
   */
  public record Branch(Condition condition, int taken, int otherwise, Site site)
      implements Ending {}

  /** Out of the function: the block ends in a return. */
  public record Leave() implements Ending {}

  /** Whether a jump to it may as well go to where it leads. */
  public boolean isEmpty() {
    return instructions.isEmpty() && alignment == 1;
  }

  public int loopDepth() {
    return loops.size();
  }

  /** What its branch compares. A branch on the flags compares nothing. */
  public List<Operand> compared() {
    return !instructions.isEmpty()
            && Iterables.getLast(instructions).opcode() instanceof Opcode.Compare
        ? Iterables.getLast(instructions).inputs()
        : List.of();
  }

  public List<MachineInstruction> beforeComparison() {
    return compared().isEmpty() ? instructions : instructions.subList(0, instructions.size() - 1);
  }

  public List<Integer> successors() {
    if (ending instanceof Jump jump) {
      return List.of(jump.target());
    }
    return ending instanceof Branch branch
        ? List.of(branch.taken(), branch.otherwise())
        : List.of();
  }

  public Block retargeted(IntUnaryOperator change) {
    if (ending instanceof Branch branch) {
      int taken = change.applyAsInt(branch.taken());
      int otherwise = change.applyAsInt(branch.otherwise());
      return taken == otherwise
          ? with(beforeComparison(), new Jump(taken))
          : with(instructions, new Branch(branch.condition(), taken, otherwise, branch.site()));
    }
    return ending instanceof Jump jump
        ? with(instructions, new Jump(change.applyAsInt(jump.target())))
        : this;
  }

  public Block with(List<MachineInstruction> newInstructions, Ending newEnding) {
    return new Block(newInstructions, newEnding, loops, alignment, name);
  }

  public Block alignedTo(int bytes) {
    return new Block(instructions, ending, loops, bytes, name);
  }
}
