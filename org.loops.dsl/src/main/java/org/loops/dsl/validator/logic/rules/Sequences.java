package org.loops.dsl.validator.logic.rules;

import java.math.BigInteger;
import java.util.Collections;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.loops.dsl.term.Op;
import org.loops.dsl.term.Term;
import org.loops.dsl.term.TermPool;
import org.loops.dsl.term.TwosComplement;

/**
 * The rules that turn several instructions back into the one operator that they stand for, on a
 * processor that has no narrow registers, and may lack conditional moves and rotations. Trusted.
 */
public enum Sequences implements TermPool.Rule {
  /** A condition that was made a word and negated is a mask. */
  MASK,
  /** A masked word is a choice between that word and 0. */
  MASKED,
  /** {@code (c ? x : 0) ^ y} is {@code c ? x ^ y : y}. */
  BLENDED,
  /** {@code (x ^ y) == 0} is {@code x == y}. */
  NO_DIFFERENCE,
  /** A word with a bit that is always set is not 0, so a quotient by it needs no mending. */
  NEVER_ZERO,
  /** A word that is shifted up and then down has lost its top. */
  TOP_SHIFTED_OUT,
  /** So has one that is shifted down and then masked, if what is left ends with a byte. */
  TOP_MASKED_OUT,
  /** The low bits of an extended word that is shifted down are the shifted word. */
  NARROW_SHIFT,
  /** A shift whose count is cut, and that is mended for a large count, is a shift by any count. */
  ANY_COUNT,
  /** Two shifts whose counts add up to the width are a rotation. */
  TWO_SHIFTS,
  /** A rotation goes left, and has only the bits of its count that matter. */
  ROTATION_COUNT,
  /** A word beside a copy that is shifted past it is that word twice. */
  DOUBLED,
  /** The low part of a repeated word that is rotated is the rotated word. */
  NARROW_ROTATION,
  /** An exact sum or product that is extended to 32 bits extends its operands instead. */
  EXTENDED_SUM,
  /** An unsigned quotient of extended words is the extended quotient. */
  EXTENDED_QUOTIENT,
  /** {@code x - x / y * y} is {@code x % y}. */
  REMAINDER;

