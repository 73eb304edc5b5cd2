package org.loops.dsl.checks.secrets.code;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.arch.Port;
import org.loops.dsl.arch.Target;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.term.Op;
import org.loops.dsl.term.Outcome;
import org.loops.dsl.term.Term;
import org.loops.dsl.term.TermPool;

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
    Term top = new TermPool().variable("stack pointer", target.pointerBits());
    return address(memory, top).flatMap(sum -> distance(sum, top));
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

  private Optional<Term> address(Operand.Memory memory, Term top) {
    Term zero = Term.constant(0, top.bits());
    Optional<Term> index = memory.index().map(each -> value(each, top)).orElse(Optional.of(zero));
    return memory
        .base()
        .flatMap(base -> value(base, top))
        .flatMap(base -> index.map(each -> base.add(each.multiply(zero.add(memory.scale())))))
        .map(sum -> sum.add(memory.displacement()));
  }

  private Optional<Term> value(Operand operand, Term top) {
    if (operand instanceof Operand.Immediate known) {
      return Optional.of(Term.constant(known.value(), top.bits()));
    }
    if (isStackPointer(operand)) {
      return Optional.of(top);
    }
    for (int at = before.size() - 1; at >= 0 && before.get(at).callee().isEmpty(); at--) {
      if (operand instanceof Operand.Physical && before.get(at).outputs().contains(operand)) {
        return new FrameWords(before.subList(0, at), target).result(before.get(at), operand, top);
      }
    }
    return Optional.empty();
  }

  private Optional<Term> result(MachineInstruction instruction, Operand output, Term top) {
    Instruction row = instruction.row();
    List<Term> inputs = new ArrayList<>();
    for (Port port : row.inputs()) {
      Operand input = instruction.inputs().get(inputs.size());
      Optional<Term> word =
          port instanceof Port.Address ? address((Operand.Memory) input, top) : value(input, top);
      if (word.isEmpty() || row.hasSideEffect()) {
        return Optional.empty();
      }
      inputs.add(word.get());
    }
    return Optional.of(
            row.meaning().of(inputs).results().get(instruction.outputs().indexOf(output)))
        .filter(each -> each.defined().is(1) && each.value().bits() == top.bits())
        .map(Outcome.Result::value);
  }
}
