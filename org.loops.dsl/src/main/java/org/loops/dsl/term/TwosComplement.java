package org.loops.dsl.term;

import java.math.BigInteger;
import java.util.List;
import java.util.stream.IntStream;

/** The number that the low bits of an integer stand for. */
public final class TwosComplement {
  private static final List<BigInteger> MASKS =
      IntStream.rangeClosed(0, 256).mapToObj(TwosComplement::ones).toList();

  private TwosComplement() {}

  public static BigInteger mask(int bits) {
    return bits < MASKS.size() ? MASKS.get(bits) : ones(bits);
  }

  private static BigInteger ones(int bits) {
    return BigInteger.ONE.shiftLeft(bits).subtract(BigInteger.ONE);
  }

  public static BigInteger unsigned(BigInteger value, int bits) {
    return value.signum() >= 0 && value.bitLength() <= bits ? value : value.and(mask(bits));
  }

  public static BigInteger signed(BigInteger value, int bits) {
    BigInteger low = unsigned(value, bits);
    return low.testBit(bits - 1) ? low.subtract(BigInteger.ONE.shiftLeft(bits)) : low;
  }
}
