package org.loops.dsl.lowering.bits;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.loops.dsl.arch.Idiom;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type.Word;
import org.loops.dsl.ir.Values;
import org.loops.dsl.lowering.block.LoweredBlock;

/**
 * The steps that patterns are lowered to. Each is one instruction on a whole register, or none if
 * it would change nothing. The target chooses those that Jasmin has no operator for.
 */
record BitSteps(LoweredBlock out) {

  static long mask(int width) {
    return -1L >>> (Long.SIZE - width);
  }

  /** The word of a register. */
  Word word() {
    return out.pointer();
  }

  int bits() {
    return word().bits();
  }

  /** The bytes of the widest access to memory, of whose alignment a pattern knows nothing. */
  int widestAccess() {
    return out.target().allowsMisalignment() ? word().bytes() : 1;
  }

  Place.Var register(String name) {
    return out.register(name, word());
  }

  private Place.Var half() {
    return out.register("half", Word.U128);
  }

  void shiftRight(Place.Var register, int count, boolean signed) {
    shift(register, register, BinaryOp.SHIFT_RIGHT, count, signed);
  }

  void rotateLeft(Place.Var register, int count) {
    shift(register, register, BinaryOp.ROTATE_LEFT, count, false);
  }

  /** Reverses the bytes of the low 32 or 64 bits, and clears the rest. */
  void swapBytes(Place.Var register, int bits) {
    Optional<Instruction> row = out.target().instructionFor(Idiom.SWAP_BYTES, bits);
    if (row.isPresent()) {
      OptionalInt widened = bits < bits() ? OptionalInt.of(bits()) : OptionalInt.empty();
      out.operate(List.of(register), new Operator.Intrinsic(row.get(), widened), register);
      return;
    }
    Place.Var bytes = out.hold("bytes", register);
    move(register, bytes, 0, Byte.SIZE, bits - Byte.SIZE, Above.ZERO);
    for (int from = Byte.SIZE; from < bits; from += Byte.SIZE) {
      Place.Var part = register("part");
      Above above = from + Byte.SIZE == bits() ? Above.LEAVE : Above.ZERO;
      move(part, bytes, from, Byte.SIZE, bits - Byte.SIZE - from, above);
      out.update(register, BinaryOp.OR, part);
    }
  }

  /** An immediate, or a register where the constant is too wide for one. */
  Expr constant(long value, Word type) {
    Expr constant = Expr.word(value, type);
    return Values.isWideConstant(constant, out.target())
        ? out.hold("constant", constant)
        : constant;
  }

  /**
   * Sets a register to {@code width} bits of the source, moved from one place to another, with
   * zeros below them. It may be the source itself.
   */
  void move(Place.Var register, Place.Var source, int from, int width, int to, Above above) {
    boolean leave = above == Above.LEAVE || to + width == bits();
    boolean signed = above == Above.SIGN;
    Idiom extraction = signed ? Idiom.EXTRACT_SIGNED_BITS : Idiom.EXTRACT_BITS;
    boolean inPlace = out.target().overwritesOperands();
    // An extension is both a copy and a mask.
    boolean extension =
        inPlace
            && !leave
            && from + width < bits()
            && width >= Byte.SIZE
            && Integer.bitCount(width) == 1;
    Place.Var now = inPlace && !(extension && from == 0) ? copy(register, source) : source;
    int left = to;
    if (leave) {
      now = shift(register, now, BinaryOp.SHIFT_RIGHT, from, false);
    } else if (has(extraction) && from + width < bits()) {
      now = intrinsic(register, extraction, bits(), now, count(from), count(width));
    } else if (extension) {
      Expr low = Values.as(Word.of(width), shift(register, now, BinaryOp.SHIFT_RIGHT, from, false));
      now = set(register, new Expr.Convert(low, word(), signed));
    } else if (!signed && out.target().isImmediate(mask(width))) {
      now = shift(register, now, BinaryOp.SHIFT_RIGHT, from, false);
      now =
          set(register, Expr.Binary.of(BinaryOp.AND, now, Expr.word(mask(width), word()), word()));
    } else {
      left = from == 0 ? 0 : to;
      now = shift(register, now, BinaryOp.SHIFT_LEFT, bits() - width - from, false);
      now = shift(register, now, BinaryOp.SHIFT_RIGHT, bits() - width - (to - left), signed);
    }
    copy(register, shift(register, now, BinaryOp.SHIFT_LEFT, left, false));
  }

