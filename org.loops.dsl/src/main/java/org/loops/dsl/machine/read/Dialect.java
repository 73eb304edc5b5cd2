package org.loops.dsl.machine.read;

import java.util.List;
import java.util.Set;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.arch.Register;
import org.loops.dsl.arch.Target;
import org.loops.dsl.machine.Operand;

/**
 * What is a target's own in the text of one file. It is shown the lines in order, and throws {@link
 * Unreadable} at one that it refuses. Trusted.
 */
public interface Dialect {
  /**
   * A row with an operand for each port. A destination is an {@link Operand.Callee}, as written.
   */
  record Found(Instruction row, List<Operand> outputs, List<Operand> inputs) {
    /** No row says which of two results would stay in one register. */
    public boolean hasDistinctResults() {
      List<Register> registers = Operand.registers(outputs);
      return Set.copyOf(registers).size() == registers.size();
    }
  }

  Target target();

  /** What starts a comment anywhere in a line. */
  default char commentMark() {
    return '#';
  }

  /** Whether a line may have several instructions, with semicolons between them. */
  default boolean joinsInstructions() {
    return false;
  }

  /** Is told that what comes next need not follow the last instruction, or not directly. */
  default void interrupt() {}

  /** Whether it knows this directive, in which blanks are single spaces. */
  default boolean directive(String text) {
    return false;
  }

  /** Is told of a label of the code. */
  default void label(String name) {}

  /** The rows that together do what the instruction does. One that does nothing has none. */
  List<Found> instruction(String mnemonic, List<String> operands);
}
