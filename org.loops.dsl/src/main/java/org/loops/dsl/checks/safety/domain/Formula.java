package org.loops.dsl.checks.safety.domain;

import java.util.function.Consumer;

/**
 * A bool, as the condition under which it is true. Words are compared only when a branch asks,
 * since most flags are never read.
 */
public sealed interface Formula extends AbstractValue {
  static Formula of(boolean value) {
    return value ? Known.TRUE : Known.FALSE;
  }

  static Formula isNonNegative(LinearForm form) {
    return form.isConstant() ? of(form.constant().signum() >= 0) : new NonNegative(form);
  }

  default Formula not() {
    if (this instanceof Known known) {
      return of(!known.value());
    }
    return this instanceof Not negation ? negation.operand() : new Not(this);
  }

  default Formula and(Formula other) {
    if (this instanceof Known known) {
      return known.value() ? other : this;
    }
    return other instanceof Known ? other.and(this) : new And(this, other);
  }

  default Formula or(Formula other) {
    return not().and(other.not()).not();
  }

  /** Exclusive or. {@code (a ^ b) ^ b} is a, which makes "less" of the overflow and sign flags. */
  default Formula differs(Formula other) {
    if (this instanceof Differs inner && inner.right().equals(other)) {
      return inner.left();
    }
    return other instanceof Differs inner && inner.right().equals(this)
        ? inner.left()
        : new Differs(this, other);
  }

  /** The number of its comparisons, which bounds the cost of a branch on it. */
  default int size() {
    if (this instanceof And both) {
      return both.left().size() + both.right().size();
    }
    if (this instanceof Differs sides) {
      return 2 * (sides.left().size() + sides.right().size());
    }
    return this instanceof Not negation ? negation.operand().size() : 1;
  }

  /** The same on every run. */
  record Known(boolean value) implements Formula {
    public static final Formula TRUE = new Known(true);
    public static final Formula FALSE = new Known(false);

    @Override
    public void forEachUnknown(Consumer<Unknown> action) {}
  }

  /** An integer is at least 0. */
  record NonNegative(LinearForm form) implements Formula {
    @Override
    public void forEachUnknown(Consumer<Unknown> action) {
      form.forEachUnknown(action);
    }
  }

  /** The operand is false. */
  record Not(Formula operand) implements Formula {
    @Override
    public void forEachUnknown(Consumer<Unknown> action) {
      operand.forEachUnknown(action);
    }
  }

  /** A formula on two words, or on two formulas. */
  sealed interface Binary extends Formula {
    AbstractValue left();

    AbstractValue right();

    @Override
    default void forEachUnknown(Consumer<Unknown> action) {
      left().forEachUnknown(action);
      right().forEachUnknown(action);
    }
  }

  /** One word is less than another. */
  record Less(LinearForm left, LinearForm right, int bits, boolean signed) implements Binary {}

  /** Two words have the same bits. */
  record Same(LinearForm left, LinearForm right, int bits) implements Binary {}

  /** Both are true. */
  record And(Formula left, Formula right) implements Binary {}

  /** Exactly one is true. */
  record Differs(Formula left, Formula right) implements Binary {}
}
