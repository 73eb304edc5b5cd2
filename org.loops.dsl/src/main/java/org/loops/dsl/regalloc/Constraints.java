package org.loops.dsl.regalloc;

import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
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

  /** The registers that particular inputs must be in. */
  final long read;

  /** The registers that no value survives in. */
  final long overwritten;

  /** The registers that no operand may be in. */
  final long reserved;

  private Constraints(int[] fixedInputs, int[] fixedOutputs, int[] tiedInputs, long clobbered) {
    this(fixedInputs, fixedOutputs, tiedInputs, clobbered, 0);
  }

  private Constraints(
      int[] fixedInputs, int[] fixedOutputs, int[] tiedInputs, long clobbered, long reserved) {
    this.reserved = reserved;
    this.fixedInputs = fixedInputs;
    this.fixedOutputs = fixedOutputs;
    this.tiedInputs = tiedInputs;
    this.read = mask(fixedInputs);
    this.overwritten = clobbered | mask(fixedOutputs);
  }

  static Constraints fixing(List<Register> inputs, List<Register> outputs, long clobbered) {
    return new Constraints(numbers(inputs), numbers(outputs), new int[0], clobbered);
  }

  static Constraints reserving(long reserved, int... fixedInputs) {
    return new Constraints(fixedInputs, new int[0], new int[0], 0, reserved);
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

  private static int at(int[] demands, int index) {
    return index < demands.length ? demands[index] : Registers.NONE;
  }

  private static int[] numbers(List<Register> registers) {
    return registers.stream().mapToInt(Register::number).toArray();
  }

  private static int[] numbers(Instruction row, List<Port> ports) {
    return ports.stream()
        .mapToInt(port -> row.registerOf(port).map(Register::number).orElse(Registers.NONE))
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
    private static final Constraints FREE = reserving(0);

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
      List<Operand> inputs = instruction.inputs();
      List<Operand> outputs = instruction.outputs();
      boolean exported = function.source().isExported();
      return switch (instruction.opcode().kind()) {
        case NATIVE -> ofRows.computeIfAbsent(instruction.row(), Constraints::of).given(inputs);
        case CALL -> {
          Convention callee = callees.get(((Opcode.Call) instruction.opcode()).callee());
          yield fixing(callee.parameters(), callee.results(), Registers.mask(callee.overwritten()));
        }
        case SYSTEM_CALL -> fixing(arguments(inputs), results(outputs), registers.overwrittenByC());
        case ENTER ->
            exported ? fixing(List.of(), arguments(outputs), 0) : reserving(registers.link);
        case RETURN -> exported ? fixing(results(inputs), List.of(), 0) : reserving(registers.link);
        case UNWIND, COPY, EXCHANGE, UNDEFINE, COMPARE -> FREE;
      };
    }

    private List<Register> arguments(List<Operand> values) {
      return registers.abi.arguments(Value.banks(values)).orElseThrow();
    }

    private List<Register> results(List<Operand> values) {
      return registers.abi.results(Value.banks(values)).orElseThrow();
    }
  }

  /** An input that is a constant needs no register, as the count of a shift may be. */
  private Constraints given(List<Operand> inputs) {
    for (int index = 0; read != 0 && index < fixedInputs.length; index++) {
      if (fixedInputs[index] != Registers.NONE && inputs.get(index) instanceof Operand.Immediate) {
        return new Constraints(new int[0], fixedOutputs, tiedInputs, overwritten);
      }
    }
    return this;
  }
}
