package org.loops.dsl.tests.isa;

import com.google.common.collect.Lists;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import org.loops.dsl.arch.Bank;
import org.loops.dsl.arch.Condition;
import org.loops.dsl.arch.Form;
import org.loops.dsl.arch.Form.Kind;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.arch.Port;
import org.loops.dsl.arch.Register;
import org.loops.dsl.ir.Site;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.term.Outcome;
import org.loops.dsl.term.TwosComplement;
import org.loops.dsl.x86.isa.X86Condition;
import org.loops.dsl.x86.isa.X86Kind;
import org.loops.dsl.x86.isa.X86Register;

/** A row with one choice of operands, and what the table says that it does to a {@link Machine}. */
record Specimen(Instruction row, List<Operand> operands, Condition condition) {
  private static final int[] COUNTS = {0, 1, 2, 7, 8, 15, 16, 17, 31, 32, 33, 63, 64, 255};
  private static final List<Condition> CONDITIONS = List.of(X86Condition.values());
  private static final int IMMEDIATES_TRIED = 6;

  /**
   * Every combination of kinds in every form, with several immediates and all conditions. A word in
   * memory ends at the unmapped page, so that a wider access faults, or else one byte before it, so
   * that a need for alignment does.
   */
  static List<Specimen> of(Instruction row, Random random) {
    List<Specimen> specimens = new ArrayList<>();
    boolean tested = row.inputs().contains(new Port.Tested());
    for (Form form : row.forms()) {
      for (List<Kind> kinds :
          Lists.cartesianProduct(form.operands().stream().map(List::copyOf).toList())) {
        int variants =
            tested
                ? CONDITIONS.size()
                : kinds.stream().anyMatch(Kind::isImmediate) ? IMMEDIATES_TRIED : 2;
        for (int variant = 0; variant < variants; variant++) {
          int skew = toleratesMisalignment(row) ? variant % 2 : 0;
          Condition condition = CONDITIONS.get(variant);
          specimens.add(new Specimen(row, operands(row, form, kinds, skew, random), condition));
        }
      }
    }
    return specimens;
  }

  private static boolean toleratesMisalignment(Instruction row) {
    return !row.is(Instruction.Trait.NEEDS_ALIGNED_ACCESS) && !row.is(Instruction.Trait.LEGACY_SSE);
  }

  private static List<Operand> operands(
      Instruction row, Form form, List<Kind> kinds, int skew, Random random) {
    Map<Bank, List<Register>> free =
        Map.of(
            Bank.GENERAL, shuffled(Machine.GENERAL.subList(3, 6), random),
            Bank.VECTOR, shuffled(Machine.VECTOR.subList(1, 5), random),
            Bank.MMX, shuffled(Machine.MMX, random));
    List<Operand> operands = new ArrayList<>();
    for (Kind kind : kinds) {
      Port port = portAt(row, operands.size());
      Register fixed = form.fixedRegisters().get(operands.size());
      if (kind.isImmediate()) {
        operands.add(new Operand.Immediate(immediate(kind, port, random).longValue()));
      } else if (kind.isMemory()) {
        operands.add(
            port instanceof Port.Address && !row.hasSideEffect()
                ? Operand.Memory.at(new Operand.Physical(X86Register.RAX), 0)
                : Operand.Memory.at(
                    new Operand.Physical(X86Register.RBX), -port.bits() / 8 - skew));
      } else {
        operands.add(
            new Operand.Physical(
                fixed != null ? fixed : free.get(kind.bank().orElseThrow()).remove(0)));
      }
    }
    return operands;
  }

  private static BigInteger immediate(Kind kind, Port port, Random random) {
    if (kind == X86Kind.IMMEDIATE) {
      return TwosComplement.signed(value(32, random), Math.min(32, port.bits()));
    }
    return value(kind == X86Kind.BYTE_IMMEDIATE ? 8 : random.nextBoolean() ? 32 : 64, random);
  }

  private static List<Register> shuffled(List<Register> registers, Random random) {
    List<Register> copy = new ArrayList<>(registers);
    Collections.shuffle(copy, random);
    return copy;
  }

  private static Port portAt(Instruction row, int position) {
    return Stream.concat(row.inputs().stream(), row.outputs().stream())
        .filter(port -> position(port) == position)
        .findFirst()
        .orElseThrow();
  }

  private static int position(Port port) {
    return port instanceof Port.Explicit explicit
        ? explicit.position()
        : port instanceof Port.Address address ? address.position() : -1;
  }

