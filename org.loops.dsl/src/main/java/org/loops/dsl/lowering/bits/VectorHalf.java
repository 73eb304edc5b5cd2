package org.loops.dsl.lowering.bits;

import java.util.List;
import java.util.function.Function;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Type.Word;
import org.loops.dsl.lowering.block.LoweredBlock;

/**
 * 128 bits of a vector under construction. If each variable field is a lane of 8, 16 or 32 bits,
 * one instruction inserts it, straight from memory if it lies there. Otherwise the two limbs are
 * gathered as any other word is, and joined.
 */
record VectorHalf(BitLimb low, BitLimb high) {
  Place.Var build(Function<BitLimb, Place.Var> gather, LoweredBlock out) {
    BitSteps steps = new BitSteps(out);
    if (!hasOnlyLanes(low) || !hasOnlyLanes(high)) {
      return steps.joined(List.of(gather.apply(low), gather.apply(high)));
    }
    Place.Var half =
        low.constants().value() == 0 && high.constants().value() == 0
            ? steps.zeroHalf()
            : steps.joined(List.of(constants(low, out), constants(high, out)));
    List<BitLimb> limbs = List.of(low, high);
    for (int index = 0; index < limbs.size(); index++) {
      BitLimb limb = limbs.get(index);
      for (BitField.Piece piece : limb.variable()) {
        int place = Long.SIZE * index + limb.window().placeOf(piece);
        steps.insertLane(half, piece.field(), place / piece.width());
      }
    }
    return half;
  }

  private static boolean hasOnlyLanes(BitLimb limb) {
    return limb.variable().stream()
        .allMatch(
            piece ->
                List.of(8, 16, 32).contains(piece.width())
                    && piece.width() == piece.field().width()
                    && piece.start() % piece.width() == 0
                    && limb.window().isInOrder(piece));
  }

  private static Place.Var constants(BitLimb limb, LoweredBlock out) {
    Place.Var register = out.register(limb.window().name(), Word.U64);
    out.assign(register, Expr.word(limb.constants().value(), Word.U64));
    return register;
  }
}
