package org.loops.dsl.term;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.graph.Traverser;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * A word of some width: a constant, a variable, or an {@link Op} on other terms. It is simplified
 * as it is built, and its pool keeps one copy of it, so comparing two terms takes no walk.
 *
 * <p>{@code Term.constant(200, 8).add(100)} is the constant 44. For a variable {@code x}, {@code
 * x.resize(64, false).extract(0, x.bits())} is {@code x} itself.
 */
public final class Term {
  public static final Term FALSE = constant(0, 1);
  public static final Term TRUE = constant(1, 1);

  private final Op op;
  private final int bits;
  private final List<Term> operands;
  private final int hash;

  /** A constant's value, a variable's name, the low end of an extract, or a function. */
  private final Object detail;

  // A constant has none of these. The pool fills them in.
  TermPool pool;
  int id;
  WordRange range;
  KnownBits known;

  Term(Op op, int bits, Object detail, List<Term> operands) {
    this.op = op;
    this.bits = bits;
    this.detail = detail;
    this.operands = operands;
    int mixed =
        31 * (31 * op.name().hashCode() + bits)
            + (op == Op.FUNCTION ? function().name() : detail).hashCode();
    for (int index = 0; index < operands.size(); index++) {
      Term operand = operands.get(index);
      mixed = 0x9e3779b1 * mixed + (operand.isConstant() ? operand.hash : operand.id);
    }
    this.hash = mixed;
  }

  /** The low bits of a number in two's complement. */
  public static Term constant(BigInteger value, int bits) {
    return new Term(Op.CONSTANT, bits, TwosComplement.unsigned(value, bits), List.of());
  }

  public static Term constant(long value, int bits) {
    return constant(BigInteger.valueOf(value), bits);
  }

  public static Term truth(boolean value) {
    return value ? TRUE : FALSE;
  }

  static Term of(Op op, int bits, Object detail, List<Term> operands) {
    Term term = new Term(op, bits, detail, operands);
    for (Term operand : operands) {
      if (!operand.isConstant()) {
        return operand.pool.simplified(term);
      }
    }
    return constant(Evaluation.of(term), bits);
  }

  /** The parts side by side, the lowest first. */
  public static Term concat(List<Term> parts) {
    int bits = 0;
    for (Term part : parts) {
      bits += part.bits;
    }
    return parts.size() == 1 ? parts.get(0) : of(Op.CONCAT, bits, "", List.copyOf(parts));
  }

  /** A vector of so many lanes. */
  public static Term ofLanes(int count, IntFunction<Term> lane) {
    List<Term> lanes = new ArrayList<>();
    for (int index = 0; index < count; index++) {
      lanes.add(lane.apply(index));
    }
    return concat(lanes);
  }

  public Op op() {
    return op;
  }

  public int bits() {
    return bits;
  }

  public List<Term> operands() {
    return operands;
  }

  public Term operand(int index) {
    return operands.get(index);
  }

  /** Its place in its pool, after all its operands. That of a constant is 0. */
  public int id() {
    return id;
  }

  public boolean isConstant() {
    return op == Op.CONSTANT;
  }

  /** Whether it is the constant with the low bits of that number. */
  public boolean is(long number) {
    return isConstant()
        && value().equals(TwosComplement.unsigned(BigInteger.valueOf(number), bits));
  }

  /** The bits of a constant, read as unsigned. */
  public BigInteger value() {
    return (BigInteger) detail;
  }

  public BigInteger value(boolean signed) {
    return signed ? TwosComplement.signed(value(), bits) : value();
  }

  /** Where an extract starts. */
  public int low() {
    return (Integer) detail;
  }

  public NamedFunction function() {
    return (NamedFunction) detail;
  }

  public WordRange range() {
    return isConstant() ? new WordRange(value(), value()) : range;
  }

  /** The numbers that it may stand for. */
  public WordRange range(boolean signed) {
    return range().read(bits, signed);
  }

  public KnownBits known() {
    return isConstant() ? new KnownBits(value().xor(TwosComplement.mask(bits)), value()) : known;
  }

  /** An operation on two operands. */
  public Term apply(Op operation, Term right) {
    checkArgument(operation.isShift() || right.bits == bits, "%s on unequal widths", operation);
    return of(operation, operation.isComparison() ? 1 : bits, "", List.of(this, right));
  }

  /** An operation on one operand, which keeps its width. */
  public Term apply(Op operation) {
    return of(operation, bits, "", List.of(this));
  }

  public Term not() {
    return apply(Op.NOT);
  }

  public Term negate() {
    return constant(0, bits).subtract(this);
  }

  public Term and(Term right) {
    return apply(Op.AND, right);
  }

  public Term and(long right) {
    return and(constant(right, bits));
  }

  public Term or(Term right) {
    return apply(Op.OR, right);
  }

  public Term xor(Term right) {
    return apply(Op.XOR, right);
  }

  public Term add(Term right) {
    return apply(Op.ADD, right);
  }

  public Term add(long right) {
    return add(constant(right, bits));
  }

  public Term subtract(Term right) {
    return apply(Op.SUBTRACT, right);
  }

  /**
   * The carry, then the result, of adding or subtracting a word and a carry. Either step may wrap,
   * but not both.
   */
  public List<Term> withCarry(Op operation, Term right, Term carry) {
    Term first = apply(operation, right);
    Term wide = carry.resize(bits, false);
    Term second = first.apply(operation, wide);
    Term wraps =
        operation == Op.ADD
            ? first.lessThan(this, false).or(second.lessThan(first, false))
            : lessThan(right, false).or(first.lessThan(wide, false));
    return List.of(wraps, second);
  }

