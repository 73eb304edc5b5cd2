package org.loops.dsl.lowering;

import static org.loops.dsl.ir.Values.ONE;
import static org.loops.dsl.ir.Values.ZERO;
import static org.loops.dsl.ir.Values.apply;
import static org.loops.dsl.ir.Values.as;
import static org.loops.dsl.ir.Values.asInt;
import static org.loops.dsl.ir.Values.minus;

import java.util.function.Consumer;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Domain;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.ForEach;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.lowering.Walk.Walker;

/** The run-time loop over a range. Its element is its position. */
final class RangeWalks {
  private final ForEach loop;
  private final Place.Var element;
  private final boolean halfOpen;
  private final Consumer<LoweredBlock> turn;

  private RangeWalks(ForEach loop, boolean halfOpen, Consumer<LoweredBlock> body) {
    this.loop = loop;
    this.element = loop.element();
    this.halfOpen = halfOpen;
    this.turn = out -> LoopParts.spilling(loop.spill(), element, out, body);
  }

  /** With {@code keepsLast}, the element must have its last value after the loop. */
  static void lower(
      ForEach loop,
      Domain.Range range,
      boolean keepsLast,
      Consumer<LoweredBlock> body,
      LoweredBlock out) {
    Expr low = LoopParts.end("first value", range.low(), loop.element(), out);
    Expr high =
        LoopParts.end(range.halfOpen() ? "bound" : "last value", range.high(), loop.element(), out);
    if (Values.isStatic(low) && Values.isStatic(high)) {
      Expr distance = minus(asInt(high), asInt(low));
      LoopParts.requireIndexHolds(loop, range.halfOpen() ? minus(distance, ONE) : distance, out);
    }
    RangeWalks walks = new RangeWalks(loop, range.halfOpen(), body);
    if (loop.reversed()) {
      walks.downwards(low, high, out);
    } else if (range.halfOpen() && !Values.isStatic(high)) {
      walks.upToBound(low, high, keepsLast, out);
    } else {
      walks.upToLast(low, high, out);
    }
  }

  private void upToLast(Expr low, Expr high, LoweredBlock out) {
    boolean known = Values.isStatic(low) && Values.isStatic(high);
    Expr last =
        LoopParts.comparable(
            halfOpen ? as(element.type(), minus(asInt(high), ONE)) : high, element, out);
    Expr first = start(low, known, out);
    out.when(
        hasElements(isLowest(low) ? low : first, known || halfOpen ? high : last),
        some -> walk(first, ZERO, 1).through(last, some));
  }

  private void upToBound(Expr low, Expr high, boolean keepsLast, LoweredBlock out) {
    Expr bound = LoopParts.comparable(high, element, out);
    out.assign(element, low);
    out.when(
        hasElements(element, bound),
        some -> {
          walk(element, ZERO, 1).until(bound, some);
          if (keepsLast) {
            some.update(element, BinaryOp.SUBTRACT, as(element.type(), ONE));
          }
        });
  }

  private void downwards(Expr low, Expr high, LoweredBlock out) {
    boolean known = Values.isStatic(low) && Values.isStatic(high);
    Expr last = LoopParts.comparable(low, element, out);
    Expr first = start(high, known, out);
    // The distance between two signed ends may not be a signed value.
    Type.Word plain = Type.Word.of(((Type.Word) element.type()).bits());
    Expr distance =
        known
            ? minus(asInt(high), asInt(low))
            : apply(BinaryOp.SUBTRACT, as(plain, first), as(plain, last));
    Walk walk = walk(first, distance, -1);
    out.when(
        hasElements(known ? low : last, first),
        halfOpen ? some -> walk.after(last, some) : some -> walk.through(last, some));
  }

  /** An end that must be computed goes into the element at once. */
  private Expr start(Expr end, boolean known, LoweredBlock out) {
    if (known || end instanceof Expr.Constant) {
      return end;
    }
    out.assign(element, end);
    return element;
  }

  private Expr hasElements(Expr low, Expr high) {
    return !halfOpen && isLowest(low)
        ? new Expr.Truth(true)
        : Values.folded(
            Expr.Binary.of(
                halfOpen ? BinaryOp.LESS : BinaryOp.LESS_OR_EQUAL, low, high, element.type()));
  }

  private boolean isLowest(Expr low) {
    return low.equals(as(element.type(), Values.integer(((Type.Word) element.type()).min())));
  }

  private Walk walk(Expr first, Expr firstIndex, int stride) {
    return new Walk(
        new Walker(element, first, stride),
        loop.index().map(index -> new Walker(index, as(index.type(), firstIndex), stride)).stream()
            .toList(),
        turn);
  }
}