  /** Puts the low bits of a source in the place of a field, if the processor {@link #has} that. */
  void insert(Place.Var register, Place.Var source, int to, int width) {
    intrinsic(register, Idiom.INSERT_BITS, bits(), register, source, count(to), count(width));
  }

  boolean has(Idiom idiom) {
    return out.target().instructionFor(idiom, bits()).isPresent();
  }

  private static Expr count(int bits) {
    return Expr.word(bits, Word.U8);
  }

  /** What must become of the bits above a field. */
  enum Above {
    LEAVE,
    ZERO,
    SIGN
  }

  /** Sets a register to one limb of a word, extended with zeros. */
  void read(Place.Var register, Expr value, int limb) {

    int bits = ((Word) value.type()).bits();
    if (bits > Long.SIZE) {
      Expr half = Values.isRegister(value) ? value : out.hold("vector", value);
      if (limb >= 2) {
        half = intrinsic(half(), Idiom.EXTRACT_HALF, 128, half, Expr.word(1, Word.U8));
      }
      Expr lane = Expr.word(limb % 2, Word.U8);
      intrinsic(register, Idiom.EXTRACT_LANE, 64, Values.as(Word.U128, half), lane);
    } else if (value.type().equals(word())) {
      out.assign(register, value);
    } else {
      Expr word = isMmx(value) ? out.hold("word", value) : value;
      out.assign(register, Values.folded(new Expr.Convert(word, word(), false)));
    }
  }

  /** A register with all the limbs, which come least significant first. */
  Place.Var joined(List<Place.Var> limbs) {
    return switch (limbs.size()) {
      case 1 -> limbs.get(0);
      case 2 -> {
        Place.Var half = intrinsic(half(), Idiom.WORD_TO_VECTOR, 64, limbs.get(0));
        yield intrinsic(half, Idiom.INSERT_LANE, 64, half, limbs.get(1), Expr.word(1, Word.U8));
      }
      default -> concatenated(joined(limbs.subList(0, 2)), joined(limbs.subList(2, 4)));
    };
  }

  Place.Var concatenated(Place.Var low, Place.Var high) {
    return intrinsic(out.register("vector", Word.of(256)), Idiom.JOIN_HALVES, 128, high, low);
  }

  Place.Var zeroHalf() {
    Place.Var half = half();
    out.operate(List.of(half), new Operator.Primitive(Operator.Kind.SET0, Word.U128.bits()));
    return half;
  }

  /** Puts a field into one lane of a {@code u128} whose lanes are as wide as the field. */
  void insertLane(Place.Var half, BitField field, int index) {
    Word lane = Word.of(field.width());
    Expr item = field.segment().item();
    Expr operand;
    if (item instanceof Place.Named place
        && item.type().equals(lane)
        && !isMmx(item)
        && !place.hasStorage(Storage.INLINE)) {
      operand = place;
    } else {
      Place.Var part = register("part");
      read(part, item, field.limb());
      operand = Values.as(lane, part);
    }
    intrinsic(half, Idiom.INSERT_LANE, lane.bits(), half, operand, Expr.word(index, Word.U8));
  }

  /** Sets a word to the low bits of a register. */
  void write(Place word, Place.Var register) {
    Expr value = Values.as(word.type(), register);
    if (!value.equals(word)) {
      out.assign(word, isMmx(word) && !Values.isRegister(value) ? out.hold("word", value) : value);
    }
  }

  /** Gives where the shifted word is: in the register, or in the source if nothing moves. */
  private Place.Var shift(
      Place.Var register, Place.Var source, BinaryOp op, int count, boolean signed) {
    return count > 0
        ? set(register, new Expr.Binary(op, source, count(count), word(), signed, 1))
        : source;
  }

  private Place.Var copy(Place.Var register, Place.Var source) {
    return register.equals(source) ? register : set(register, source);
  }

  private Place.Var set(Place.Var register, Expr value) {
    out.assign(register, value);
    return register;
  }

  private Place.Var intrinsic(Place.Var result, Idiom idiom, int bits, Expr... inputs) {
    out.operate(List.of(result), new Operator.Intrinsic(instruction(idiom, bits)), inputs);
    return result;
  }

  private Instruction instruction(Idiom idiom, int bits) {
    return out.target().instructionFor(idiom, bits).orElseThrow();
  }

  private static boolean isMmx(Expr value) {
    return value instanceof Place.Named named && named.variable().isMmx();
  }
}
