package org.loops.dsl.lowering;

import static org.loops.dsl.ir.Values.ONE;
import static org.loops.dsl.ir.Values.ZERO;
import static org.loops.dsl.ir.Values.apply;
import static org.loops.dsl.ir.Values.as;
import static org.loops.dsl.ir.Values.asInt;
import static org.loops.dsl.ir.Values.minus;

import java.util.Optional;
import java.util.function.Consumer;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.ForLoop;
import org.loops.dsl.ir.IterationSpace;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.lowering.BottomTestedLoop.Induction;
import org.loops.dsl.lowering.block.LoweredBlock;

/**
 * The run-time loop over a range. Its element is its position, so {@code for x in (a..b) { body }}
 * becomes {@code if a <= b { x = a; while { body } (x != b) { x += 1; } }}.
 */
final class RangeLoops {
  private final IterationSpace space;
  private final Place.Var element;
  private final boolean halfOpen;
  private final Consumer<LoweredBlock> body;

  RangeLoops(ForLoop loop, Consumer<LoweredBlock> body) {
    this.space = loop.space();
    this.element = space.element();
    this.halfOpen = !space.high().included();
    this.body = out -> CounterSpills.around(loop.spill(), element, out, body);
  }

  /** With {@code keepsLast}, the element must have its last value after the loop. */
  void lower(boolean keepsLast, LoweredBlock out) {
    Expr low = LoopEnds.checked(space.low(), element, out);
    Expr high = LoopEnds.checked(space.high(), element, out);
    if (Values.isStatic(low) && Values.isStatic(high)) {
      Expr count = space.withEnds(end -> end.with(asInt(end.typed()))).count();
      LoopEnds.requireIndexHolds(space, count, out);
    }
    if (space.down()) {
      downwards(low, high, out);
    } else if (halfOpen && !Values.isStatic(high)) {
      upToBound(low, high, keepsLast, out);
    } else {
      upToLast(low, high, out);
    }
  }

  private void upToLast(Expr low, Expr high, LoweredBlock out) {
    boolean known = Values.isStatic(low) && Values.isStatic(high);
    Expr last =
        LoopEnds.comparable(
            halfOpen ? as(element.type(), minus(asInt(high), ONE)) : high, element, out);
    Expr first = start(low, known, out);
    out.when(
        hasElements(isLowest(low) ? low : first, known || halfOpen ? high : last),
        some -> loop(first, ZERO, 1).through(last, some));
  }

  private void upToBound(Expr low, Expr high, boolean keepsLast, LoweredBlock out) {
    Expr bound = LoopEnds.comparable(high, element, out);
    out.assign(element, low);
    out.when(
        hasElements(element, bound),
        some -> {
          loop(element, ZERO, 1).until(bound, some);
          if (keepsLast) {
            some.update(element, BinaryOp.SUBTRACT, as(element.type(), ONE));
          }
        });
  }

  private void downwards(Expr low, Expr high, LoweredBlock out) {
    boolean known = Values.isStatic(low) && Values.isStatic(high);
    Expr last = LoopEnds.comparable(low, element, out);
    Expr first = start(high, known, out);
    // The distance between two signed ends may not be a signed value.
    Type.Word plain = Type.Word.of(((Type.Word) element.type()).bits());
    Expr distance =
        known
            ? minus(asInt(high), asInt(low))
            : apply(BinaryOp.SUBTRACT, as(plain, first), as(plain, last));
    BottomTestedLoop loop = loop(first, distance, -1);
    out.when(
        hasElements(known ? low : last, first),
        halfOpen ? some -> loop.after(last, some) : some -> loop.through(last, some));
  }

  /** A first value that takes code to compute is computed into the element, ahead of the test. */
  private Expr start(Expr end, boolean known, LoweredBlock out) {
    if (known || end instanceof Expr.Constant) {
      return end;
    }
    out.assign(element, end);
    return element;
  }

  private Expr hasElements(Expr low, Expr high) {
    BinaryOp order = halfOpen ? BinaryOp.LESS : BinaryOp.LESS_OR_EQUAL;
    return !halfOpen && isLowest(low)
        ? new Expr.Truth(true)
        : Values.folded(Expr.Binary.of(order, low, high, element.type()));
  }

  private boolean isLowest(Expr low) {
    return low.equals(as(element.type(), Values.integer(((Type.Word) element.type()).min())));
  }

  private BottomTestedLoop loop(Expr first, Expr firstIndex, int stride) {
    Optional<Induction> index =
        space.index().map(each -> new Induction(each, as(each.type(), firstIndex), stride));
    return new BottomTestedLoop(
        new Induction(element, first, stride), index.stream().toList(), body);
  }
}
