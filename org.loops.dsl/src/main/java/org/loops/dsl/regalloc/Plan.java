package org.loops.dsl.regalloc;

import org.loops.dsl.machine.Value;

/** The register that each value had best be in, and those that it had better stay out of. */
final class Plan {
  private final int[] registers;
  private final long[] avoided;
  private final double cost;

  Plan(int[] registers, long[] avoided, double cost) {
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

  /** An estimate of the moves that will be executed. */
  double cost() {
    return cost;
  }
}
