package org.loops.dsl.checks.secrets.code;

import com.google.common.collect.Iterables;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.loops.dsl.arch.Port;
import org.loops.dsl.arch.Register;
import org.loops.dsl.machine.MachineEffects;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.term.Outcome;
import org.loops.dsl.term.Term;
import org.loops.dsl.term.TermPool;

/**
 * A few instructions that only swap two registers. After {@code a ^= b; b ^= a; a ^= b}, taints
 * alone would say that each register depends on both, but their terms are {@code b} and {@code a}.
 */
record RegisterSwap(Register first, Register second, List<MachineInstruction> code) {
  /** Three exclusive ors are a swap, and so are six sums and complements. */
  private static final List<Integer> LENGTHS = List.of(3, 6);

  /** The one that the code starts with. */
  static Optional<RegisterSwap> startOf(List<MachineInstruction> code) {
    Set<Register> pair = new LinkedHashSet<>();
    int longest = Math.min(code.size(), LENGTHS.get(LENGTHS.size() - 1));
    for (int length = 1; length <= longest; length++) {
      MachineEffects effects = code.get(length - 1).effects();
      pair.addAll(effects.registersWritten());
      pair.addAll(effects.registersRead());
      if (pair.size() > 2) {
        break;
      }
      if (pair.size() == 2 && LENGTHS.contains(length)) {
        RegisterSwap swap =
            new RegisterSwap(
                Iterables.get(pair, 0), Iterables.get(pair, 1), code.subList(0, length));
        if (swap.code().stream().allMatch(RegisterSwap::staysInRegisters) && swap.holds()) {
          return Optional.of(swap);
        }
      }
    }
    return Optional.empty();
  }

  private static boolean staysInRegisters(MachineInstruction instruction) {
    return instruction.opcode() instanceof Opcode.Native known
        && !known.row().hasSideEffect()
        && !instruction.effects().registersWritten().isEmpty()
        && instruction.inputs().stream()
            .allMatch(
                input ->
                    input instanceof Operand.Physical
                        || (input instanceof Operand.Memory sum && sum.symbol().isEmpty()))
        && instruction.effects().loads().isEmpty()
        && instruction.effects().stores().isEmpty();
  }

  /** Runs the code on symbols. All its words must have one width, at which it then swaps. */
  private boolean holds() {
    List<Integer> widths =
        code.stream()
            .flatMap(
                each -> Stream.concat(each.row().inputs().stream(), each.row().outputs().stream()))
            .filter(port -> !port.isBool())
            .map(Port::bits)
            .distinct()
            .toList();
    if (widths.size() > 1) {
      return false;
    }
    TermPool pool = new TermPool();
    Term one = pool.variable("first", widths.get(0));
    Term other = pool.variable("second", widths.get(0));
    Map<Register, Term> values = new HashMap<>(Map.of(first, one, second, other));
    for (MachineInstruction instruction : code) {
      List<Term> inputs = instruction.inputs().stream().map(each -> termOf(each, values)).toList();
      List<Outcome.Result> results = instruction.row().meaning().of(inputs).results();
      for (int index = 0; index < results.size(); index++) {
        if (instruction.outputs().get(index) instanceof Operand.Physical output) {
          if (!results.get(index).defined().is(1)) {
            return false;
          }
          values.put(output.register(), results.get(index).value());
        }
      }
    }
    return values.equals(Map.of(first, other, second, one));
  }

  /** Of a register, or of an address that is only computed. */
  private Term termOf(Operand operand, Map<Register, Term> values) {
    if (!(operand instanceof Operand.Memory sum)) {
      return values.get(((Operand.Physical) operand).register());
    }
    Term zero = Term.constant(0, values.get(first).bits());
    Term base = sum.base().map(each -> termOf(each, values)).orElse(zero);
    Term index = sum.index().map(each -> termOf(each, values)).orElse(zero);
    return base.add(index.multiply(Term.constant(sum.scale(), zero.bits())))
        .add(sum.displacement());
  }
}
