package org.loops.dsl.machine;

import java.util.Optional;
import java.util.function.UnaryOperator;
import org.loops.dsl.arch.Bank;
import org.loops.dsl.arch.Condition;
import org.loops.dsl.arch.Register;

/** What stands at one port of a machine instruction. */
public sealed interface Operand
    permits Value,
        Operand.Physical,
        Operand.Immediate,
        Operand.Memory,
        Operand.Test,
        Operand.Implied,
        Operand.Destination {

  Operand IMPLIED = new Implied();

  /** The bank of a value or a register. No other operand has one. */
  static Optional<Bank> bankOf(Operand operand) {
    if (operand instanceof Physical physical) {
      return Optional.of(physical.register().bank());
    }
    return operand instanceof Value value ? Optional.of(value.bank()) : Optional.empty();
  }

  /** A register. Its width is that of the port. */
  record Physical(Register register) implements Operand {}

  /** A constant, sign-extended from the width of the port. */
  record Immediate(long value) implements Operand {}

  /**
   * {@code symbol + base + index * scale + displacement}. A symbol is relative to the instruction
   * and stands without registers. The function's stack variables start at the stack pointer.
   */
  record Memory(
      Optional<Operand> base,
      Optional<Operand> index,
      int scale,
      int displacement,
      Optional<String> symbol)
      implements Operand {

    public static Memory at(Operand base, int displacement) {
      return new Memory(Optional.of(base), Optional.empty(), 1, displacement, Optional.empty());
    }

    public Memory mapRegisters(UnaryOperator<Operand> change) {
      return new Memory(base.map(change), index.map(change), scale, displacement, symbol);
    }
  }

  /** The condition of a conditional move or set. */
  record Test(Condition condition) implements Operand {}

  /** A flag, which the port names already. */
  record Implied() implements Operand {}

  /** Where a jump or a call goes. */
  sealed interface Destination extends Operand {}

  /** A block of the same function, by its place. */
  record Label(int block) implements Destination {}

  /** The {@link MachineFunction} of that name. */
  record Callee(String name) implements Destination {}

  /** A C function that the user links in. */
  record External(String symbol) implements Destination {}
}
