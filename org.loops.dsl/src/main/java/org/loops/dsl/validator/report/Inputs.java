package org.loops.dsl.validator.report;

import com.google.common.primitives.Bytes;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.function.LongToIntFunction;
import org.loops.dsl.ir.Type;

/**
 * All that a call depends on.
 *
 * @param arguments for each parameter its bytes, as one little-endian number
 * @param memory the byte at each address
 * @param seed of {@code #randombytes}, and of the junk in the registers
 */
public record Inputs(List<BigInteger> arguments, LongToIntFunction memory, long seed) {
  /** Of a parameter or a result. */
  public static int bytes(Type type) {
    return type instanceof Type.Array array ? array.bytes() : ((Type.Word) type).bytes();
  }

  /** The low bytes of a number, the lowest first. */
  public static byte[] bytes(BigInteger number, int count) {
    byte[] bytes = number.toByteArray();
    Bytes.reverse(bytes);
    return Arrays.copyOf(bytes, count);
  }

  static BigInteger number(int count, IntUnaryOperator bytes) {
    byte[] highFirst = new byte[count];
    for (int at = 0; at < count; at++) {
      highFirst[count - 1 - at] = (byte) bytes.applyAsInt(at);
    }
    return new BigInteger(1, highFirst);
  }
}
