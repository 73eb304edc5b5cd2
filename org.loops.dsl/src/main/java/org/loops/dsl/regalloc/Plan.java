package org.loops.dsl.regalloc;

import java.util.List;
import org.loops.dsl.machine.Value;

/**
 * The register that each value had best be in, and those that it had better stay out of.
 *
 * @param cost an estimate of the moves that will be executed
 */
record Plan(List<Plan.Entry> byValue, double cost) {
  /**
   * What holds for a group of values that are to share a register.
   *
   * @param register may be {@link Registers#NONE}
   * @param uncontested the registers that no interfering value is planned for
   */
  record Entry(int group, int register, long avoided, long uncontested) {
    Entry exchanging(int one, int other) {
      long both = Registers.bit(one) | Registers.bit(other);
      return new Entry(
          group,
          register == one ? other : register == other ? one : register,
          avoided,
          Long.bitCount(uncontested & both) == 1 ? uncontested ^ both : uncontested);
    }
  }

  int register(Value value) {
    return byValue.get(value.id()).register();
  }

  int group(Value value) {
    return byValue.get(value.id()).group();
  }

  long avoided(Value value) {
    return byValue.get(value.id()).avoided();
  }

  /** Whether the value can be in this register without getting in the way of the plan. */
  boolean tolerates(Value value, int register) {
    return Registers.has(byValue.get(value.id()).uncontested(), register);
  }

  /** The same plan with two registers in each other's places. */
  Plan exchanging(int one, int other) {
    return new Plan(byValue.stream().map(entry -> entry.exchanging(one, other)).toList(), cost);
  }
}