  public Term multiply(Term right) {
    return apply(Op.MULTIPLY, right);
  }

  /** The whole product, at twice the width. */
  public Term wideMultiply(Term right, boolean signed) {
    return resize(2 * bits, signed).multiply(right.resize(2 * bits, signed));
  }

  public Term divide(Term right, boolean signed) {
    return apply(signed ? Op.SIGNED_DIVIDE : Op.DIVIDE, right);
  }

  public Term remainder(Term right, boolean signed) {
    return apply(signed ? Op.SIGNED_REMAINDER : Op.REMAINDER, right);
  }

  public Term shiftLeft(Term count) {
    return apply(Op.SHIFT_LEFT, count);
  }

  public Term shiftRight(Term count, boolean signed) {
    return apply(signed ? Op.SIGNED_SHIFT_RIGHT : Op.SHIFT_RIGHT, count);
  }

  public Term equalTo(Term right) {
    return apply(Op.EQUAL, right);
  }

  public Term equalTo(long right) {
    return equalTo(constant(right, bits));
  }

  public Term lessThan(Term right, boolean signed) {
    return apply(signed ? Op.SIGNED_LESS : Op.LESS, right);
  }

  public Term min(Term other, boolean signed) {
    return lessThan(other, signed).select(this, other);
  }

  public Term max(Term other, boolean signed) {
    return lessThan(other, signed).select(other, this);
  }

  /** A choice by this condition. */
  public Term select(Term then, Term otherwise) {
    checkArgument(bits == 1 && then.bits == otherwise.bits, "a choice of wrong widths");
    if (isConstant()) {
      return value().testBit(0) ? then : otherwise;
    }
    return of(Op.SELECT, then.bits, "", List.of(this, then, otherwise));
  }

  /** The condition that the top bit is set. */
  public Term isNegative() {
    return lessThan(constant(0, bits), true);
  }

  /** So many bits, from bit {@code low} on. */
  public Term extract(int low, int width) {
    checkArgument(low >= 0 && width > 0 && low + width <= bits, "an extract outside its word");
    return width == bits ? this : of(Op.EXTRACT, width, low, List.of(this));
  }

  public Term bit(int index) {
    return extract(index, 1);
  }

  public Term lane(int width, int index) {
    return extract(width * index, width);
  }

  /** The lane at an unsigned index of any width, or 0 past the last one. */
  public Term lane(int width, Term index) {
    int wide = index.bits + Integer.SIZE;
    Term low = index.resize(wide, false).multiply(constant(width, wide));
    return low.isConstant() && low.value().compareTo(BigInteger.valueOf(bits - width)) <= 0
        ? extract(low.value().intValue(), width)
        : shiftRight(low, false).extract(0, width);
  }

  /** Truncates, or extends. */
  public Term resize(int width, boolean signed) {
    return width <= bits
        ? extract(0, width)
        : of(signed ? Op.SIGN_EXTEND : Op.ZERO_EXTEND, width, "", List.of(this));
  }

  /** Whether it does the same as the other term, to as many operands. */
  public boolean hasOperationOf(Term other) {
    return op == other.op
        && bits == other.bits
        && detail.equals(other.detail)
        && operands.size() == other.operands.size();
  }

  /** The same operation on other operands of the same widths. */
  public Term with(List<Term> others) {
    if (op == Op.SELECT) {
      return others.get(0).select(others.get(1), others.get(2));
    }
    return others.equals(operands) ? this : of(op, bits, detail, List.copyOf(others));
  }

  /** Each part of these terms once, after its operands. */
  public static Iterable<Term> parts(Iterable<Term> terms) {
    return Traverser.<Term>forGraph(Term::operands).depthFirstPostOrder(terms);
  }

  public List<Term> variables() {
    List<Term> variables = new ArrayList<>();
    parts(List.of(this)).forEach(variables::add);
    variables.removeIf(part -> part.op != Op.VARIABLE);
    return variables;
  }

  /** This term with a value in the place of each variable. Constants make it a constant. */
  public Term substitute(UnaryOperator<Term> values) {
    Map<Term, Term> done = new HashMap<>();
    for (Term part : parts(List.of(this))) {
      done.put(
          part,
          part.op == Op.VARIABLE
              ? values.apply(part)
              : part.with(part.operands.stream().map(done::get).toList()));
    }
    return done.get(this);
  }

  /** A pool has one copy of each term, so only one that it has yet to look up is walked. */
  @Override
  public boolean equals(Object other) {
    return this == other
        || (other instanceof Term term
            && (id == 0 || term.id == 0)
            && hash == term.hash
            && op == term.op
            && bits == term.bits
            && detail.equals(term.detail)
            && operands.equals(term.operands));
  }

  @Override
  public int hashCode() {
    return op == Op.VARIABLE ? id : hash;
  }

  @Override
  public String toString() {
    String name =
        switch (op) {
          case CONSTANT, VARIABLE -> detail.toString();
          case FUNCTION -> function().name();
          case EXTRACT -> "bits " + low() + ".." + (low() + bits - 1);
          default -> op.name().toLowerCase(Locale.ROOT) + "_" + bits;
        };
    return operands.isEmpty()
        ? name
        : operands.stream().map(Term::toString).collect(Collectors.joining(", ", name + "(", ")"));
  }
}
