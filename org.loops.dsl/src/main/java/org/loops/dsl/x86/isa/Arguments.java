package org.loops.dsl.x86.isa;

import java.math.BigInteger;
import java.util.List;
import java.util.function.IntToLongFunction;
import java.util.function.LongBinaryOperator;
import org.loops.dsl.arch.Port;

/** The inputs of one execution, by their index among the row's inputs. */
record Arguments(Size size, List<Port> ports, List<BigInteger> values) {
  static BigInteger low(BigInteger value, int bits) {
    return value.and(BigInteger.ONE.shiftLeft(bits).subtract(BigInteger.ONE));
  }

  static BigInteger lowSigned(BigInteger value, int bits) {
    BigInteger low = low(value, bits);
    return low.testBit(bits - 1) ? low.subtract(BigInteger.ONE.shiftLeft(bits)) : low;
  }

  int bits() {
    return size.bits();
  }

  int laneBits() {
    return size.lane();
  }

  BigInteger word(int input) {
    return low(values.get(input), ports.get(input).bits());
  }

  BigInteger signed(int input) {
    return lowSigned(values.get(input), ports.get(input).bits());
  }

  boolean isSet(int input) {
    return values.get(input).testBit(0);
  }

  /** The low byte of an input: a count or a control. */
  int control(int input) {
    return values.get(input).intValue() & 0xff;
  }

  long lane(int input, int width, int index) {
    return low(word(input).shiftRight(width * index), width).longValue();
  }

  long lane(int input, int index) {
    return lane(input, laneBits(), index);
  }

  long signedLane(int input, int width, int index) {
    return lane(input, width, index) << (64 - width) >> (64 - width);
  }

  long signedLane(int input, int index) {
    return signedLane(input, laneBits(), index);
  }

  /** The vector whose lane {@code i} has the low bits of {@code lanes(i)}. */
  Outcome vector(int width, IntToLongFunction lanes) {
    BigInteger result = BigInteger.ZERO;
    for (int index = bits() / width - 1; index >= 0; index--) {
      result = result.shiftLeft(width).or(low(BigInteger.valueOf(lanes.applyAsLong(index)), width));
    }
    return Outcome.of(result);
  }

  Outcome vector(IntToLongFunction lanes) {
    return vector(laneBits(), lanes);
  }

  /** Combines the lanes of the first two inputs, read as unsigned. */
  Outcome zip(LongBinaryOperator operation) {
    return vector(i -> operation.applyAsLong(lane(0, i), lane(1, i)));
  }

  Outcome zipSigned(LongBinaryOperator operation) {
    return vector(i -> operation.applyAsLong(signedLane(0, i), signedLane(1, i)));
  }
}
