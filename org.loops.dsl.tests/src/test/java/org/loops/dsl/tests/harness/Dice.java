package org.loops.dsl.tests.harness;

import java.math.BigInteger;
import java.util.List;
import java.util.Random;
import org.loops.dsl.ir.Type;

/** Seeded choices that favour the values at which programs go wrong. */
public final class Dice {
  private final Random random;

  public Dice(long seed) {
    random = new Random(seed);
  }

  public int below(int bound) {
    return random.nextInt(bound);
  }

  /** Both ends are included. */
  public int between(int low, int high) {
    return low + below(high - low + 1);
  }

  public boolean oneIn(int chances) {
    return below(chances) == 0;
  }

  public BigInteger bits(int count) {
    return new BigInteger(count, random);
  }

  @SafeVarargs
  public final <T> T oneOf(T... choices) {
    return choices[below(choices.length)];
  }

  public boolean toss() {
    return random.nextBoolean();
  }

  public <T> T among(List<T> choices) {
    return choices.get(below(choices.size()));
  }

  public <T extends Enum<T>> T among(Class<T> choices) {
    return among(List.of(choices.getEnumConstants()));
  }

  public Type.Word type() {
    return new Type.Word(8 << below(4), among(Type.Flavour.class));
  }

  /** At or near an extreme, zero, the sign bit or the end of the 32-bit immediates; or anywhere. */
  public BigInteger value(Type.Word type) {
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

  public BigInteger near(BigInteger value, Type.Word type) {
    BigInteger moved = toss() ? value : value.add(BigInteger.valueOf(below(7) - 3L));
    return moved.max(type.min()).min(type.max());
  }
}
