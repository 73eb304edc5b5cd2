package org.loops.dsl.checks.safety.domain;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;

import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import org.loops.dsl.ir.Arithmetic;
import org.loops.dsl.ir.Type;
import org.loops.dsl.term.TwosComplement;

/**
 * The arithmetic of words and integers on forms. A word is the low bits of its form, so a sum or a
 * product may run past the word's range. Only {@link #read} brings it back.
 *
 * <pre>
 * u8 y = x + 200; y -= 200;    y is x again, whatever has wrapped
 * read(x + 200), x &ge; 56       is x - 56
 * read(x + 200), any x         is x + 200 - 256q, with a new unknown q = (x + 200) / 256
 * </pre>
 */
public record Modular(Unknowns unknowns) {
  /** A sum of more terms is replaced by one unknown with its range. */
  private static final int MOST_TERMS = 6;

  /** A sum of small numbers may well be a count, and is followed further. */
  static final int MOST_TERMS_OF_COUNT = 16;

  private static final Interval COUNTS = Interval.of(0, 1 << 12);

  /** For questions that are no tests of the program's, and so suggest no invariant. */
  Guards guards() {
    return new Guards(this, form -> {});
  }

  public static BigInteger power(int bits) {
    return ONE.shiftLeft(bits);
  }

  /** A form with the same low bits, and no number much wider than the word. */
  public static LinearForm cut(LinearForm form, int bits) {
    BigInteger constant = form.constant();
    if (form.isConstant()) {
      BigInteger low = TwosComplement.unsigned(constant, bits);
      return low.equals(constant) ? form : LinearForm.of(low);
    }
    if (form.size() == 1 && form.factor(0).bitLength() < bits && constant.bitLength() <= bits) {
      return form;
    }
    return form.map(
        (unknown, factor) ->
            factor.bitLength() < bits ? factor : TwosComplement.signed(factor, bits),
        constant.bitLength() <= bits ? constant : TwosComplement.signed(constant, bits));
  }

  /** The same word, but a constant such as 2^64 - 8 is written as the -8 that it likely means. */
  public static LinearForm natural(LinearForm form, Type type) {
    if (!form.isConstant() || !(type instanceof Type.Word word)) {
      return form;
    }
    BigInteger signed = TwosComplement.signed(form.constant(), word.bits());
    boolean isSmall = word.bits() >= Integer.SIZE && signed.bitLength() < word.bits() - 2;
    return word.isSigned() || isSmall ? LinearForm.of(signed) : cut(form, word.bits());
  }

  /** The number that a word stands for. */
  public LinearForm read(LinearForm form, int bits, boolean signed, Facts facts) {
    if (form.isConstant()) {
      return signed ? LinearForm.of(TwosComplement.signed(form.constant(), bits)) : cut(form, bits);
    }
    Interval window = Interval.ofWord(bits, signed);
    return facts.estimate(form).isWithin(window) ? form : into(window, form, facts);
  }

  /** The remainder by a positive number, which is never negative. */
  public LinearForm remainder(LinearForm form, BigInteger divisor, Facts facts) {
    return into(Interval.of(ZERO, divisor.subtract(ONE)), form, facts);
  }

  private LinearForm into(Interval window, LinearForm form, Facts facts) {
    BigInteger size = window.max().subtract(window.min()).add(ONE);
    LinearForm rest =
        form.map(
            (unknown, factor) -> factor.mod(size).signum() == 0 ? ZERO : factor, form.constant());
    for (LinearForm each : rest.equals(form) ? List.of(form) : List.of(form, rest)) {
      Optional<BigInteger> wraps =
          facts.range(each.plus(window.min().negate())).floorDivide(size).single();
      if (wraps.isPresent()) {
        return each.plus(wraps.get().multiply(size).negate());
      }
    }
    if (isTracked(rest, facts) && Unknowns.canDivide(rest)) {
      return rest.minus(unknowns.quotient(rest.plus(window.min().negate()), size).times(size));
    }
    BigInteger stride = rest.stride().gcd(size);
    if (window.min().signum() == 0 && !stride.equals(ONE)) {
      LinearForm steps = unknowns.residue(rest.floorDivide(stride), window.floorDivide(stride));
      return steps.times(stride).plus(rest.constant().mod(stride));
    }
    return unknowns.residue(rest, window);
  }

