package org.loops.dsl.lowering.bits;

import java.util.List;
import org.loops.dsl.ir.BitLayout;

/**
 * Some bytes of a pattern's stream as they lie in a register, which is 0 elsewhere. The stream
 * {@code 12 34}, once loaded, is {@code 0x3412}. A 32-bit swap makes that {@code 0x12340000}, where
 * {@code lowFirst} is false and {@code shift} is 16.
 *
 * @param start the first byte, counted in the stream
 * @param lowFirst whether that byte is the least significant one
 * @param shift the place of the window's low bit in the register
 */
record BitWindow(int start, int bytes, boolean lowFirst, int shift) {
  /** The bits of a register that constants decide, and what they say. */
  record Constants(long mask, long value) {}

  int firstBit() {
    return 8 * start;
  }

  int endBit() {
    return 8 * (start + bytes);
  }

  /** From this bit on the register is 0. */
  int top() {
    return shift + 8 * bytes;
  }

  /** The width of the byte swap that reverses it. */
  int swapBits() {
    return bytes <= Integer.BYTES ? Integer.SIZE : Long.SIZE;
  }

  /** The same bytes after that swap. */
  BitWindow swapped() {
    return new BitWindow(start, bytes, !lowFirst, swapBits() - top());
  }

  /** Whether the bits of the piece are neighbours in the register, and in order. */
  boolean isInOrder(BitField.Piece piece) {
    return piece.isWithinByte() || piece.field().isLowFirst() == lowFirst;
  }

  /** Where the low bit of a piece lies in the register, if it {@link #isInOrder}. */
  int placeOf(BitField.Piece piece) {
    boolean lsb = piece.field().order() == BitLayout.Order.LSB;
    int lowBit = piece.field().isLowFirst() ? piece.start() : piece.end() - 1;
    int inByte = lsb ? lowBit % 8 : piece.field().isLowFirst() ? 0 : 7 - lowBit % 8;
    int index = lowBit / 8 - start;
    return shift + 8 * (lowFirst ? index : bytes - 1 - index) + inByte;
  }

  /** Merges the constants among the pieces. Taken a byte at a time, they need no swap. */
  Constants constants(List<BitField.Piece> pieces) {
    long mask = 0;
    long value = 0;
    for (BitField.Piece piece : pieces) {
      int end = piece.field().isConstant() ? piece.end() : piece.start();
      for (int at = piece.start(); at < end; at = at / 8 * 8 + 8) {
        BitField.Piece part = new BitField.Piece(piece.field(), at, Math.min(end, at / 8 * 8 + 8));
        mask |= BitSteps.mask(part.width()) << placeOf(part);
        value |= piece.field().bitsOf(part) << placeOf(part);
      }
    }
    return new Constants(mask, value);
  }

  /** A name for its register, by which a dump shows what was loaded or is stored. */
  String name() {
    return bytes == 1 ? "byte" + start : "bytes" + start + "to" + (start + bytes - 1);
  }
}
