package org.loops.dsl.lowering.vector.plan;

import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Values;
import org.loops.dsl.ir.analysis.Sum;
import org.loops.dsl.lowering.vector.graph.AccessStream;
import org.loops.dsl.lowering.vector.graph.CodeBuffer;
import org.loops.dsl.lowering.vector.graph.Node;
import org.loops.dsl.lowering.vector.graph.ScalarCode;

/**
 * An edge that the blocks of a search must not read across, since the plain loop might stop before
 * it: that of an array, or of the page in which some byte lies that the plain loop surely reads.
 */
public sealed interface ReadBoundary {
  /** No target with vectors has smaller pages. */
  int PAGE = 4096;

  /**
   * A division by a stride is a product with a reciprocal of so many bits. Too low a quotient only
   * ends a chunk early.
   */
  int RECIPROCAL_BITS = 24;

  AccessStream stream();

  /** A new register with how many bytes the stream may move on from the present iteration. */
  Place.Var room(CodeBuffer out);

  /**
   * Where the present iteration reads, for the validator.
   *
   * @param place of a byte, in a page or an array of that size
   * @param ahead how far it reads beyond that, and {@code behind} how far before it
   */
  record Window(Expr place, int size, int ahead, int behind) {}

  Window window(CodeBuffer out);

  /** Whether the plain loop may come to the other side, so that blocks can go on from there. */
  boolean isCrossed();

  /** A new register with how many iterations after the present one stay on this side. */
  default Place.Var iterations(CodeBuffer out) {
    Place.Var room = room(out);
    int stride = Math.abs(stream().stride());
    if (Integer.bitCount(stride) > 1) {
      out.update(room, BinaryOp.MULTIPLY, (1 << RECIPROCAL_BITS) / stride);
      out.update(room, BinaryOp.SHIFT_RIGHT, RECIPROCAL_BITS);
    } else if (stride > 1) {
      out.update(room, BinaryOp.SHIFT_RIGHT, Integer.numberOfTrailingZeros(stride));
    }
    return room;
  }

  /** If even the present iteration may reach across, the room is 0 and the plain loop runs. */
  private static void requireAtMost(Place.Var room, int most, CodeBuffer out) {
    Expr zero = out.hold("zero", out.constant(0));
    Expr isTooMuch = Values.apply(BinaryOp.GREATER, room, out.constant(Math.max(0, most)));
    out.assign(room, Values.choice(isTooMuch, zero, room));
  }

  /**
   * The end of the page of the byte at that offset, in the direction in which the stream moves.
   *
   * @param ahead how far beyond that byte the present iteration may read
   * @param behind how far before it the iteration may read without a sure load
   */
  record OfPage(AccessStream stream, int offset, int ahead, int behind) implements ReadBoundary {
    @Override
    public boolean isCrossed() {
      return true;
    }

    @Override
    public Window window(CodeBuffer out) {
      Expr place = Values.apply(BinaryOp.AND, address(out), out.constant(PAGE - 1));
      return new Window(place, PAGE, ahead, behind);
    }

    private Expr address(CodeBuffer out) {
      return new ScalarCode(out).register(stream.base().plus(offset));
    }

    @Override
    public Place.Var room(CodeBuffer out) {
      Place.Var room = out.hold("room", address(out));
      if (stream.stride() > 0) {
        out.assign(room, new Expr.Unary(Expr.UnaryOp.NOT, room, out.word));
      }
      out.update(room, BinaryOp.AND, PAGE - 1);
      if (ahead + behind > 0) {
        out.advance(room, -ahead);
        requireAtMost(room, PAGE - 1 - ahead - behind, out);
      }
      return room;
    }
  }

  /**
   * The ends of an array, in which an iteration reads between two offsets.
   *
   * @param isCrossed whether a load is guarded, and so may lie outside in an iteration that runs
   */
  record OfArray(AccessStream stream, int lowest, int highest, boolean isCrossed)
      implements ReadBoundary {
    @Override
    public Window window(CodeBuffer out) {
      Expr place = new ScalarCode(out).register(stream.base().plus(lowest));
      int above = highest - lowest;
      return stream.stride() > 0
          ? new Window(place, stream.arrayBytes(), above, 0)
          : new Window(place, stream.arrayBytes(), 0, above);
    }

    @Override
    public Place.Var room(CodeBuffer out) {
      int bytes = stream.arrayBytes();
      Sum<Node> distance =
          stream.stride() > 0
              ? stream.base().times(-1).plus(bytes - 1L - highest)
              : stream.base().plus(lowest);
      Place.Var room = out.hold("room", new ScalarCode(out).register(distance));
      requireAtMost(room, bytes - 1 - (highest - lowest), out);
      return room;
    }
  }
}
