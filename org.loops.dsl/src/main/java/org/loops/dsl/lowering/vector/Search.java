package org.loops.dsl.lowering.vector;

import static org.loops.dsl.ir.Type.Word.U32;
import static org.loops.dsl.ir.Type.Word.U64;

import java.util.List;
import java.util.Optional;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Values;

/**
 * What a quantified loop looks for. Vector code only skips the turns that decide nothing, and the
 * plain loop then goes on. It finds the deciding element itself, and so sets all that it should.
 *
 * @param missing how many more turns must count, for the quantifier N. It is positive
 * @param declassifies whether the loop's statements declassify a value
 */
record Search(Optional<Place.Var> missing, boolean declassifies) {
  /** Whether a turn leaves nothing behind, so that it may be skipped or repeated at will. */
  boolean isPure(Turn turn) {
    return missing.isEmpty() && !turn.hasEffects();
  }

  /** Leaves if the turns with a bit in {@code bytes} decide, and counts them otherwise. */
  void decide(Place.Var bytes, BlockCode code, Statement.Label decided, CodeBuffer out) {
    if (declassifies) {
      // The branch shows no more than that of the plain loop, which is there to be checked.
      Operator declassify = new Operator.Primitive(Operator.Kind.DECLASSIFY, Long.SIZE);
      out.add(new Statement.Operation(List.of(), declassify, List.of(bytes), out.site()));
    }
    long none = code.isInverted() ? Node.mask(code.shape.bits() / 8) : 0;
    if (missing.isEmpty()) {
      out.when(
          Values.apply(BinaryOp.NOT_EQUAL, bytes, Expr.word(none, U32)),
          then -> then.exit(decided));
      return;
    }
    if (code.isInverted()) {
      out.update(bytes, BinaryOp.XOR, none);
    }
    Place.Var hits = inTurns(countOnes(bytes, out), code, out);
    out.when(
        Values.apply(BinaryOp.GREATER_OR_EQUAL, hits, missing.get()), then -> then.exit(decided));
    out.update(missing.get(), BinaryOp.SUBTRACT, hits);
  }

  /** How many turns of a block come before the first one with a bit in {@code bytes}. */
  static Place.Var turnsBefore(Place.Var bytes, BlockCode code, CodeBuffer out) {
    long all = Node.mask(code.shape.bits() / 8);
    if (code.isInverted()) {
      out.update(bytes, BinaryOp.XOR, all);
    }
    if (code.shape.descending()) {
      for (int distance = code.maskLane() / 8; distance < code.shape.bits() / 8; distance *= 2) {
        out.update(bytes, BinaryOp.OR, shifted(bytes, distance, out));
      }
      out.update(bytes, BinaryOp.XOR, all);
    } else {
      Place.Var below = out.hold("below", bytes);
      out.update(below, BinaryOp.SUBTRACT, 1);
      out.update(bytes, BinaryOp.XOR, -1);
      out.update(bytes, BinaryOp.AND, below);
    }
    return inTurns(countOnes(bytes, out), code, out);
  }

  private static Place.Var inTurns(Place.Var bytes, BlockCode code, CodeBuffer out) {
    if (code.maskLane() > 8) {
      out.update(bytes, BinaryOp.SHIFT_RIGHT, Integer.numberOfTrailingZeros(code.maskLane() / 8));
    }
    return out.hold("turns", Values.as(U64, bytes));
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
