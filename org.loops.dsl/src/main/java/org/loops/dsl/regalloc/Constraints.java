package org.loops.dsl.regalloc;

import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.loops.dsl.arch.Abi;
import org.loops.dsl.arch.Bank;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.arch.Port;
import org.loops.dsl.arch.Register;
import org.loops.dsl.machine.MachineFunction;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.machine.Value;

/**
 * What an instruction demands of registers. The arrays go by the place of an operand, and hold
 * {@link Registers#NONE} where there is no demand.
 */
final class Constraints {
  private final int[] fixedInputs;
  private final int[] fixedOutputs;
  private final int[] tiedInputs;
  private final long read;
  private final long overwritten;

  private Constraints(int[] fixedInputs, int[] fixedOutputs, int[] tiedInputs, long clobbered) {
    this.fixedInputs = fixedInputs;
    this.fixedOutputs = fixedOutputs;
    this.tiedInputs = tiedInputs;
    this.read = mask(fixedInputs);
    this.overwritten = clobbered | mask(fixedOutputs);
  }

  static Constraints fixing(List<Register> inputs, List<Register> outputs, long clobbered) {
    return new Constraints(numbers(inputs), numbers(outputs), new int[0], clobbered);
  }

  static Constraints fixing(int[] inputs) {
    return new Constraints(inputs, new int[0], new int[0], 0);
  }

  static Constraints of(Instruction row) {
    return new Constraints(
        numbers(row, row.inputs()),
        numbers(row, row.outputs()),
        IntStream.range(0, row.outputs().size()).map(row::inputTiedTo).toArray(),
        0);
  }

  int fixedInput(int index) {
    return at(fixedInputs, index);
  }

  int fixedOutput(int index) {
    return at(fixedOutputs, index);
  }

  /** The input whose register this output takes over. */
  int tiedInput(int output) {
    return at(tiedInputs, output);
  }

  /** The registers that particular inputs must be in. */
  long read() {
    return read;
  }

  /** The registers that no value survives in. */
  long overwritten() {
    return overwritten;
  }

  private static int at(int[] demands, int index) {
    return index < demands.length ? demands[index] : Registers.NONE;
  }

  private static int[] numbers(List<Register> registers) {
    return registers.stream().mapToInt(Registers::number).toArray();
  }

  private static int[] numbers(Instruction row, List<Port> ports) {
    return ports.stream()
        .mapToInt(port -> row.registerOf(port).map(Registers::number).orElse(Registers.NONE))
        .toArray();
  }

  private static long mask(int[] numbers) {
    long mask = 0;
    for (int number : numbers) {
      mask |= Registers.bit(number);
    }
    return mask;
  }

  /** Gives the constraints of the instructions of one function. */
  static final class Source {
    private static final Constraints FREE = fixing(new int[0]);

    private final MachineFunction function;
    private final Registers registers;
    private final Map<String, Convention> callees;
    private final IdentityHashMap<Instruction, Constraints> ofRows = new IdentityHashMap<>();

    Source(MachineFunction function, Registers registers, Map<String, Convention> callees) {
      this.function = function;
      this.registers = registers;
      this.callees = callees;
    }

    Constraints of(MachineInstruction instruction) {
      Opcode opcode = instruction.opcode();
      if (opcode instanceof Opcode.Native known) {
        Constraints constraints = ofRows.computeIfAbsent(known.row(), Constraints::of);
        return constraints.isFixedOnlyWhereConstant(instruction)
            ? constraints.withoutFixedInputs()
            : constraints;
      }
      if (opcode instanceof Opcode.Call call) {
        Convention callee = callees.get(call.callee());
        return fixing(callee.parameters(), callee.results(), Registers.mask(callee.overwritten()));
      }
      Abi abi = registers.abi();
      if (opcode instanceof Opcode.SystemCall) {
        return fixing(
            abi.arguments(banks(instruction.inputs())).orElseThrow(),
            abi.results(banks(instruction.outputs())).orElseThrow(),
            registers.overwrittenByC());
      }
      if (opcode instanceof Opcode.Enter && function.source().isExported()) {
        return fixing(List.of(), abi.arguments(banks(instruction.outputs())).orElseThrow(), 0);
      }
      if (opcode instanceof Opcode.Return && function.source().isExported()) {
        return fixing(abi.results(banks(instruction.inputs())).orElseThrow(), List.of(), 0);
      }
      return FREE;
    }

    private static List<Bank> banks(List<Operand> values) {
      return values.stream().map(value -> ((Value) value).bank()).toList();
    }
  }

  /** A shift needs CL only if its count is in a register. */
  private boolean isFixedOnlyWhereConstant(MachineInstruction instruction) {
    for (int index = 0; read != 0 && index < fixedInputs.length; index++) {
      if (fixedInputs[index] != Registers.NONE
          && instruction.inputs().get(index) instanceof Operand.Immediate) {
        return true;
      }
    }
    return false;
  }

  private Constraints withoutFixedInputs() {
    return new Constraints(new int[0], fixedOutputs, tiedInputs, overwritten);
  }
}