  /** Whether a form is worth relating to others: it is not mere data, or a branch has tested it. */
  public static boolean isTracked(LinearForm form, Facts facts) {
    return !form.isData() || form.mentions(facts::mentions);
  }

  /** The quotient by a positive number, rounded down. */
  public LinearForm quotient(LinearForm form, BigInteger divisor, Facts facts) {
    if (form.stride().mod(divisor).signum() == 0) {
      return form.floorDivide(divisor);
    }
    Interval range = facts.range(form).floorDivide(divisor);
    return range.single().isPresent() || !Unknowns.canDivide(form)
        ? unknowns.data(range)
        : unknowns.quotient(form, divisor);
  }

  /** Two to the power of a count that is not negative, or of {@code most} if that is less. */
  public LinearForm powerOfTwo(LinearForm count, int most, Facts facts) {
    Interval counts = facts.range(count);
    BigInteger limit = BigInteger.valueOf(most);
    int low = counts.low().orElse(ZERO).max(ZERO).min(limit).intValue();
    int high = counts.high().orElse(limit).max(ZERO).min(limit).intValue();
    return unknowns.data(Interval.of(power(low), power(high)));
  }

  /**
   * The quotient or the remainder of two integers. The caller has raised an alarm if the divisor
   * may be 0.
   *
   * @param signed whether the quotient is rounded towards zero, and not down
   */
  public LinearForm divide(
      LinearForm left, LinearForm right, boolean signed, boolean wantsRest, AbstractState path) {
    Facts facts = path.facts();
    Interval divisors = facts.range(right);
    Optional<BigInteger> divisor = divisors.single().filter(each -> each.signum() > 0);
    if (divisor.isPresent() && (!signed || facts.proves(left))) {
      return wantsRest
          ? remainder(left, divisor.get(), facts)
          : quotient(left, divisor.get(), facts);
    }
    Interval dividends = facts.range(left);
    if (!dividends.isNonNegative() || !divisors.isAtLeast(ONE)) {
      Interval limit = wantsRest ? divisors : dividends;
      Interval magnitude = limit.hull(limit.times(ONE.negate()));
      boolean isShort = wantsRest && magnitude.isFinite() && magnitude.max().signum() > 0;
      return unknowns.data(
          isShort
              ? Interval.of(magnitude.min().add(ONE), magnitude.max().subtract(ONE))
              : magnitude);
    }
    Interval most =
        wantsRest ? divisors.plus(Interval.of(-1, -1)) : dividends.floorDivide(divisors.min());
    LinearForm result = unknowns.data(most.hull(Interval.of(0, 0)));
    Facts known = facts.with(left.minus(result.times(wantsRest ? ONE : divisors.min())));
    path.learn(wantsRest ? known.with(right.minus(result).plus(-1)) : known);
    return result;
  }

  public LinearForm add(LinearForm left, LinearForm right, int bits, Facts facts) {
    LinearForm sum = left.plus(right);
    if (left.isConstant() != right.isConstant()) {
      // Adding 255 to a byte is subtracting 1, unless the sum fits as it is.
      BigInteger constant = (left.isConstant() ? left : right).constant();
      boolean subtracts =
          constant.signum() > 0
              && constant.bitLength() == bits
              && !facts.estimate(sum).isWithin(Interval.ofWord(bits, false));
      sum = subtracts ? sum.plus(power(bits).negate()) : sum;
    }
    return shortened(cut(sum, bits), facts);
  }

  public LinearForm subtract(LinearForm left, LinearForm right, int bits, Facts facts) {
    return shortened(cut(left.minus(natural(right, Type.Word.of(bits))), bits), facts);
  }

  public LinearForm shortened(LinearForm form, Facts facts) {
    boolean isShort =
        form.size() <= MOST_TERMS
            || (form.size() <= MOST_TERMS_OF_COUNT && facts.estimate(form).isWithin(COUNTS));
    return isShort ? form : unknowns.data(facts.range(form));
  }

