package org.loops.dsl.validator.logic.rules;

import java.util.List;
import java.util.stream.Stream;
import org.loops.dsl.term.Op;
import org.loops.dsl.term.Term;

/**
 * Writes operations that vector units lack by means of those that they have. A plain loop then has
 * the parts that its vector code has, and each is a small question. Trusted.
 */
public final class LaneOperations {
  private LaneOperations() {}

  /** An equal word, whose last operation is replaced if it is such a one. */
  public static Term spelledOut(Term word) {
    return switch (word.op()) {
      case MULTIPLY -> isWide(word) ? inHalves(word.operand(0), word.operand(1)) : word;
      case ROTATE_LEFT ->
          varies(word) || movesBits(word) ? rotated(word.operand(0), word.operand(1)) : word;
      case ROTATE_RIGHT ->
          varies(word)
              ? rotated(word.operand(0), word.operand(1).resize(Byte.SIZE, false).negate())
              : word;
      case SIGNED_SHIFT_RIGHT ->
          varies(word) ? withoutSign(word.operand(0), word.operand(1)) : word;
      case REMAINDER, SIGNED_REMAINDER ->
          hasPositiveDivisor(word)
              ? remainder(word.operand(0), word.operand(1), word.op().isSigned())
              : word;
      case SIGNED_DIVIDE ->
          hasPositiveDivisor(word) ? ofMagnitude(word.operand(0), word.operand(1)) : word;
      default -> word;
    };
  }

  /**
   * The same vector as rotations of its lanes, if it is a shuffle of another that amounts to those.
   * Taking the bytes of a lane apart would cut all that it was computed from into pieces.
   */
  public static Term asRotations(Term shuffle) {
    if (shuffle.op() != Op.CONCAT || shuffle.operand(0).op() != Op.EXTRACT) {
      return shuffle;
    }
    Term vector = shuffle.operand(0).operand(0);
    int right = shuffle.operand(0).low();
    int bits = right + shuffle.operand(0).bits();
    if (right == 0
        || vector.bits() != shuffle.bits()
        || !hasShifts(bits)
        || vector.bits() % bits != 0) {
      return shuffle;
    }
    int lanes = vector.bits() / bits;
    Term same =
        Term.ofLanes(
            lanes,
            at ->
                Term.concat(
                    List.of(
                        vector.extract(at * bits + right, bits - right),
                        vector.extract(at * bits, right))));
    return same.equals(shuffle)
        ? Term.ofLanes(
            lanes,
            at -> vector.lane(bits, at).apply(Op.ROTATE_RIGHT, Term.constant(right, Byte.SIZE)))
        : shuffle;
  }

  private static boolean movesBits(Term rotation) {
    return rotation.operand(1).isConstant()
        && rotation.operand(1).value().intValue() % Byte.SIZE != 0
        && (hasShifts(rotation.bits()) || rotation.bits() == Byte.SIZE);
  }

  private static boolean hasShifts(int lane) {
    return lane == Short.SIZE || lane == Integer.SIZE || lane == Long.SIZE;
  }

  private static boolean isWide(Term product) {
    return product.bits() == Long.SIZE
        && !(product.operand(1).isConstant() && fitsHalf(product.operand(1), true))
        && Stream.of(false, true)
            .noneMatch(
                signed -> product.operands().stream().allMatch(each -> fitsHalf(each, signed)));
  }

  private static boolean fitsHalf(Term word, boolean signed) {
    return word.range(signed).fits(Integer.SIZE, signed);
  }

  private static Term inHalves(Term one, Term other) {
    Term across = product(one, 1, other, 0).add(product(one, 0, other, 1));
    return product(one, 0, other, 0).add(across.shiftLeft(Term.constant(Integer.SIZE, Byte.SIZE)));
  }

  private static Term product(Term one, int half, Term other, int otherHalf) {
    return one.lane(Integer.SIZE, half).wideMultiply(other.lane(Integer.SIZE, otherHalf), false);
  }

  private static boolean hasPositiveDivisor(Term division) {
    return division.operand(1).isConstant() && division.operand(1).value(true).signum() > 0;
  }

  private static Term remainder(Term word, Term divisor, boolean signed) {
    return word.subtract(spelledOut(word.divide(divisor, signed)).multiply(divisor));
  }

  private static Term ofMagnitude(Term word, Term divisor) {
    Term sign = sign(word);
    return word.xor(sign).subtract(sign).divide(divisor, false).xor(sign).subtract(sign);
  }

  private static Term sign(Term word) {
    return word.shiftRight(Term.constant(word.bits() - 1L, Short.SIZE), true);
  }

  private static boolean varies(Term shift) {
    return !shift.operand(1).isConstant()
        && shift.bits() <= Long.SIZE
        && Integer.bitCount(shift.bits()) == 1;
  }

  private static Term rotated(Term word, Term count) {
    Term left = count.resize(Byte.SIZE, false).and(word.bits() - 1L);
    return word.shiftLeft(left).or(word.shiftRight(left.negate().add(word.bits()), false));
  }

  private static Term withoutSign(Term word, Term count) {
    Term sign = word.isNegative().resize(word.bits(), true);
    return word.xor(sign).shiftRight(count, false).xor(sign);
  }
}
