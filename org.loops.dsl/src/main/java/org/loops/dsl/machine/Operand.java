package org.loops.dsl.machine;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.loops.dsl.arch.Bank;
import org.loops.dsl.arch.Condition;
import org.loops.dsl.arch.Register;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;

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

  /** Changes the operand itself, or else the registers in its address. */
  static Operand map(Operand operand, UnaryOperator<Operand> change) {
    return operand instanceof Memory memory ? memory.mapRegisters(change) : change.apply(operand);
  }

  /** The bank of a value or a register. No other operand has one. */
  static Optional<Bank> bankOf(Operand operand) {
    if (operand instanceof Physical physical) {
      return Optional.of(physical.register().bank());
    }
    return operand instanceof Value value ? Optional.of(value.bank()) : Optional.empty();
  }

  /** The registers among the operands, without those in addresses. */
  static List<Register> registers(List<Operand> operands) {
    List<Register> registers = new ArrayList<>(2);
    for (Operand operand : operands) {
      if (operand instanceof Physical physical) {
        registers.add(physical.register());
      }
    }
    return registers;
  }

  /** A register. Its width is that of the port. */
  record Physical(Register register) implements Operand {}

  /** A constant, sign-extended from the width of the port. */
  record Immediate(long value) implements Operand {}

  /**
   * {@code symbol + base + index * scale + displacement}. A symbol is relative to the instruction
   * and stands without registers. The function's stack variables start at the stack pointer.
   *
   * @param origin what the source reads or writes there. It takes no part in comparisons
   */
  record Memory(
      Optional<Operand> base,
      Optional<Operand> index,
      int scale,
      int displacement,
      Optional<String> symbol,
      Optional<Origin> origin)
      implements Operand {
    public Memory(
        Optional<Operand> base,
        Optional<Operand> index,
        int scale,
        int displacement,
        Optional<String> symbol) {
      this(base, index, scale, displacement, symbol, Optional.empty());
    }

    public static Memory at(Operand base, int displacement) {
      return new Memory(Optional.of(base), Optional.empty(), 1, displacement, Optional.empty());
    }

    public static Memory indexed(Optional<Operand> base, Operand index, int scale, int offset) {
      return new Memory(base, Optional.of(index), scale, offset, Optional.empty());
    }

    public Memory mapRegisters(UnaryOperator<Operand> change) {
      return new Memory(base.map(change), index.map(change), scale, displacement, symbol, origin);
    }

    public Memory withOrigin(Optional<Origin> other) {
      return new Memory(base, index, scale, displacement, symbol, other);
    }

    @Override
    public boolean equals(Object object) {
      return object instanceof Memory other
          && displacement == other.displacement
          && scale == other.scale
          && base.equals(other.base)
          && index.equals(other.index)
          && symbol.equals(other.symbol);
    }

    @Override
    public int hashCode() {
      return Objects.hash(base, index, scale, displacement, symbol);
    }
  }

  /** A place of the source, in its statement. A load may end up in another one's instruction. */
  record Origin(Place place, Site statement) {}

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
