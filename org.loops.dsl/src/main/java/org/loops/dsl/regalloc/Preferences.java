package org.loops.dsl.regalloc;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.machine.Value;

/** What would save a move in one function, each weighted by how often it would run. */
final class Preferences {
  /** Why two values would like one register, from the strongest reason to the weakest. */
  enum Affinity {
    TIE,
    RENAMING,
    WRITTEN_COPY,
    /** No move is at stake, only a shorter instruction. */
    HINT
  }

  record Pair(Value one, Value other, Affinity affinity, double weight) {}

  record Place(Value value, int register, double weight) {}

  private static final double ITERATIONS = 8;
  private static final int DEEPEST_THAT_COUNTS = 8;
  private static final double WEIGHT_OF_HINT = 0.1;

  /** The heaviest first. */
  final List<Pair> pairs = new ArrayList<>();

  final List<Place> places = new ArrayList<>();

  /** Each value by its number, which also indexes the arrays below. Null for an unused number. */
  final Value[] values;

  /** The registers that the value would have to leave at some instruction. */
  final long[] avoided;

  /** The weight of its most often run definition. */
  final double[] weights;

  /** Orders values by their first definitions. */
  final int[] starts;

  private int time;

  Preferences(Procedure procedure, Constraints.Source constraints) {
    values = new Value[procedure.live().valueCount];
    avoided = new long[values.length];
    weights = new double[values.length];
    starts = new int[values.length];
    procedure.backwards(
        (block, instruction, across) -> {
          double weight = Math.pow(ITERATIONS, Math.min(block.loopDepth(), DEEPEST_THAT_COUNTS));
          Constraints demands = constraints.of(instruction);
          time--;
          noteOutputs(instruction, demands, across, weight);
          if (demands.reserved != 0) {
            for (Operand each : Iterables.concat(instruction.inputs(), instruction.outputs())) {
              avoided[((Value) each).id()] |= demands.reserved;
            }
          }
          if ((demands.read | demands.overwritten) != 0) {
            noteFixed(instruction, demands, across, weight);
          }
        });
    Collections.reverse(pairs);
    Collections.reverse(places);
    pairs.sort(Comparator.comparingDouble(pair -> -pair.weight()));
  }

  private void noteOutputs(
      MachineInstruction instruction, Constraints demands, ValueSet across, double weight) {
    for (int index = 0; index < instruction.outputs().size(); index++) {
      if (!(instruction.outputs().get(index) instanceof Value result)) {
        continue;
      }
      values[result.id()] = result;
      starts[result.id()] = time;
      weights[result.id()] = Math.max(weights[result.id()], weight);
      if (demands.fixedOutput(index) != Registers.NONE) {
        places.add(new Place(result, demands.fixedOutput(index), weight));
      } else if (demands.tiedInput(index) != Registers.NONE) {
        Operand tied = instruction.inputs().get(demands.tiedInput(index));
        pair(result, tied, Affinity.TIE, weight, across);
      } else if (instruction.site().has(KnownAnnotation.IN_PLACE)
          && !instruction.inputs().isEmpty()) {
        Operand first = instruction.inputs().get(0);
        Operand base =
            first instanceof Operand.Memory address ? address.base().orElse(first) : first;
        pair(result, base, Affinity.TIE, weight, across);
      } else if (instruction.opcode() instanceof Opcode.Copy copy) {
        Affinity affinity =
            copy.reason() == Opcode.Reason.WRITTEN ? Affinity.WRITTEN_COPY : Affinity.RENAMING;
        pair(result, instruction.inputs().get(0), affinity, weight, across);
      } else if (instruction.opcode() instanceof Opcode.Native known
          && known.row().is(Instruction.Trait.SHRINKS_IN_PLACE)) {
        for (Value input : instruction.effects().valuesRead()) {
          pair(result, input, Affinity.HINT, WEIGHT_OF_HINT * weight, across);
        }
      }
    }
  }

  private void pair(
      Value result, Operand input, Affinity affinity, double weight, ValueSet across) {
    if (input instanceof Value value
        && value != result
        && value.bank() == result.bank()
        && !across.contains(value)) {
      pairs.add(new Pair(result, value, affinity, weight));
    }
  }

  private void noteFixed(
      MachineInstruction instruction, Constraints demands, ValueSet across, double weight) {
    List<Operand> inputs = instruction.inputs();
    for (int index = 0; index < inputs.size(); index++) {
      int fixed = demands.fixedInput(index);
      if (fixed != Registers.NONE && inputs.get(index) instanceof Value value) {
        if (!(across.contains(value) && Registers.has(demands.overwritten, fixed))) {
          places.add(new Place(value, fixed, weight));
        }
      }
    }
    for (Value value : instruction.effects().valuesRead()) {
      // A value that goes to a fixed register may come from anywhere, in one parallel move.
      if (takenByOthers(value, inputs, demands) == demands.read) {
        avoided[value.id()] |= demands.read;
      }
    }
    for (int place = 0; place < across.size(); place++) {
      Value value = across.get(place);
      avoided[value.id()] |= demands.overwritten | takenByOthers(value, inputs, demands);
    }
  }

  private static long takenByOthers(Value value, List<Operand> inputs, Constraints demands) {
    long taken = demands.read;
    for (int index = 0; index < inputs.size(); index++) {
      if (inputs.get(index) == value) {
        taken &= ~Registers.bit(demands.fixedInput(index));
      }
    }
    return taken;
  }
}
