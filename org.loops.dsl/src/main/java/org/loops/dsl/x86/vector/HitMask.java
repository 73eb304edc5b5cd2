package org.loops.dsl.x86.vector;

import static org.loops.dsl.ir.Type.Word.U32;
import static org.loops.dsl.ir.Type.Word.U64;

import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Values;
import org.loops.dsl.ir.analysis.Checkpoint;
import org.loops.dsl.lowering.vector.graph.CodeBuffer;
import org.loops.dsl.lowering.vector.graph.Node;
import org.loops.dsl.lowering.vector.legality.Search;
import org.loops.dsl.lowering.vector.plan.BlockCode;

/**
 * Which iterations of a block are hits of a search, as one bit for each byte of a vector. With 8
 * iterations in 16 bytes, hits in the second and the fourth give {@code 0b11001100}.
 *
 * @param noted keeps the mask for the validator, where counting overwrites it
 * @param inverted whether the bits of the hits are the clear ones
 */
record HitMask(Search search, BlockShape shape, Place.Var bytes, Place.Var noted, boolean inverted)
    implements BlockCode.Hits {
  /** Leaves if the iterations with a bit in {@code bytes} decide, and counts them otherwise. */
  void decide(Statement.Label decided, CodeBuffer out) {
    if (search.declassifies()) {
      out.declassify(bytes);
    }

    if (search.missing().isEmpty()) {
      Expr isAny = Values.apply(BinaryOp.NOT_EQUAL, bytes, Expr.word(none(), U32));
      out.when(isAny, then -> then.exit(decided));
      return;
    }
    Place.Var missing = search.missing().get();
    out.add(Checkpoint.note(noted, bytes));
    Place.Var hits = count(out);
    out.when(Values.apply(BinaryOp.GREATER_OR_EQUAL, hits, missing), then -> then.exit(decided));
    out.update(missing, BinaryOp.SUBTRACT, hits);
  }

  /** The mask of a block without a hit. */
  private long none() {
    return inverted ? Node.mask(shape.bits() / 8) : 0;
  }

  private Place.Var count(CodeBuffer out) {
    if (inverted) {
      out.update(bytes, BinaryOp.XOR, none());
    }
    return inIterations(countOnes(bytes, out), out);
  }

  @Override
  public Place.Var recount(CodeBuffer out) {
    out.assign(bytes, noted);
    return count(out);
  }

  /** How many iterations of a block come before the first one with a bit in {@code bytes}. */
  @Override
  public Place.Var iterationsBefore(CodeBuffer out) {
    long all = Node.mask(shape.bits() / 8);
    if (inverted) {
      out.update(bytes, BinaryOp.XOR, all);
    }
    if (shape.descending()) {
      for (int distance = shape.maskLane() / 8; distance < shape.bits() / 8; distance *= 2) {
        out.update(bytes, BinaryOp.OR, shifted(bytes, distance, out));
      }
      out.update(bytes, BinaryOp.XOR, all);
    } else {
      Place.Var below = out.hold("below", bytes);
      out.update(below, BinaryOp.SUBTRACT, 1);
      out.update(bytes, BinaryOp.XOR, -1);
      out.update(bytes, BinaryOp.AND, below);
    }
    return inIterations(countOnes(bytes, out), out);
  }

  @Override
  public Checkpoint.Mask hint() {
    Place.Var word = search.missing().isPresent() ? noted : bytes;
    return new Checkpoint.Mask(
        word, Expr.word(none(), U32), shape.maskLane() / 8, shape.descending(), Expr.word(0, U64));
  }

  private Place.Var inIterations(Place.Var count, CodeBuffer out) {
    if (shape.maskLane() > 8) {
      out.update(count, BinaryOp.SHIFT_RIGHT, Integer.numberOfTrailingZeros(shape.maskLane() / 8));
    }
    // Proofs about emitted Jasmin rely on this name.
    return out.hold("turns", Values.as(U64, count));
  }

  /** Sums ever wider fields in place. POPCNT and TZCNT are not on Intel's DOIT list. */
  private static Place.Var countOnes(Place.Var bits, CodeBuffer out) {
    Place.Var odd = shifted(bits, 1, out);
    out.update(odd, BinaryOp.AND, 0x55555555);
    out.update(bits, BinaryOp.SUBTRACT, odd);
    Place.Var pairs = shifted(bits, 2, out);
    out.update(pairs, BinaryOp.AND, 0x33333333);
    out.update(bits, BinaryOp.AND, 0x33333333);
    out.update(bits, BinaryOp.ADD, pairs);
    out.update(bits, BinaryOp.ADD, shifted(bits, 4, out));
    out.update(bits, BinaryOp.AND, 0x0f0f0f0f);
    out.update(bits, BinaryOp.MULTIPLY, 0x01010101);
    out.update(bits, BinaryOp.SHIFT_RIGHT, 24);
    return bits;
  }

  private static Place.Var shifted(Place.Var bits, int count, CodeBuffer out) {
    Place.Var copy = out.hold("bits", bits);
    out.update(copy, BinaryOp.SHIFT_RIGHT, count);
    return copy;
  }
}
