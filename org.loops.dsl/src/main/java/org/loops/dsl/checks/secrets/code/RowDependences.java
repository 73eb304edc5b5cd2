package org.loops.dsl.checks.secrets.code;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.arch.Port;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.term.Outcome;
import org.loops.dsl.term.Term;
import org.loops.dsl.term.TermPool;

/**
 * Reads from an instruction's terms which inputs each output depends on. In a sum with a carry,
 * that is all three. Where both inputs of an exclusive or are one register, it is none.
 */
final class RowDependences {
  /** A row, with a constant or a variable for each input. Few of these occur in a program. */
  private record Shape(Instruction row, List<Term> inputs) {}

  private final TermPool pool = new TermPool();
  private final List<Term> variables = new ArrayList<>();
  private final Map<Shape, List<BitSet>> known = new HashMap<>();
  private final int widestWord;

  RowDependences(int widestWord) {
    this.widestWord = widestWord;
  }

  /** Gives the taint of each output, from that of each input. */
  long[] apply(MachineInstruction instruction, long[] taints) {
    List<Term> inputs = new ArrayList<>();
    for (Operand input : instruction.inputs()) {
      Port port = instruction.row().inputs().get(inputs.size());
      int position =
          input instanceof Operand.Physical ? instruction.inputs().indexOf(input) : inputs.size();
      inputs.add(
          input instanceof Operand.Immediate constant
              ? Term.constant(constant.value(), port.bits())
              : variable(position));
    }
    List<BitSet> sources = known.computeIfAbsent(new Shape(instruction.row(), inputs), this::read);
    long[] outputs = new long[sources.size()];
    for (int output = 0; output < outputs.length; output++) {
      for (int input = 0; input < taints.length; input++) {
        outputs[output] |= sources.get(output).get(input) ? taints[input] : 0;
      }
    }
    return outputs;
  }

  private Term variable(int position) {
    while (variables.size() <= position) {
      variables.add(pool.variable("input" + variables.size(), widestWord));
    }
    return variables.get(position);
  }

  /** For each output, the positions of its inputs. */
  private List<BitSet> read(Shape shape) {
    List<BitSet> outputs = new ArrayList<>();
    for (Outcome.Result result : shape.row().meaning().of(shape.inputs()).results()) {
      BitSet inputs = new BitSet();
      if (result.defined().is(1)) {
        result.value().variables().forEach(each -> inputs.set(variables.indexOf(each)));
      } else {
        inputs.set(0, shape.inputs().size()); // What is undefined may show any input.
      }
      outputs.add(inputs);
    }
    return outputs;
  }
}
