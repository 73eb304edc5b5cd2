package org.loops.dsl.lowering.bits;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.loops.dsl.ir.BitLayout;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Type;

/**
 * A run of at most 64 bits of one segment, at its place in the pattern's stream.
 *
 * @param segment the segment that it belongs to
 * @param start its first bit in the stream
 * @param limb which 64 bits of the item it stands for: 0 unless the item is a vector
 */
record BitField(BitLayout.Segment segment, BitLayout.Order order, int start, int width, int limb) {
  /** The part of a field from one bit of the stream up to another, which one window holds. */
  record Piece(BitField field, int start, int end) {
    int width() {
      return end - start;
    }

    /** Where its low bit lies in the field's value, before any {@link BitField#isReversedApart}. */
    int offset() {
      return field.isLowFirst() ? start - field.start() : field.end() - end;
    }

    boolean isWithinByte() {
      return start / 8 == (end - 1) / 8;
    }

    boolean isTopmost() {
      return offset() + width() == field.width();
    }

    boolean isLane() {
      return List.of(8, 16, 32).contains(width()) && width() == field.width && start % width() == 0;
    }
  }

  /** The fields of a segment that starts at that bit, in the order of the stream. */
  static List<BitField> of(BitLayout.Segment segment, BitLayout.Order order, int start) {
    boolean lowFirst = order == BitLayout.Order.LSB || segment.little();
    int limbs = (segment.width() + Long.SIZE - 1) / Long.SIZE;
    List<BitField> fields = new ArrayList<>();
    int at = start;
    for (int count = 0; count < limbs; count++) {
      int limb = lowFirst ? count : limbs - 1 - count;
      int width = Math.min(Long.SIZE, segment.width() - Long.SIZE * limb);
      fields.add(new BitField(segment, order, at, width, limb));
      at += width;
    }
    return fields;
  }

  int end() {
    return start + width;
  }

  boolean isConstant() {
    return segment.item() instanceof Expr.Constant;
  }

  boolean isSigned() {
    return segment.signed() && Long.SIZE * limb + width == segment.width();
  }

  /** How many bits of its limb the item has. */
  int itemBits() {
    return Math.min(Long.SIZE, ((Type.Word) segment.item().type()).bits());
  }

  /** Whether its bits are neighbours once the stream's bytes are read low byte first. */
  boolean isLowFirst() {
    return order == BitLayout.Order.LSB || (segment.little() && start % 8 == 0);
  }

  /** A {@code little} field off a byte boundary moves high byte first, and is reversed alone. */
  boolean isReversedApart() {
    return segment.little() && !isLowFirst() && width > 8;
  }

  /** The bits of a constant's piece. */
  long bitsOf(Piece piece) {
    long value = ((Expr.Constant) segment.item()).value().shiftRight(Long.SIZE * limb).longValue();
    long moved = isReversedApart() ? Long.reverseBytes(value) >>> (Long.SIZE - width) : value;
    return (moved >>> piece.offset()) & BitSteps.mask(piece.width());
  }

  /** The part of this field between two bits of the stream, if there is any. */
  Optional<Piece> within(int from, int to) {
    int first = Math.max(start, from);
    int last = Math.min(end(), to);
    return first < last ? Optional.of(new Piece(this, first, last)) : Optional.empty();
  }
}
