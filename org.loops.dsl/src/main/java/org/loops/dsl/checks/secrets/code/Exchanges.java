package org.loops.dsl.checks.secrets.code;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.arch.Port;
import org.loops.dsl.arch.Register;
import org.loops.dsl.ir.Arithmetic;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.machine.Operand;

/**
 * Recognises code that only exchanges two registers, by running it on samples. Such code mixes the
 * two on the way, so that following it step by step would make both look secret.
 */
final class Exchanges {
  /** By three {@code xor}s, or by sums and complements. */
  private static final List<Integer> LENGTHS = List.of(3, 6);

  /** Two words of 256 bits without a pattern. */
  private static final List<BigInteger> SAMPLES =
      List.of(BigInteger.valueOf(3).pow(161), BigInteger.valueOf(7).pow(91));

  /** So many instructions exchange these registers. */
  record Found(Register first, Register second, int length) {}

  private Exchanges() {}

  static Optional<Found> at(List<MachineInstruction> code, int start) {
    List<Register> pair = new ArrayList<>(2);
    int last = Math.min(code.size() - start, LENGTHS.get(LENGTHS.size() - 1));
    for (int length = 1;
        length <= last && staysWithin(pair, code.get(start + length - 1));
        length++) {
      if (pair.size() == 2
          && LENGTHS.contains(length)
          && exchanges(pair, code.subList(start, start + length))) {
        return Optional.of(new Found(pair.get(0), pair.get(1), length));
      }
    }
    return Optional.empty();
  }

  /**
   * Whether it reads no flag, and touches no memory and no third register. It adds those that it
   * names.
   */
  private static boolean staysWithin(List<Register> pair, MachineInstruction instruction) {
    if (!(instruction.opcode() instanceof Opcode.Native known) || known.row().hasSideEffect()) {
      return false;
    }
    List<Operand> operands = new ArrayList<>(wordsWritten(instruction));
    for (int index = 0; index < instruction.inputs().size(); index++) {
      Operand input = instruction.inputs().get(index);
      if (known.row().inputs().get(index) instanceof Port.Address
          && input instanceof Operand.Memory sum
          && sum.symbol().isEmpty()) {
        sum.base().ifPresent(operands::add);
        sum.index().ifPresent(operands::add);
      } else {
        operands.add(input);
      }
    }
    for (Operand operand : operands) {
      if (!(operand instanceof Operand.Physical physical)) {
        return false;
      }
      if (!pair.contains(physical.register())) {
        pair.add(physical.register());
      }
    }
    return pair.size() <= 2;
  }

  private static boolean exchanges(List<Register> pair, List<MachineInstruction> code) {
    Set<Operand> written = new HashSet<>();
    code.forEach(instruction -> written.addAll(wordsWritten(instruction)));
    if (written.size() < 2) {
      return false;
    }
    List<BigInteger> values = new ArrayList<>(SAMPLES);
    int narrowest = Integer.MAX_VALUE;
    for (MachineInstruction instruction : code) {
      Instruction row = ((Opcode.Native) instruction.opcode()).row();
      List<BigInteger> inputs = new ArrayList<>();
      for (int index = 0; index < row.inputs().size(); index++) {
        BigInteger value = valueOf(instruction.inputs().get(index), pair, values);
        inputs.add(Arithmetic.unsigned(value, row.inputs().get(index).bits()));
      }
      List<Optional<BigInteger>> results = row.meaning().apply(inputs);
      for (int index = 0; index < results.size(); index++) {
        if (instruction.outputs().get(index) instanceof Operand.Physical output) {
          values.set(pair.indexOf(output.register()), results.get(index).orElse(BigInteger.ZERO));
          narrowest = Math.min(narrowest, row.outputs().get(index).bits());
        }
      }
    }
    return values.get(0).equals(Arithmetic.unsigned(SAMPLES.get(1), narrowest))
        && values.get(1).equals(Arithmetic.unsigned(SAMPLES.get(0), narrowest));
  }

  private static List<Operand> wordsWritten(MachineInstruction instruction) {
    return instruction.outputs().stream().filter(each -> !each.equals(Operand.IMPLIED)).toList();
  }

  private static BigInteger valueOf(Operand operand, List<Register> pair, List<BigInteger> values) {
    if (operand instanceof Operand.Memory sum) {
      BigInteger base = sum.base().map(each -> valueOf(each, pair, values)).orElse(BigInteger.ZERO);
      BigInteger index =
          sum.index().map(each -> valueOf(each, pair, values)).orElse(BigInteger.ZERO);
      return base.add(index.multiply(BigInteger.valueOf(sum.scale())))
          .add(BigInteger.valueOf(sum.displacement()));
    }
    return values.get(pair.indexOf(((Operand.Physical) operand).register()));
  }
}
