package org.loops.dsl.x86.isa;

import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;
import org.loops.dsl.term.NamedFunction;
import org.loops.dsl.term.Op;
import org.loops.dsl.term.Term;

/** The steps of FIPS 197. A state is given by its bytes, column after column. */
final class Aes {
  private static final int[] SUBSTITUTE = new int[256];
  private static final int[] UNSUBSTITUTE = new int[256];
  private static final NamedFunction SUB_BYTES =
      step("sub_bytes", state -> state.andThen(value -> SUBSTITUTE[value]));
  private static final NamedFunction INV_SUB_BYTES =
      step("inv_sub_bytes", state -> state.andThen(value -> UNSUBSTITUTE[value]));
  private static final NamedFunction MIX_COLUMNS =
      step("mix_columns", state -> mixed(state, 2, 3, 1, 1));
  private static final NamedFunction INV_MIX_COLUMNS =
      step("inv_mix_columns", state -> mixed(state, 14, 11, 13, 9));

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

  static Outputs encrypt(Arguments x) {
    return withKey(x, state -> MIX_COLUMNS.apply(SUB_BYTES.apply(shiftRows(state, 1))));
  }

  static Outputs encryptLast(Arguments x) {
    return withKey(x, state -> SUB_BYTES.apply(shiftRows(state, 1)));
  }

  static Outputs decrypt(Arguments x) {
    return withKey(x, state -> INV_MIX_COLUMNS.apply(INV_SUB_BYTES.apply(shiftRows(state, -1))));
  }

  static Outputs decryptLast(Arguments x) {
    return withKey(x, state -> INV_SUB_BYTES.apply(shiftRows(state, -1)));
  }

  static Outputs unmixKey(Arguments x) {
    return Outputs.of(INV_MIX_COLUMNS.apply(x.word(0)));
  }

  static Outputs assistKeySchedule(Arguments x) {
    return x.vector(
        32,
        i -> {
          Term word = SUB_BYTES.apply(x.lane(0, 32, i | 1));
          return i % 2 == 0
              ? word
              : word.apply(Op.ROTATE_RIGHT, Term.constant(8, 8)).xor(x.word(1).resize(32, false));
        });
  }

  private static Outputs withKey(Arguments x, UnaryOperator<Term> round) {
    return x.vector(128, i -> round.apply(x.lane(0, 128, i)).xor(x.lane(1, 128, i)));
  }

  private static Term shiftRows(Term state, int direction) {
    return Term.ofLanes(16, i -> state.lane(8, (i + direction * 4 * (i % 4)) & 15));
  }

  /** A step that makes each of the 16 bytes of a state from those of the state before. */
  private static NamedFunction step(String name, UnaryOperator<IntUnaryOperator> change) {
    return new NamedFunction(
        name,
        operands -> {
          IntUnaryOperator after =
              change.apply(i -> operands.get(0).shiftRight(8 * i).intValue() & 0xff);
          return Term.ofLanes(16, i -> Term.constant(after.applyAsInt(i), 8)).value();
        });
  }

  private static IntUnaryOperator mixed(IntUnaryOperator state, int... coefficients) {
    return i -> {
      int sum = 0;
      for (int row = 0; row < 4; row++) {
        sum ^= times(state.applyAsInt((i & ~3) | ((i + row) & 3)), coefficients[row]);
      }
      return sum;
    };
  }

  /** The product in GF(2^8). */
  static int times(int left, int right) {
    int product = 0;
    for (int bit = 7; bit >= 0; bit--) {
      product = (product << 1) ^ ((product >> 7) * 0x11b) ^ (((right >> bit) & 1) * left);
    }
    return product;
  }
}