  @Override
  public Optional<Term> apply(Term term) {
    Op op = term.op();
    Term left = term.operand(0);
    Term right = term.operand(term.operands().size() - 1);
    boolean isLowPart = op == Op.EXTRACT && term.low() == 0;
    return switch (this) {
      case MASK ->
          op == Op.SUBTRACT && left.is(0) && isCondition(right, Op.ZERO_EXTEND)
              ? Optional.of(right.operand(0).resize(term.bits(), true))
              : Optional.empty();
      case MASKED -> eitherWay(term, Op.AND, Sequences::masked);
      case BLENDED -> eitherWay(term, Op.XOR, Sequences::blended);
      case NO_DIFFERENCE ->
          op == Op.EQUAL && left.op() == Op.XOR && right.is(0)
              ? Optional.of(left.operand(0).equalTo(left.operand(1)))
              : Optional.empty();
      case NEVER_ZERO ->
          op == Op.EQUAL && right.is(0) && left.known().ones().signum() != 0
              ? Optional.of(Term.FALSE)
              : Optional.empty();
      case TOP_SHIFTED_OUT ->
          isShiftDown(term)
                  && left.op() == Op.SHIFT_LEFT
                  && right.isConstant()
                  && left.operand(1).isConstant()
              ? upAndDown(left.operand(0), count(left), count(term), op.isSigned())
              : Optional.empty();
      case TOP_MASKED_OUT ->
          op == Op.AND
                  && right.isConstant()
                  && left.op() == Op.SHIFT_RIGHT
                  && left.operand(1).isConstant()
              ? downAndMasked(left, right.value())
              : Optional.empty();
      case NARROW_SHIFT ->
          isLowPart
                  && isShiftDown(left)
                  && left.operand(0)
                      .range(left.op().isSigned())
                      .fits(term.bits(), left.op().isSigned())
              ? Optional.of(
                  left.operand(0).extract(0, term.bits()).apply(left.op(), left.operand(1)))
              : Optional.empty();
      case ANY_COUNT ->
          op == Op.SELECT && right.is(0) && left.op() == Op.LESS
              ? orZero(left, term.operand(1))
              : op == Op.SIGNED_SHIFT_RIGHT && right.op() == Op.AND
                  ? orSign(left, right)
                  : Optional.empty();
      case TWO_SHIFTS -> eitherWay(term, Op.OR, Sequences::rotation);
      case ROTATION_COUNT ->
          (op == Op.ROTATE_LEFT || op == Op.ROTATE_RIGHT)
                  && !right.isConstant()
                  && countBits(left) > 0
                  && (op == Op.ROTATE_RIGHT || right.bits() > countBits(left))
              ? Optional.of(right.resize(countBits(left), false))
                  .map(
                      count ->
                          left.apply(Op.ROTATE_LEFT, op == Op.ROTATE_LEFT ? count : count.negate()))
              : Optional.empty();
      case DOUBLED -> eitherWay(term, Op.OR, Sequences::doubled);
      case NARROW_ROTATION ->
          isLowPart && left.op() == Op.ROTATE_LEFT && repeats(left.operand(0), term.bits())
              ? Optional.of(left.operand(0).operand(0).apply(Op.ROTATE_LEFT, left.operand(1)))
              : Optional.empty();
      case EXTENDED_SUM ->
          (op == Op.ZERO_EXTEND || op == Op.SIGN_EXTEND) && term.bits() == Integer.SIZE
              ? Normalisation.widened(left, term.bits(), op.isSigned())
              : Optional.empty();
      case EXTENDED_QUOTIENT ->
          op.isSigned()
              ? Optional.empty()
              : Normalisation.quotient(term, Byte.SIZE)
                  .map(narrow -> narrow.resize(term.bits(), false));
      case REMAINDER ->
          op == Op.SUBTRACT && right.op() == Op.MULTIPLY
              ? eitherWay(
                  right, Op.MULTIPLY, (quotient, divisor) -> remainder(left, quotient, divisor))
              : Optional.empty();
    };
  }

  private static Optional<Term> eitherWay(
      Term term, Op op, BiFunction<Term, Term, Optional<Term>> rule) {
    return term.op() == op
        ? rule.apply(term.operand(0), term.operand(1))
            .or(() -> rule.apply(term.operand(1), term.operand(0)))
        : Optional.empty();
  }

  private static boolean isCondition(Term word, Op extension) {
    return word.op() == extension && word.operand(0).bits() == 1;
  }

  private static boolean isShiftDown(Term word) {
    return word.op() == Op.SHIFT_RIGHT || word.op() == Op.SIGNED_SHIFT_RIGHT;
  }

  /** Of a shift by a constant. It is at most the width. */
  private static int count(Term shift) {
    return shift.operand(1).value().min(BigInteger.valueOf(shift.bits())).intValue();
  }

  /** How many bits count the places of a word, or 0 unless its width is a power of two. */
  private static int countBits(Term word) {
    return Integer.bitCount(word.bits()) == 1 ? Integer.numberOfTrailingZeros(word.bits()) : 0;
  }

  private static Optional<Term> masked(Term mask, Term word) {
    return isCondition(mask, Op.SIGN_EXTEND) && !isCondition(word, Op.SIGN_EXTEND)
        ? Optional.of(mask.operand(0).select(word, Term.constant(0, word.bits())))
        : Optional.empty();
  }

  private static Optional<Term> blended(Term change, Term word) {
    return change.op() == Op.SELECT && (change.operand(1).is(0) || change.operand(2).is(0))
        ? Optional.of(
            change.operand(0).select(change.operand(1).xor(word), change.operand(2).xor(word)))
        : Optional.empty();
  }

  private static Optional<Term> upAndDown(Term word, int up, int down, boolean signed) {
    int kept = word.bits() - up;
    if (up == down && !signed) {
      return Optional.of(word.and(Term.constant(TwosComplement.mask(kept), word.bits())));
    }
    return kept > 0 && down >= up && (down == up || kept % Byte.SIZE == 0)
        ? Optional.of(shiftedDown(word, kept, down - up, signed))
        : Optional.empty();
  }