  /** Anything, a count, or lanes of some width that each lie at an edge. */
  static BigInteger value(int bits, Random random) {
    int style = random.nextInt(5);
    if (style < 2) {
      return new BigInteger(bits, random);
    }
    int lane = Math.min(bits, style == 2 ? bits : 8 << random.nextInt(4));
    BigInteger sign = BigInteger.ONE.shiftLeft(lane - 1);
    BigInteger value = BigInteger.ZERO;
    for (int filled = 0; filled < bits; filled += lane) {
      BigInteger count = BigInteger.valueOf(COUNTS[random.nextInt(COUNTS.length)]);
      List<BigInteger> edges =
          List.of(
              BigInteger.ZERO,
              BigInteger.ONE,
              BigInteger.ONE.negate(),
              sign,
              sign.subtract(BigInteger.ONE),
              count,
              count,
              count);
      value =
          value
              .shiftLeft(lane)
              .or(TwosComplement.unsigned(edges.get(random.nextInt(edges.size())), lane));
    }
    return value;
  }

  MachineInstruction instruction(Site site) {
    return new MachineInstruction(
        new Opcode.Native(row),
        row.outputs().stream().map(this::operand).toList(),
        row.inputs().stream().map(this::operand).toList(),
        site);
  }

  /** A state with interesting inputs, and junk everywhere else. */
  Machine start(Random random) {
    Machine machine = Machine.random(random);
    for (Port port : row.inputs()) {
      cell(port).ifPresent(cell -> machine.set(cell, value(cell.width(), random)));
    }
    return machine;
  }

  List<BigInteger> inputs(Machine machine) {
    return row.inputs().stream()
        .map(port -> cell(port).map(machine::get).orElseGet(() -> implied(port, machine)))
        .toList();
  }

  /** The state that the row promises. Whatever it leaves open is taken from {@code actual}. */
  Machine expected(Machine before, Machine actual) {
    Machine after = before.copy();
    row.flagsWritten().forEach(flag -> after.set(Machine.of(flag), actual.get(Machine.of(flag))));
    List<Optional<BigInteger>> results =
        row.evaluate(inputs(before)).results().stream().map(Outcome.Result::known).toList();
    for (int at = 0; at < results.size(); at++) {
      Port port = row.outputs().get(at);
      Machine.Cell cell = cell(port).orElseThrow();
      if (operand(port) instanceof Operand.Physical physical) {
        Machine.Cell whole = Machine.whole(physical.register());
        BigInteger rest =
            row.is(Instruction.Trait.CLEARS_UPPER_BITS) ? BigInteger.ZERO : before.get(whole);
        after.set(whole, results.get(at).isPresent() ? rest : actual.get(whole));
      }
      after.set(cell, results.get(at).orElse(actual.get(cell)));
    }
    if (row.is(Instruction.Trait.CLEARS_HIGH_HALVES)) {
      Machine.VECTOR.forEach(
          each -> after.set(Machine.whole(each), before.get(Machine.of(each, 128))));
    }
    return after;
  }

  private BigInteger implied(Port port, Machine machine) {
    if (operand(port) instanceof Operand.Immediate immediate) {
      return TwosComplement.unsigned(BigInteger.valueOf(immediate.value()), port.bits());
    }
    return condition.holds(flag -> machine.get(Machine.of(flag)).signum() != 0)
        ? BigInteger.ONE
        : BigInteger.ZERO;
  }

  private Operand operand(Port port) {
    if (port instanceof Port.Fixed fixed) {
      return new Operand.Physical(fixed.register());
    }
    if (port instanceof Port.Tested) {
      return new Operand.Test(condition);
    }
    return port instanceof Port.InFlag ? Operand.IMPLIED : operands.get(position(port));
  }

  private Optional<Machine.Cell> cell(Port port) {
    if (port instanceof Port.InFlag inFlag) {
      return Optional.of(Machine.of(inFlag.flag()));
    }
    if (port instanceof Port.Address) {
      return Optional.of(Machine.of(X86Register.RAX, port.bits()));
    }
    if (operand(port) instanceof Operand.Physical physical) {
      return Optional.of(Machine.of(physical.register(), port.bits()));
    }
    return operand(port) instanceof Operand.Memory memory
        ? Optional.of(Machine.inMemory(memory.displacement(), port.bits()))
        : Optional.empty();
  }
}
