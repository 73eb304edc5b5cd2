package org.loops.dsl.machine;

import java.util.List;
import java.util.Optional;
import org.loops.dsl.arch.Bank;
import org.loops.dsl.ir.Variable;

/**
 * A virtual register, compared by identity. It may be written more than once. Its register holds
 * junk above its {@code bits}.
 */
public final class Value implements Operand {
  private final int id;
  private final Bank bank;
  private final int bits;
  private final Optional<Variable> variable;

  /** The values of a function are numbered from 0. A scratch value has no variable. */
  public Value(int id, Bank bank, int bits, Optional<Variable> variable) {
    this.id = id;
    this.bank = bank;
    this.bits = bits;
    this.variable = variable;
  }

  public static List<Bank> banks(List<Operand> values) {
    return values.stream().map(value -> ((Value) value).bank).toList();
  }

  public int id() {
    return id;
  }

  public Bank bank() {
    return bank;
  }

  public int bits() {
    return bits;
  }

  public Optional<Variable> variable() {
    return variable;
  }

  /** Whether both hold what the source calls one variable. */
  public boolean isLifeOfSameAs(Operand other) {
    return other instanceof Value value
        && variable.isPresent()
        && value.variable.filter(variable.get()::isLifeOfSameAs).isPresent();
  }

  @Override
  public String toString() {
    return variable.map(Variable::name).orElse("") + "%" + id;
  }
}
