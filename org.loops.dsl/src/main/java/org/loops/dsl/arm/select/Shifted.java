package org.loops.dsl.arm.select;

import java.util.Optional;
import org.loops.dsl.arm.isa.Shift;
import org.loops.dsl.backend.select.WordPatterns;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;

/** A word, and the constant count that an instruction can shift it by at no cost. */
record Shifted(Expr word, Shift shift, int count) {
  /** Looks at the low bits of an expression. */
  static Optional<Shifted> of(Expr expr, int bits) {
    if (!(WordPatterns.stripped(expr, bits) instanceof Expr.Binary node) || node.lanes() > 1) {
      return Optional.empty();
    }
    if (node.op() == BinaryOp.MULTIPLY && node.left() instanceof Expr.Constant) {
      node = node.mirrored();
    }
    if (!(node.right() instanceof Expr.Constant known)) {
      return Optional.empty();
    }
    int count = known.value().intValue();
    Shifted shifted =
        switch (node.op()) {
          case MULTIPLY ->
              Integer.bitCount(count) == 1
                  ? new Shifted(node.left(), Shift.LSL, Integer.numberOfTrailingZeros(count))
                  : null;
          case SHIFT_LEFT -> new Shifted(node.left(), Shift.LSL, count);
          case SHIFT_RIGHT ->
              new Shifted(node.left(), node.signed() ? Shift.ASR : Shift.LSR, count);
          case ROTATE_LEFT -> new Shifted(node.left(), Shift.ROR, -count & 31);
          case ROTATE_RIGHT -> new Shifted(node.left(), Shift.ROR, count & 31);
          default -> null;
        };
    int width = WordPatterns.bits(node);
    return Optional.ofNullable(shifted)
        .filter(each -> width == Integer.SIZE || (width < Integer.SIZE && each.shift == Shift.LSL))
        .filter(each -> 0 < each.count && each.count <= each.shift.counts().most());
  }
}
