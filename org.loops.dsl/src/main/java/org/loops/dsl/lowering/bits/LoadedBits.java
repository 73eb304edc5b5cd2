package org.loops.dsl.lowering.bits;

import java.util.List;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Type;
import org.loops.dsl.lowering.bits.BitSteps.Above;
import org.loops.dsl.lowering.block.LoweredBlock;

/**
 * The register of one load, from which the pieces are taken in the order of the stream. Its bytes
 * are swapped whenever the next piece needs the other order.
 *
 * <p>A piece in the middle takes a shift and a mask, so two take four steps. A rotation can put
 * them at the two ends of the register. The top one then needs only a shift and the bottom one only
 * a mask, which makes three steps.
 */
final class LoadedBits {
  /** The two pieces that a rotation helps, and the next, which it may move away from an end. */
  private static final int LOOKAHEAD = 3;

  private final Place.Var register;
  private final List<BitField.Piece> pieces;
  private BitWindow window;
  private int taken;

  /** How far left the register has been rotated from where the window puts its bits. */
  private int rotation;

  LoadedBits(Place.Var register, BitLimb load) {
    this.register = register;
    this.pieces = load.variable();
    this.window = load.window();
  }

  /** The bytes as they were loaded, until the first piece is taken. */
  Place.Var register() {
    return register;
  }

  /** Sets a register to the next piece, at its offset in its field. */
  void takeNext(Place.Var result, LoweredBlock out) {
    List<BitField.Piece> rest = pieces.subList(taken++, pieces.size());
    swapIfNeeded(rest, out);
    rotateIfShorter(rest, out);
    move(rest.get(0), rotation, result, out);
  }

  private void swapIfNeeded(List<BitField.Piece> rest, LoweredBlock out) {
    BitField.Piece next = rest.get(0);
    // A first field that the swap brings to the top needs no mask there.
    boolean early =
        next.start() == window.firstBit() && next.width() < Byte.SIZE && !areInOrder(rest);
    if (early || !window.isInOrder(next)) {
      new BitSteps(out).swapBytes(register, window.swapBits());
      window = window.swapped();
    }
  }

  /** Never before the last swap, which needs the bytes in their places. */
  private void rotateIfShorter(List<BitField.Piece> rest, LoweredBlock out) {
    if (!out.target().rotates() || rest.size() < 2 || !areInOrder(rest)) {
      return;
    }
    int boundary = Math.max(window.placeOf(rest.get(0)), window.placeOf(rest.get(1)));
    int wanted = bits() - boundary;
    List<BitField.Piece> soon = rest.subList(0, Math.min(LOOKAHEAD, rest.size()));
    if (1 + stepsFor(soon, wanted, out) < stepsFor(soon, rotation, out)) {
      new BitSteps(out).rotateLeft(register, Math.floorMod(wanted - rotation, bits()));
      rotation = wanted;
    }
  }

  private int bits() {
    return ((Type.Word) register.type()).bits();
  }

  private boolean areInOrder(List<BitField.Piece> rest) {
    return rest.stream().allMatch(window::isInOrder);
  }

  private int stepsFor(List<BitField.Piece> soon, int rotated, LoweredBlock out) {
    return out.block(trial -> soon.forEach(piece -> move(piece, rotated, register, trial))).size();
  }

  private void move(BitField.Piece piece, int rotated, Place.Var result, LoweredBlock out) {
    int from = (window.placeOf(piece) + rotated) % bits();
    boolean zeroAbove = from + piece.width() == (rotated == 0 ? window.top() : bits());
    new BitSteps(out)
        .move(result, register, from, piece.width(), piece.offset(), above(piece, zeroAbove));
  }

  private static Above above(BitField.Piece piece, boolean alreadyZero) {
    BitField field = piece.field();
    if (piece.isTopmost() && (field.width() == field.itemBits() || field.isReversedApart())) {
      return Above.LEAVE;
    }
    if (piece.isTopmost() && field.isSigned()) {
      return Above.SIGN;
    }
    return alreadyZero ? Above.LEAVE : Above.ZERO;
  }
}
