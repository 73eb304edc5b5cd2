package org.loops.dsl.x86.isa;

import java.util.function.IntUnaryOperator;

/** The steps of FIPS 197. A state is given by its bytes, column after column. */
final class Aes {
  private static final int[] SUBSTITUTE = new int[256];
  private static final int[] UNSUBSTITUTE = new int[256];
  private static final int[] MIX = {2, 3, 1, 1};
  private static final int[] UNMIX = {14, 11, 13, 9};

  static {
    // 3 generates the field and 0xf6 is its inverse, so the two walks stay inverse to each other.
    int element = 1;
    int inverse = 1;
    do {
      define(element, inverse);
      element = times(element, 3);
      inverse = times(inverse, 0xf6);
    } while (element != 1);
    define(0, 0);
  }

  private Aes() {}

  private static void define(int element, int inverse) {
    int spread = inverse ^ (inverse << 1) ^ (inverse << 2) ^ (inverse << 3) ^ (inverse << 4);
    int substituted = (spread ^ (spread >> 8) ^ 0x63) & 0xff;
    SUBSTITUTE[element] = substituted;
    UNSUBSTITUTE[substituted] = element;
  }

  static Outcome encrypt(Arguments x) {
    return addKey(x, mixed(substituted(x, SUBSTITUTE, 1), MIX));
  }

  static Outcome encryptLast(Arguments x) {
    return addKey(x, substituted(x, SUBSTITUTE, 1));
  }

  static Outcome decrypt(Arguments x) {
    return addKey(x, mixed(substituted(x, UNSUBSTITUTE, -1), UNMIX));
  }

  static Outcome decryptLast(Arguments x) {
    return addKey(x, substituted(x, UNSUBSTITUTE, -1));
  }

  static Outcome unmixKey(Arguments x) {
    return x.vector(8, mixed(i -> (int) x.lane(0, 8, i), UNMIX)::applyAsInt);
  }

  static Outcome assistKeySchedule(Arguments x) {
    return x.vector(
        32,
        i -> {
          int word = 0;
          for (int at = 0; at < 4; at++) {
            word |= SUBSTITUTE[(int) x.lane(0, 8, 4 * (i | 1) + at)] << (8 * at);
          }
          return i % 2 == 0 ? word : Integer.rotateRight(word, 8) ^ x.control(1);
        });
  }

  private static Outcome addKey(Arguments x, IntUnaryOperator state) {
    return x.vector(8, i -> state.applyAsInt(i) ^ x.lane(1, 8, i));
  }

  /** Shifts the rows in a direction, and substitutes the bytes. */
  private static IntUnaryOperator substituted(Arguments x, int[] box, int direction) {
    return i -> box[(int) x.lane(0, 8, (i & ~15) | ((i + direction * 4 * (i % 4)) & 15))];
  }

  private static IntUnaryOperator mixed(IntUnaryOperator state, int[] coefficients) {
    return i -> {
      int sum = 0;
      for (int row = 0; row < 4; row++) {
        sum ^= times(state.applyAsInt((i & ~3) | ((i + row) & 3)), coefficients[row]);
      }
      return sum;
    };
  }

  /** The product in GF(2^8). */
  private static int times(int left, int right) {
    int product = 0;
    for (int bit = 7; bit >= 0; bit--) {
      product = (product << 1) ^ ((product >> 7) * 0x11b) ^ (((right >> bit) & 1) * left);
    }
    return product;
  }
}
