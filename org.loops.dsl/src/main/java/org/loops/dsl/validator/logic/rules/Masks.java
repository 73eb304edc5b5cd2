package org.loops.dsl.validator.logic.rules;

import com.google.common.collect.Iterables;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import org.loops.dsl.term.Op;
import org.loops.dsl.term.Term;
import org.loops.dsl.term.TermPool;

/**
 * The rules that turn what vector code does back into what a plain loop does. Most are about masks,
 * which are conditions spread over a lane or gathered into a word. Trusted.
 */
public enum Masks implements TermPool.Rule {
  /** Bits above an extended word are copies of its sign. */
  COPIES_OF_SIGN,
  /** A bitwise operation on two masks is the mask of that operation on their conditions. */
  JOINED,
  /** A mask is negative if its condition holds. */
  SIGN,
  /** Gathered conditions equal a constant if each equals its bit. */
  GATHERED,
  /** Neighbouring choices by one condition are one choice. */
  BLEND,
  /** The low bits of a word, however they are written, join the bits above them. */
  REJOINED,
  /** Bits of a shifted word are bits of the word. */
  SHIFTED_BITS,
  /** A shift of joined parts leaves the upper ones, as when a field is taken from some bytes. */
  SHIFTED_PARTS,
  /** A rotation by whole parts puts them in another order. */
  ROTATED_PARTS,
  /** A word that is shifted up and down by half its width is its low half, extended. */
  UP_AND_DOWN,
  /** Words whose signs are flipped compare as the words do when they are read the other way. */
  FLIPPED_SIGNS,
  /** Such a word, extended with zeros, is the signed word plus half of its range. */
  FLIPPED_EXTENSION,
  /** A constant is applied to each of the joined parts by itself. */
  CONSTANT_BY_PARTS,
  /** A word below copies of its sign is that word, extended. */
  SIGN_ABOVE,
  /** A byte that gathers masks is 0 if each of them is. */
  NONE_SET,
  /** A condition that was made a word, plus a constant, compares as one of two constants. */
  OFFSET_CONDITION,
  /** A factor with zeros at the bottom shifts a product, as where bytes are multiplied in pairs. */
  UPPER_PRODUCT,
  /** Nothing is borrowed from above low bits that cancel, as in a Montgomery reduction. */
  UPPER_DIFFERENCE,
  /** A word that is clamped to the greatest value that it can have is that word. */
  NEEDLESS_CLAMP,
  /** What is never negative is extended and compared without a sign. */
  NO_SIGN;

