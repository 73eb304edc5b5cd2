package org.loops.dsl.regalloc;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.loops.dsl.arch.Abi;
import org.loops.dsl.arch.Bank;
import org.loops.dsl.arch.Register;
import org.loops.dsl.arch.Target;
import org.loops.dsl.machine.Operand;

/** Registers by number, sets of them as bit masks, and the order in which they are taken. */
final class Registers {
  static final int NONE = -1;

  final Target target;
  final Abi abi;

  /** The link register, if values may use it. A call writes it, so no word crosses a call in it. */
  final long link;

  private final List<Register> all;
  private final List<Operand> operands;
  private final Map<Bank, Long> masks = new EnumMap<>(Bank.class);
  private final Map<Bank, int[]> orders = new EnumMap<>(Bank.class);
  private final Map<Bank, int[]> byCost = new EnumMap<>(Bank.class);

  /**
   * Those that instructions insist on come first, then those that C code may overwrite: so what a
   * call of any kind overwrites is a prefix of the order.
   */
  Registers(Target target, Abi abi) {
    this.target = target;
    this.abi = abi;
    this.all = target.registers();
    this.operands = all.stream().<Operand>map(Operand.Physical::new).toList();
    List<Register> fixed = target.fixedRegisters();
    Set<Register> saved = abi.calleeSaved();
    for (Bank bank : Bank.values()) {
      List<Register> order = new ArrayList<>(target.allocatable(bank));
      order.sort(Comparator.comparing(saved::contains));
      order.sort(
          Comparator.comparingInt(
              each -> fixed.contains(each) ? fixed.indexOf(each) : fixed.size()));
      orders.put(bank, order.stream().mapToInt(Register::number).toArray());
      masks.put(bank, mask(order));
      order.sort(Comparator.comparingInt(target::cost));
      byCost.put(bank, order.stream().mapToInt(Register::number).toArray());
    }
    link = mask(target.linkRegister().stream().toList()) & allOf(Bank.GENERAL);
  }

  int count() {
    return all.size();
  }

  Operand operand(int number) {
    return operands.get(number);
  }

  Register named(int number) {
    return all.get(number);
  }

  static long bit(int number) {
    return number == NONE ? 0 : 1L << number;
  }

  static boolean has(long mask, int number) {
    return (mask & bit(number)) != 0;
  }

  static long mask(Collection<Register> registers) {
    long mask = 0;
    for (Register register : registers) {
      mask |= bit(register.number());
    }
    return mask;
  }

  Set<Register> set(long mask) {
    Set<Register> registers = new TreeSet<>(Register.IN_ORDER);
    for (long rest = mask; rest != 0; rest &= rest - 1) {
      registers.add(named(Long.numberOfTrailingZeros(rest)));
    }
    return registers;
  }

  int[] order(Bank bank) {
    return orders.get(bank);
  }

  /** The order in which a function takes those that it may use. */
  int[] byCost(Bank bank) {
    return byCost.get(bank);
  }

  long allOf(Bank bank) {
    return masks.get(bank);
  }

  long firstOf(Bank bank, int count) {
    long mask = 0;
    for (int rank = 0; rank < count; rank++) {
      mask |= bit(order(bank)[rank]);
    }
    return mask;
  }

  /** How long a prefix of the order it takes to hold all of these. */
  int reach(Bank bank, long mask) {
    int count = order(bank).length;
    while (count > 0 && !has(mask, order(bank)[count - 1])) {
      count--;
    }
    return count;
  }

  /** The most preferred of these, or {@link #NONE}. */
  int best(Bank bank, long mask) {
    for (int number : byCost(bank)) {
      if (has(mask, number)) {
        return number;
      }
    }
    return NONE;
  }

  /** A convention may preserve only part of a vector register, so none counts as preserved. */
  long overwrittenByC() {
    long preserved = mask(abi.calleeSaved()) & allOf(Bank.GENERAL);
    return (bit(count()) - 1) & ~preserved & ~bit(target.stackPointer().number());
  }
}
