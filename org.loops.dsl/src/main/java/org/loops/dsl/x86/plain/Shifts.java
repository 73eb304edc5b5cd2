package org.loops.dsl.x86.plain;

import static org.loops.dsl.plain.split.Operands.bits;

import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.plain.split.Obstacles;
import org.loops.dsl.plain.split.Operands;

/** Gives a shift or a rotation a count that the processor reads as Jasmin does. */
final class Shifts {

  private Shifts() {}

  /** The longest constant count. */
  private static int longest(Expr.Binary shift) {
    return Operands.isVector(shift)
        ? bits(shift) / shift.lanes()
        : Immediates.countMask(bits(shift));
  }

  static boolean isLong(Expr value) {
    return value instanceof Expr.Binary node
        && node.op().isShift()
        && node.type() instanceof Type.Word
        && node.right() instanceof Expr.Constant count
        && count.value().compareTo(BigInteger.valueOf(longest(node))) > 0;
  }

  /** The count, if the source masks it just as the processor does. */
  static Optional<Expr> unmasked(Expr.Binary shift) {
    return Operands.stripped(shift.right(), countType(shift).bits()) instanceof Expr.Binary and
            && and.op() == BinaryOp.AND
            && Values.folded(and.right()) instanceof Expr.Constant known
            && known.value().equals(mask(shift).value())
        ? Optional.of(and.left())
        : Optional.empty();
  }

  /** Adds the steps for a count that is known only at run time. */
  static Expr count(Place target, Expr.Binary shift, X86Steps steps) {
    if (Values.isStatic(shift.right())) {
      return shift.right();
    }
    Type.Word type = countType(shift);

    Expr written = unmasked(shift).orElse(shift.right());
    Expr count =
        Operands.isRegister(written, type.bits()) && !Operands.isVector(shift)
            ? steps.borrow(
                (Place.Named) Operands.stripped(written, type.bits()), type.bits(), List.of(target))
            : steps.pinned("count", Values.as(type, written));
    return Expr.Binary.of(BinaryOp.AND, count, mask(shift), type);
  }

  /** Adds {@code target = shift}, whose operands are in their places. */
  static void add(Place target, Expr.Binary shift, X86Steps steps) {
    if (!Values.isStatic(shift.right()) || !steps.has(Obstacles.Kind.LONG_SHIFT)) {
      steps.set(target, shift);
      steps.giveBack();
      return;
    }
    Type.Word type = countType(shift);
    Expr count = Values.folded(new Expr.Convert(shift.right(), Type.INT, false));
    Expr longest = Expr.integer(longest(shift));
    boolean fills = shift.signed() || ((Type.Word) shift.type()).isSigned() || shift.lanes() > 1;
    Expr rest = Values.apply(BinaryOp.REMAINDER, count, Expr.integer(bits(shift)));
    Expr saturated =
        switch (shift.op()) {
          case ROTATE_LEFT, ROTATE_RIGHT -> shift.withOperands(shift.left(), Values.as(type, rest));
          default ->
              shift.lanes() > 1 || (fills && shift.op() == BinaryOp.SHIFT_RIGHT)
                  ? shift.withOperands(shift.left(), Values.as(type, longest))
                  : Expr.word(0, (Type.Word) shift.type());
        };
    steps.choose(
        Values.apply(BinaryOp.LESS_OR_EQUAL, count, longest),
        () -> steps.set(target, shift),
        () -> steps.set(target, saturated));
  }

  private static Type.Word countType(Expr.Binary shift) {
    return Operands.isVector(shift) ? Type.Word.U128 : Type.Word.U8;
  }

  private static Expr.Constant mask(Expr.Binary shift) {
    return Operands.isVector(shift)
        ? new Expr.Constant(Type.Word.U64.max(), Type.Word.U128)
        : Expr.word(Immediates.countMask(bits(shift)), Type.Word.U8);
  }
}