  @Override
  public Optional<Term> apply(Term term) {
    Op op = term.op();
    Term left = term.operand(0);
    Term right = term.operand(term.operands().size() - 1);
    return switch (this) {
      case COPIES_OF_SIGN ->
          op == Op.EXTRACT && left.op() == Op.SIGN_EXTEND && term.low() >= left.operand(0).bits()
              ? Optional.of(sign(left.operand(0)).resize(term.bits(), true))
              : Optional.empty();
      case JOINED ->
          (op.isBitwise() || op == Op.NOT) && isMask(left) && isMask(right)
              ? Optional.of(joined(op, left.operand(0), right.operand(0)).resize(term.bits(), true))
              : Optional.empty();
      case SIGN ->
          op == Op.SIGNED_LESS && left.bits() == 1 && right.is(0)
              ? Optional.of(left)
              : Optional.empty();
      case GATHERED ->
          op == Op.EQUAL && left.op() == Op.CONCAT && right.isConstant()
              ? gathered(left.operands(), right)
              : Optional.empty();
      case BLEND -> op == Op.CONCAT ? blended(term.operands()) : Optional.empty();
      case REJOINED -> op == Op.CONCAT ? rejoined(term.operands()) : Optional.empty();
      case SHIFTED_BITS ->
          op == Op.EXTRACT && isWiring(left, term.low() + term.bits())
              ? shifted(left, term.low(), term.bits())
              : Optional.empty();
      case SHIFTED_PARTS ->
          op == Op.SHIFT_RIGHT && right.isConstant() && isJoined(left)
              ? shifted(term, 0, term.bits())
              : Optional.empty();
      case ROTATED_PARTS ->
          op == Op.ROTATE_LEFT && right.isConstant() && left.op() == Op.CONCAT
              ? rotated(left, right)
              : Optional.empty();
      case UP_AND_DOWN ->
          (op == Op.SHIFT_RIGHT || op == Op.SIGNED_SHIFT_RIGHT)
                  && left.op() == Op.SHIFT_LEFT
                  && right.equals(left.operand(1))
                  && right.isConstant()
                  && right.value().equals(BigInteger.valueOf(term.bits() / 2))
                  && term.bits() % 2 == 0
              ? Optional.of(
                  left.operand(0).extract(0, term.bits() / 2).resize(term.bits(), op.isSigned()))
              : Optional.empty();
      case FLIPPED_SIGNS ->
          op == Op.SIGNED_LESS
                  && hasFlippedTop(left)
                  && (hasFlippedTop(right) || right.isConstant())
              ? Optional.of(flipped(left).lessThan(flipped(right), false))
              : Optional.empty();
      case FLIPPED_EXTENSION ->
          op == Op.ZERO_EXTEND && left.bits() > 1 && isFlipped(left)
              ? Optional.of(
                  left.operand(0)
                      .resize(term.bits(), true)
                      .add(left.operand(1).resize(term.bits(), false)))
              : Optional.empty();
      case CONSTANT_BY_PARTS ->
          left.op() == Op.CONCAT
                  && right.isConstant()
                  && term.bits() <= Long.SIZE
                  && (op == Op.XOR || (op == Op.AND && left.operand(0).bits() == 1))
              ? Optional.of(byParts(op, left.operands(), right))
              : Optional.empty();
      case SIGN_ABOVE ->
          op == Op.CONCAT
                  && term.operands().size() == 2
                  && isMask(right)
                  && right.operand(0).equals(left.isNegative())
              ? Optional.of(left.resize(term.bits(), true))
              : Optional.empty();
      case NONE_SET ->
          op == Op.EQUAL && right.is(0) && left.op() == Op.OR && left.bits() == Byte.SIZE
              ? Optional.of(left.operand(0).equalTo(0).and(left.operand(1).equalTo(0)))
              : Optional.empty();
      case OFFSET_CONDITION ->
          op.isComparison()
                  && right.isConstant()
                  && left.op() == Op.ADD
                  && left.operand(1).isConstant()
                  && left.operand(0).op() == Op.ZERO_EXTEND
                  && left.operand(0).operand(0).bits() == 1
              ? Optional.of(
                  left.operand(0)
                      .operand(0)
                      .select(
                          left.operand(1).add(1).apply(op, right),
                          left.operand(1).apply(op, right)))
              : Optional.empty();
      case UPPER_PRODUCT ->
          op == Op.EXTRACT && left.op() == Op.MULTIPLY && term.low() > 0
              ? upper(left.operand(0), left.operand(1), term)
                  .or(() -> upper(left.operand(1), left.operand(0), term))
              : Optional.empty();
      case UPPER_DIFFERENCE ->
          op == Op.EXTRACT
                  && 2 * term.low() >= left.bits()
                  && (left.op() == Op.SUBTRACT || left.op() == Op.ADD)
              ? cancelled(left, left.operand(0), left.operand(1), term)
                  .or(
                      () ->
                          left.op() == Op.ADD
                              ? cancelled(left, left.operand(1), left.operand(0), term)
                              : Optional.empty())
              : Optional.empty();
      case NEEDLESS_CLAMP ->
          op == Op.SELECT
                  && left.op() == Op.LESS
                  && right.isConstant()
                  && isNeedlessClamp(left.operand(0), left.operand(1), term)
              ? Optional.of(term.operand(1))
              : Optional.empty();
      case NO_SIGN ->
          (op == Op.SIGN_EXTEND || op == Op.SIGNED_LESS) && isNatural(left) && isNatural(right)
              ? Optional.of(
                  op == Op.SIGN_EXTEND
                      ? left.resize(term.bits(), false)
                      : left.lessThan(right, false))
              : Optional.empty();
    };
  }

  private static Optional<Term> upper(Term shifted, Term other, Term extract) {
    int bits = extract.bits();
    return shifted.known().zeros().add(BigInteger.ONE).getLowestSetBit() >= extract.low()
        ? Optional.of(shifted.extract(extract.low(), bits).multiply(other.extract(0, bits)))
        : Optional.empty();
  }

  private static Optional<Term> cancelled(Term sum, Term word, Term multiple, Term extract) {
    int half = sum.bits() / 2;
    if (multiple.op() != Op.MULTIPLY
        || !multiple.operand(1).isConstant()
        || !sum.extract(0, half).is(0)) {
      return Optional.empty();
    }
    Term less =
        sum.op() == Op.ADD ? multiple.operand(0).multiply(multiple.operand(1).negate()) : multiple;
    int bits = sum.bits() - half;
    return Optional.of(
        word.extract(half, bits)
            .subtract(less.extract(half, bits))
            .extract(extract.low() - half, extract.bits()));
  }

  private static boolean isNeedlessClamp(Term word, Term most, Term choice) {
    return most.isConstant()
        && word.range(false).max().equals(most.value())
        && choice.operand(2).equals(most.resize(choice.bits(), false))
        && choice.operand(1).equals(word.resize(choice.bits(), false));
  }

  private static Optional<Term> rotated(Term word, Term count) {
    List<Term> parts = new ArrayList<>(word.operands());
    for (int moved = 0; moved < word.bits(); moved += parts.get(0).bits()) {
      if (count.value().equals(BigInteger.valueOf(moved))) {
        return Optional.of(Term.concat(parts));
      }
      Collections.rotate(parts, 1);
    }
    return Optional.empty();
  }

