package org.loops.dsl.checks.secrets.code;

import java.util.List;
import java.util.Optional;
import org.loops.dsl.arch.Target;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.machine.BlockValues;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.term.Op;
import org.loops.dsl.term.Term;

/**
 * Tells where in the frame an access to a stack word goes. A processor with short displacements
 * reaches a far word through a register, which the same block has set from the stack pointer.
 *
 * @param before the instructions of the block that come before the access
 */
record FrameWords(List<MachineInstruction> before, Target target) {
  /** No index or pointer reaches such a word, so it is followed as a register is. */
  static boolean isWord(Operand.Memory memory) {
    return memory.symbol().isEmpty()
        && memory.origin().map(Operand.Origin::place).orElse(null) instanceof Place.Var whole
        && whole.variable().storage() != Storage.GLOBAL;
  }

  /** Its distance from the stack pointer, if that is a constant. */
  Optional<Integer> offset(Operand.Memory memory) {
    if (memory.index().isEmpty() && memory.base().filter(this::isStackPointer).isPresent()) {
      return Optional.of(memory.displacement());
    }
    BlockValues values = new BlockValues(before, target);
    return distance(values.address(memory), values.stackPointer());
  }

  private static Optional<Integer> distance(Term sum, Term top) {
    if ((sum.op() == Op.ADD || sum.op() == Op.SUBTRACT) && sum.operand(1).isConstant()) {
      int step = sum.operand(1).value().intValue();
      return distance(sum.operand(0), top)
          .map(rest -> sum.op() == Op.ADD ? rest + step : rest - step);
    }
    return Optional.of(0).filter(any -> sum.equals(top));
  }

  private boolean isStackPointer(Operand operand) {
    return operand.equals(new Operand.Physical(target.stackPointer()));
  }
}
