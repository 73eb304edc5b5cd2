package org.loops.dsl.checks.secrets.code;

import com.google.common.collect.Lists;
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
  /** A row, and for each input the position of the first input that has the same register. */
  private record Shape(Instruction row, List<Integer> sources) {}

  private final Map<Shape, List<BitSet>> known = new HashMap<>();

  /** Gives the taint of each output, from that of each input. */
  long[] apply(MachineInstruction instruction, long[] taints) {
    List<Integer> sources = new ArrayList<>(taints.length);
    for (Operand input : instruction.inputs()) {
      sources.add(
          input instanceof Operand.Physical ? instruction.inputs().indexOf(input) : sources.size());
    }
    List<BitSet> read =
        known.computeIfAbsent(new Shape(instruction.row(), sources), RowDependences::read);
    long[] outputs = new long[read.size()];
    for (int output = 0; output < outputs.length; output++) {
      for (int input = 0; input < taints.length; input++) {
        outputs[output] |= read.get(output).get(input) ? taints[input] : 0;
      }
    }
    return outputs;
  }

  /** For each output, the positions of its inputs. */
  private static List<BitSet> read(Shape shape) {
    TermPool pool = new TermPool();
    int bits = shape.row().inputs().stream().mapToInt(Port::bits).max().orElse(1);
    List<Term> variables =
        shape.sources().stream().map(each -> pool.variable("input", bits)).toList();
    List<BitSet> outputs = new ArrayList<>();
    for (Outcome.Result result :
        shape.row().meaning().of(Lists.transform(shape.sources(), variables::get)).results()) {
      BitSet inputs = new BitSet();
      if (result.defined().is(1)) {
        result.value().variables().forEach(each -> inputs.set(variables.indexOf(each)));
      } else {
        inputs.set(0, variables.size()); // What is undefined may show any input.
      }
      outputs.add(inputs);
    }
    return outputs;
  }
}