  /** The product of two integers. */
  public LinearForm product(LinearForm left, LinearForm right, Facts facts) {
    Optional<BigInteger> first = facts.estimate(left).single();
    Optional<BigInteger> second = facts.estimate(right).single();
    if (first.isPresent() || second.isPresent()) {
      return first.isPresent() ? right.times(first.get()) : left.times(second.get());
    }
    Interval range = facts.range(left).times(facts.range(right));
    boolean isModest =
        range.isFinite()
            && Math.max(range.min().bitLength(), range.max().bitLength()) < Arithmetic.INTEGER_BITS;
    return unknowns.data(isModest ? range : Interval.ALL);
  }

  public LinearForm multiply(LinearForm left, LinearForm right, int bits, Facts facts) {
    Type type = Type.Word.of(bits);
    LinearForm product = product(natural(left, type), natural(right, type), facts);
    boolean isWide =
        !left.isConstant()
            && !right.isConstant()
            && !facts.estimate(product).isWithin(Interval.ofWord(bits + 1, true));
    return isWide ? unknowns.word(bits) : cut(product, bits);
  }

  /** Bits {@code low} up to {@code low + width} of a word, as an unsigned number. */
  public LinearForm field(LinearForm word, int low, int width, Facts facts) {
    return quotient(remainder(word, power(low + width), facts), power(low), facts);
  }

  public LinearForm and(LinearForm left, LinearForm right, int bits, Facts facts) {
    if (left.equals(right)) {
      return left;
    }
    if (left.isConstant() && !right.isConstant()) {
      return and(right, left, bits, facts);
    }
    BigInteger most =
        unsignedRange(left, bits, facts).max().min(unsignedRange(right, bits, facts).max());
    if (!right.isConstant()) {
      return unknowns.data(Interval.of(ZERO, most));
    }
    BigInteger mask = TwosComplement.unsigned(right.constant(), bits);
    if (mask.signum() == 0) {
      return LinearForm.ZERO;
    }
    int low = mask.getLowestSetBit();
    LinearForm field =
        mask.bitCount() == mask.bitLength() - low
            ? field(left, low, mask.bitCount(), facts)
            : unknowns.data(Interval.of(ZERO, most.shiftRight(low)));
    return field.times(power(low));
  }

  /** Bitwise or, which is exclusive if asked. */
  public LinearForm or(
      LinearForm left, LinearForm right, boolean exclusive, int bits, Facts facts) {
    if (left.equals(right)) {
      return exclusive ? LinearForm.ZERO : left;
    }
    Interval first = unsignedRange(left, bits, facts);
    Interval second = unsignedRange(right, bits, facts);
    int width = Math.max(first.max().bitLength(), second.max().bitLength());
    if (liesAbove(left, second) || liesAbove(right, first)) {
      return shortened(cut(left.plus(right), bits), facts);
    }
    BigInteger least = exclusive ? ZERO : first.min().max(second.min());
    BigInteger most = power(width).subtract(ONE).min(first.max().add(second.max()));
    return unknowns.data(Interval.of(least, most));
  }

  /** Whether a word has none of the bits that those in the range can have. */
  private static boolean liesAbove(LinearForm word, Interval range) {
    int width = range.max().bitLength();
    for (int index = 0; index < word.size(); index++) {
      if (word.factor(index).getLowestSetBit() < width) {
        return false;
      }
    }
    return word.constant().signum() == 0 || word.constant().getLowestSetBit() >= width;
  }

  static Interval unsignedRange(LinearForm word, int bits, Facts facts) {
    return range(word, bits, false, facts);
  }

  /** The numbers that a word may stand for, without making an unknown for it. */
  public static Interval range(LinearForm word, int bits, boolean signed, Facts facts) {
    Interval all = Interval.ofWord(bits, signed);
    Interval range = facts.range(word);
    if (range.isWithin(all)) {
      return range;
    }
    Interval fromZero = range.plus(Interval.of(all.min().negate(), all.min().negate()));
    Optional<BigInteger> shift =
        fromZero.floorDivide(power(bits)).single().map(wraps -> wraps.shiftLeft(bits).negate());
    return shift.map(by -> range.plus(Interval.of(by, by))).orElse(all);
  }
}
