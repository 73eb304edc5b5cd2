package org.loops.dsl.term;

import static java.math.BigInteger.ZERO;
import static org.loops.dsl.term.TwosComplement.mask;

import java.math.BigInteger;

/** The bits of a word that are sure to be 0, and those that are sure to be 1. */
public record KnownBits(BigInteger zeros, BigInteger ones) {
  private static final KnownBits NONE = new KnownBits(ZERO, ZERO);

  /** Those of a term, from its own range and the known bits of its operands. */
  static KnownBits of(Term term) {
    KnownBits known = term.operands().isEmpty() ? NONE : ofOperation(term);
    BigInteger all = mask(term.bits());
    BigInteger high = all.andNot(mask(term.range(false).max().bitLength()));
    known = new KnownBits(known.zeros.and(all).or(high), known.ones.and(all));
    return known.equals(NONE) ? NONE : known;
  }

  private static KnownBits ofOperation(Term term) {
    Term left = term.operand(0);
    Term right = term.operand(term.operands().size() - 1);
    KnownBits x = left.known();
    KnownBits y = right.known();
    if (term.op().isShift() && !right.isConstant()) {
      return NONE;
    }
    return switch (term.op()) {
      case NOT -> new KnownBits(/* zeros= */ x.ones, /* ones= */ x.zeros);
      case AND -> new KnownBits(x.zeros.or(y.zeros), x.ones.and(y.ones));
      case OR -> new KnownBits(x.zeros.and(y.zeros), x.ones.or(y.ones));
      case XOR ->
          new KnownBits(
              x.zeros.and(y.zeros).or(x.ones.and(y.ones)),
              x.zeros.and(y.ones).or(x.ones.and(y.zeros)));
      case ADD, SUBTRACT -> lowZeros(Math.min(x.trailingZeros(), y.trailingZeros()));
      case MULTIPLY -> lowZeros(x.trailingZeros() + y.trailingZeros());
      case SHIFT_LEFT -> {
        int count = Evaluation.count(right, term.bits());
        yield lowZeros(count).below(count, x);
      }
      case SHIFT_RIGHT, SIGNED_SHIFT_RIGHT -> x.from(Evaluation.count(right, term.bits()));
      case SELECT -> {
        KnownBits then = term.operand(1).known();
        yield new KnownBits(then.zeros.and(y.zeros), then.ones.and(y.ones));
      }
      case EXTRACT -> x.from(term.low());
      case CONCAT -> {
        KnownBits all = NONE;
        for (int index = term.operands().size() - 1; index >= 0; index--) {
          all = term.operand(index).known().below(term.operand(index).bits(), all);
        }
        yield all;
      }
      case ZERO_EXTEND, SIGN_EXTEND -> x;
      default -> NONE;
    };
  }

  /** The exponent of a power of two that divides the word. */
  public int trailingZeros() {
    return zeros.not().getLowestSetBit();
  }

  private static KnownBits lowZeros(int count) {
    return new KnownBits(mask(count), ZERO);
  }

  private KnownBits from(int low) {
    return new KnownBits(zeros.shiftRight(low), ones.shiftRight(low));
  }

  private KnownBits below(int bits, KnownBits high) {
    return new KnownBits(zeros.or(high.zeros.shiftLeft(bits)), ones.or(high.ones.shiftLeft(bits)));
  }
}
