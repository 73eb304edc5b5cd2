package org.loops.dsl.lowering.bits;

import java.util.List;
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
 * The steps that patterns are lowered to. Each is one instruction on a 64-bit register, or none if
 * it would change nothing. The target chooses those that Jasmin has no operator for.
 */
record BitSteps(LoweredBlock out) {

  static long mask(int width) {
    return -1L >>> (Long.SIZE - width);
  }

  Place.Var register(String name) {
    return out.register(name, Word.U64);
  }

  private Place.Var half() {
    return out.register("half", Word.U128);
  }

  void shiftLeft(Place.Var register, int count) {
    shift(register, BinaryOp.SHIFT_LEFT, count, false);
  }

  void shiftRight(Place.Var register, int count, boolean signed) {
    shift(register, BinaryOp.SHIFT_RIGHT, count, signed);
  }

  void rotateLeft(Place.Var register, int count) {
    shift(register, BinaryOp.ROTATE_LEFT, count, false);
  }

  /** Reverses the bytes of the low 32 or 64 bits, and clears the rest. */
  void swapBytes(Place.Var register, int bits) {
    OptionalInt widened = bits < Long.SIZE ? OptionalInt.of(Long.SIZE) : OptionalInt.empty();
    Operator swap = new Operator.Intrinsic(instruction(Idiom.SWAP_BYTES, bits), widened);
    out.operate(List.of(register), swap, register);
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
    boolean leave = above == Above.LEAVE || to + width == Long.SIZE;
    boolean signed = above == Above.SIGN;
    boolean extension =
        !leave && from + width < Long.SIZE && width >= Byte.SIZE && Integer.bitCount(width) == 1;
    if (!register.equals(source) && !(extension && from == 0)) {
      out.assign(register, source);
    }
    if (leave || extension || (!signed && out.target().isImmediate(mask(width)))) {
      shiftRight(register, from, false);
      if (extension) {
        Expr low = Values.as(Word.of(width), from == 0 ? source : register);
        out.assign(register, new Expr.Convert(low, Word.U64, signed));
      } else if (!leave) {
        out.update(register, BinaryOp.AND, Expr.word(mask(width), Word.U64));
      }
      shiftLeft(register, to);
    } else {
      shiftLeft(register, Long.SIZE - width - from);
      shiftRight(register, Long.SIZE - width - (from == 0 ? to : 0), signed);
      shiftLeft(register, from == 0 ? 0 : to);
    }
  }

  /** What must become of the bits above a field. */
  enum Above {
    LEAVE,
    ZERO,
    SIGN
  }

  /** Sets a register to 64 bits of a word, extended with zeros. */
  void read(Place.Var register, Expr value, int limb) {

    int bits = ((Word) value.type()).bits();
    if (bits > Long.SIZE) {
      Expr half = Values.isRegister(value) ? value : out.hold("vector", value);
      if (limb >= 2) {
        half = intrinsic(half(), Idiom.EXTRACT_HALF, 128, half, Expr.word(1, Word.U8));
      }
      Expr lane = Expr.word(limb % 2, Word.U8);
      intrinsic(register, Idiom.EXTRACT_LANE, 64, Values.as(Word.U128, half), lane);
    } else if (value.type().equals(Word.U64)) {
      out.assign(register, value);
    } else {
      Expr word = isMmx(value) ? out.hold("word", value) : value;
      out.assign(register, Values.folded(new Expr.Convert(word, Word.U64, false)));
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

  private void shift(Place.Var register, BinaryOp op, int count, boolean signed) {
    if (count > 0) {
      out.assign(
          register, new Expr.Binary(op, register, Expr.word(count, Word.U8), Word.U64, signed, 1));
    }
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
