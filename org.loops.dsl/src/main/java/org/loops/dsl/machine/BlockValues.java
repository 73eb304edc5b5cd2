package org.loops.dsl.machine;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.loops.dsl.arch.Port;
import org.loops.dsl.arch.Target;
import org.loops.dsl.term.Outcome;
import org.loops.dsl.term.Term;
import org.loops.dsl.term.TermPool;

/**
 * What the registers hold after some instructions of one block, as terms. It follows a register
 * back through the meanings of a few rows, and takes a new variable for anything else.
 */
public final class BlockValues {
  private static final int MOST_STEPS = 6;

  private final TermPool pool = new TermPool();
  private final List<MachineInstruction> code;
  private final Target target;
  private final Term stackPointer;

  public BlockValues(List<MachineInstruction> code, Target target) {
    this.code = code;
    this.target = target;
    this.stackPointer = unknown(target.pointerBits());
  }

  /** The instructions are taken not to move it. */
  public Term stackPointer() {
    return stackPointer;
  }

  /** Of a general register or a constant. */
  public Term of(Operand operand) {
    return value(operand, code.size(), MOST_STEPS);
  }

  public Term address(Operand.Memory memory) {
    return address(memory, code.size(), MOST_STEPS);
  }

  private Term address(Operand.Memory memory, int end, int steps) {
    Term zero = Term.constant(0, stackPointer.bits());
    Term base = memory.base().map(each -> value(each, end, steps)).orElse(zero);
    Term index = memory.index().map(each -> value(each, end, steps)).orElse(zero);
    return memory.symbol().isPresent()
        ? unknown(zero.bits())
        : base.add(index.multiply(zero.add(memory.scale()))).add(memory.displacement());
  }

  private Term value(Operand operand, int end, int steps) {
    int bits = stackPointer.bits();
    if (operand instanceof Operand.Immediate known) {
      return Term.constant(known.value(), bits);
    }
    if (operand.equals(new Operand.Physical(target.stackPointer()))) {
      return stackPointer;
    }
    for (int at = end - 1; steps > 0 && at >= 0 && !code.get(at).isCall(); at--) {
      if (code.get(at).outputs().contains(operand)) {
        return result(at, operand, steps - 1)
            .filter(word -> word.bits() == bits)
            .orElseGet(() -> unknown(bits));
      }
    }
    return unknown(bits);
  }

  private Optional<Term> result(int at, Operand output, int steps) {
    MachineInstruction instruction = code.get(at);
    if (instruction.opcode() instanceof Opcode.Copy) {
      return Optional.of(value(instruction.inputs().get(0), at, steps));
    }
    if (!(instruction.opcode() instanceof Opcode.Native known) || known.row().hasSideEffect()) {
      return Optional.empty();
    }
    List<Term> inputs = new ArrayList<>();
    for (Port port : known.row().inputs()) {
      Operand input = instruction.inputs().get(inputs.size());
      if (port instanceof Port.Address) {
        inputs.add(address((Operand.Memory) input, at, steps).resize(port.bits(), false));
      } else if (port.isBool()
          || input instanceof Operand.Memory
          || port.bits() > stackPointer.bits()) {
        inputs.add(unknown(port.bits()));
      } else {
        inputs.add(value(input, at, steps).resize(port.bits(), false));
      }
    }
    return Optional.of(
            known.row().meaning().of(inputs).results().get(instruction.outputs().indexOf(output)))
        .filter(each -> each.defined().is(1))
        .map(Outcome.Result::value);
  }

  private Term unknown(int bits) {
    return pool.variable("unknown", bits);
  }
}