  private static boolean isJoined(Term word) {
    return (word.op() == Op.ZERO_EXTEND ? word.operand(0) : word).op() == Op.CONCAT;
  }

  private static boolean isNatural(Term word) {
    return word.range(true).min().signum() >= 0;
  }

  private static boolean hasFlippedTop(Term word) {
    return isFlipped(word.op() == Op.CONCAT ? Iterables.getLast(word.operands()) : word);
  }

  private static Term flipped(Term word) {
    return word.xor(Term.constant(BigInteger.ONE.shiftLeft(word.bits() - 1), word.bits()));
  }

  private static boolean isFlipped(Term word) {
    return word.op() == Op.XOR
        && word.operand(1)
            .equals(Term.constant(BigInteger.ONE.shiftLeft(word.bits() - 1), word.bits()));
  }

  private static Term byParts(Op op, List<Term> parts, Term constant) {
    List<Term> all = new ArrayList<>();
    int low = 0;
    for (Term part : parts) {
      all.add(part.apply(op, constant.extract(low, part.bits())));
      low += part.bits();
    }
    return Term.concat(all);
  }

  private static Optional<Term> blended(List<Term> parts) {
    for (int first = 0; first < parts.size() - 1; first++) {
      Term low = parts.get(first);
      Term high = parts.get(first + 1);
      if (low.op() == Op.SELECT
          && high.op() == Op.SELECT
          && low.operand(0).equals(high.operand(0))) {
        IntFunction<Term> both =
            side -> Term.concat(List.of(low.operand(side), high.operand(side)));
        List<Term> fewer = new ArrayList<>(parts);
        fewer.remove(first + 1);
        fewer.set(first, low.operand(0).select(both.apply(1), both.apply(2)));
        return Optional.of(Term.concat(fewer));
      }
    }
    return Optional.empty();
  }

  private static Optional<Term> rejoined(List<Term> parts) {
    for (int first = 0; first < parts.size() - 1; first++) {
      Term low = parts.get(first);
      Term high = parts.get(first + 1);
      if (high.op() == Op.EXTRACT
          && high.low() == low.bits()
          && high.operand(0).op() == low.op()
          && high.operand(0).extract(0, low.bits()).equals(low)) {
        List<Term> fewer = new ArrayList<>(parts);
        fewer.remove(first + 1);
        fewer.set(first, high.operand(0).extract(0, low.bits() + high.bits()));
        return Optional.of(Term.concat(fewer));
      }
    }
    return Optional.empty();
  }

  /** An extract would go on through a bitwise operation, and so copy a whole hash function. */
  private static boolean isWiring(Term shift, int end) {
    return shift.op().isShift()
        && shift.operand(1).isConstant()
        && (shift.bits() > Long.SIZE
            || !shift.operand(0).op().isBitwise()
            || (shift.op() == Op.SHIFT_RIGHT
                && 2 * end == shift.bits()
                && shift.operand(1).is(end)));
  }

  private static Optional<Term> shifted(Term shift, int low, int bits) {
    Term word = shift.operand(0);
    int count = shift.operand(1).value().min(BigInteger.valueOf(word.bits())).intValue();
    return switch (shift.op()) {
      case SHIFT_RIGHT, SIGNED_SHIFT_RIGHT ->
          low + count < word.bits()
              ? Optional.of(
                  word.extract(low + count, Math.min(bits, word.bits() - low - count))
                      .resize(bits, shift.op().isSigned()))
              : Optional.empty();
      case SHIFT_LEFT ->
          low >= count
              ? Optional.of(word.extract(low - count, bits))
              : Optional.of(low + bits - count)
                  .filter(kept -> low > 0 && kept > 0)
                  .map(
                      kept ->
                          Term.concat(
                              List.of(Term.constant(0, count - low), word.extract(0, kept))));
      default -> Optional.empty();
    };
  }

  private static Term sign(Term word) {
    return word.bit(word.bits() - 1);
  }

  private static boolean isMask(Term word) {
    return word.op() == Op.SIGN_EXTEND && word.operand(0).bits() == 1;
  }

  private static Term joined(Op op, Term left, Term right) {
    return op == Op.NOT ? left.not() : left.apply(op, right);
  }

  private static Optional<Term> gathered(List<Term> parts, Term constant) {
    if (!parts.stream().allMatch(part -> part.bits() == 1 || part.isConstant() || isMask(part))) {
      return Optional.empty();
    }
    Term all = Term.TRUE;
    int low = 0;
    for (Term part : parts) {
      all = all.and(part.equalTo(constant.extract(low, part.bits())));
      low += part.bits();
    }
    return Optional.of(all);
  }
}
