package org.loops.dsl.regalloc;

import org.loops.dsl.machine.Value;

/** The register that each value had best be in, and those that it had better stay out of. */
final class Plan {
  private final int[] registers;
  private final long[] avoided;
  private final long[] uncontested;
  private final double cost;

  Plan(int[] registers, long[] avoided, long[] uncontested, double cost) {
    this.uncontested = uncontested;
    this.registers = registers;
    this.avoided = avoided;
    this.cost = cost;
  }

  /** May be {@link Registers#NONE}. */
  int register(Value value) {
    return registers[value.id()];
  }

  long avoided(Value value) {
    return avoided[value.id()];
  }

  /** Whether the value can be in this register without getting in the way of the plan. */
  boolean tolerates(Value value, int register) {
    return Registers.has(uncontested[value.id()], register);
  }

  /** An estimate of the moves that will be executed. */
  double cost() {
    return cost;
  }
}