  private static Optional<Term> downAndMasked(Term shift, BigInteger mask) {
    int kept = count(shift) + mask.bitLength();
    return mask.bitCount() == mask.bitLength()
            && kept % Byte.SIZE == 0
            && kept > 0
            && 2 * kept <= shift.bits()
        ? Optional.of(shiftedDown(shift.operand(0), kept, count(shift), false))
        : Optional.empty();
  }

  private static Term shiftedDown(Term word, int kept, int count, boolean signed) {
    return word.extract(0, kept)
        .shiftRight(Term.constant(count, Short.SIZE), signed)
        .resize(word.bits(), signed);
  }

  /** {@code count < 32 ? x << (count & 31) : 0}. */
  private static Optional<Term> orZero(Term isSmall, Term shift) {
    Term count = isSmall.operand(0);
    return (shift.op() == Op.SHIFT_LEFT || shift.op() == Op.SHIFT_RIGHT)
            && isSmall.equals(isSmall(count, shift))
            && shift.equals(shift.operand(0).apply(shift.op(), count.and(shift.bits() - 1L)))
        ? Optional.of(shift.operand(0).apply(shift.op(), count))
        : Optional.empty();
  }

  /** {@code x >>s ((count | (count < 32) - 1) & 31)}. */
  private static Optional<Term> orSign(Term word, Term cut) {
    return eitherWay(
        cut.operand(0),
        Op.OR,
        (count, ones) ->
            cut.operand(1).is(word.bits() - 1L)
                    && ones.equals(isSmall(count, word).resize(count.bits(), false).add(-1))
                    && hasPlacesOf(count, word)
                ? Optional.of(word.shiftRight(count, true))
                : Optional.empty());
  }

  private static boolean hasPlacesOf(Term count, Term word) {
    return countBits(word) > 0 && count.bits() > countBits(word);
  }

  /** It is false where the word has no such counts. */
  private static Term isSmall(Term count, Term word) {
    return hasPlacesOf(count, word)
        ? count.lessThan(Term.constant(word.bits(), count.bits()), false)
        : Term.FALSE;
  }

  private static Optional<Term> rotation(Term up, Term down) {
    int bits = countBits(up);
    if (bits == 0
        || up.op() != Op.SHIFT_LEFT
        || down.op() != Op.SHIFT_RIGHT
        || !up.operand(0).equals(down.operand(0))) {
      return Optional.empty();
    }
    Term forth = up.operand(1);
    Term back = down.operand(1);
    return Stream.of(forth, back).allMatch(count -> count.range(false).fits(bits, false))
            && forth.resize(bits, false).add(back.resize(bits, false)).is(0)
        ? Optional.of(up.operand(0).apply(Op.ROTATE_LEFT, forth))
        : Optional.empty();
  }

  private static Optional<Term> doubled(Term word, Term shift) {
    if (shift.op() != Op.SHIFT_LEFT
        || !shift.operand(0).equals(word)
        || !shift.operand(1).isConstant()) {
      return Optional.empty();
    }
    int bits = count(shift);
    return bits > 0 && 2 * bits <= word.bits() && word.range(false).fits(bits, false)
        ? Optional.of(
            Term.concat(Collections.nCopies(2, word.extract(0, bits))).resize(word.bits(), false))
        : Optional.empty();
  }

  private static boolean repeats(Term word, int bits) {
    return word.op() == Op.CONCAT
        && word.operand(0).bits() == bits
        && word.operands().stream().allMatch(word.operand(0)::equals);
  }

  private static Optional<Term> remainder(Term dividend, Term quotient, Term divisor) {
    Op op = (quotient.op() == Op.ZERO_EXTEND ? quotient.operand(0) : quotient).op();
    return (op == Op.DIVIDE || op == Op.SIGNED_DIVIDE)
            && quotient.equals(dividend.divide(divisor, op.isSigned()))
        ? Optional.of(dividend.remainder(divisor, op.isSigned()))
        : Optional.empty();
  }
}
