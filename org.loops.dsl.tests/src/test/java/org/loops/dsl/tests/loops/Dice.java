package org.loops.dsl.tests.loops;

import java.math.BigInteger;
import java.util.List;
import java.util.Random;
import org.loops.dsl.ir.Type;

/** Seeded choices that favour the values at which loops go wrong. */
final class Dice {
  private final Random random;

  Dice(long seed) {
    random = new Random(seed);
  }

  int below(int bound) {
    return random.nextInt(bound);
  }

  boolean toss() {
    return random.nextBoolean();
  }

  <T> T among(List<T> choices) {
    return choices.get(below(choices.size()));
  }

  <T extends Enum<T>> T among(Class<T> choices) {
    return among(List.of(choices.getEnumConstants()));
  }

  Type.Word type() {
    return new Type.Word(8 << below(4), among(Type.Flavour.class));
  }

  /** At or near an extreme, zero, the sign bit or the end of the 32-bit immediates; or anywhere. */
  BigInteger value(Type.Word type) {
    BigInteger anchor =
        among(
            List.of(
                type.min(),
                type.max(),
                BigInteger.ZERO,
                type.max().shiftRight(1),
                BigInteger.valueOf(Integer.MAX_VALUE),
                type.min().add(new BigInteger(type.bits(), random))));
    return near(anchor, type);
  }

  BigInteger near(BigInteger value, Type.Word type) {
    BigInteger moved = toss() ? value : value.add(BigInteger.valueOf(below(7) - 3L));
    return moved.max(type.min()).min(type.max());
  }
}
