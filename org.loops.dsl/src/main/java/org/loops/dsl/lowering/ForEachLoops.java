package org.loops.dsl.lowering;

import static org.loops.dsl.ir.Values.ONE;
import static org.loops.dsl.ir.Values.ZERO;
import static org.loops.dsl.ir.Values.apply;
import static org.loops.dsl.ir.Values.as;
import static org.loops.dsl.ir.Values.minus;
import static org.loops.dsl.ir.Values.plus;
import static org.loops.dsl.ir.Values.times;

import java.util.List;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Domain;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.ForEach;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Rewriter;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.ir.Variable;

/**
 * Visits the elements of a domain, for a for-each or a quantified loop. An unrolled loop becomes
 * Jasmin's own {@code for} over the positions, and any other a {@link Walk}.
 */
final class ForEachLoops {
  /** Adds what is done for one element, after applying {@code copy} to the programmer's code. */
  interface Visit {
    void add(Rewriter copy, LoweredBlock out);
  }

  private final ForEach loop;
  private final Place.Var element;
  private final boolean keepsLast;
  private final Visit visit;

  private ForEachLoops(ForEach loop, boolean keepsLast, Visit visit) {
    this.loop = loop;
    this.element = loop.element();
    this.keepsLast = keepsLast;
    this.visit = visit;
  }

  static void lower(ForEach loop, LoweredBlock out) {
    new ForEachLoops(loop, true, (copy, inner) -> inner.lower(copy.block(loop.body()))).lower(out);
  }

  /** For a quantified loop, whose element and index have no value once it runs out. */
  static void search(ForEach loop, LoweredBlock out, Visit visit) {
    new ForEachLoops(loop, false, visit).lower(out);
  }

  private void lower(LoweredBlock out) {
    if (loop.domain() instanceof Domain.Range range) {
      if (loop.isUnrolled()) {
        unrolledRange(range, out);
      } else {
        RangeWalks.lower(loop, range, keepsLast, this::rolledBody, out);
      }
    } else if (loop.domain() instanceof Domain.Cells cells) {
      words(cells.asWords(), out);
    } else if (loop.domain() instanceof Domain.Words words) {
      words(words, out);
    } else {
      list(loop.domain().operands(), out);
    }
  }

  private void rolledBody(LoweredBlock out) {
    visit.add(new Rewriter() {}, out);
  }

  private void words(Domain.Words words, LoweredBlock out) {
    Expr count = Values.asInt(words.count());
    if (loop.isUnrolled()) {
      String cure = "a run-time loop has no `#inline`, no `inline int` and no register array";
      LoopParts.requireKnown("length", count, cure, out);
    }
    if (loop.isUnrolled() || Values.isStatic(count)) {
      if (words.first() instanceof Place.Element cell && Values.isStatic(cell.index())) {
        requireInBounds(cell, count, out);
      }
      LoopParts.requireIndexHolds(loop, minus(count, ONE), out);
    }
    if (!loop.isUnrolled()) {
      CellWalks.lower(loop, words, keepsLast, this::rolledBody, out);
      return;
    }
    unrolled(
        new Unrolling(out),
        count,
        out,
        (turn, copy) -> {
          Expr cell = words.at(turn);
          copy.assign(element, element.type() instanceof Type.Int ? as(Type.INT, cell) : cell);
        });
  }

  private static void requireInBounds(Place.Element first, Expr count, LoweredBlock out) {
    Variable array = first.variable();
    Expr end =
        plus(
            times(first.index(), Expr.integer(first.scale())),
            times(count, Expr.integer(first.bytes())));
    Expr fits =
        apply(
            BinaryOp.AND,
            apply(BinaryOp.LESS_OR_EQUAL, ZERO, first.index()),
            apply(BinaryOp.LESS_OR_EQUAL, end, Expr.integer(((Type.Array) array.type()).bytes())));
    String message = "this slice does not lie within `%s`, which is `%s`";
    out.require(
        fits,
        count instanceof Expr.Constant ? first.index() : count,
        Diagnostic.of(Code.OUT_OF_BOUNDS, first.span(), message.formatted(array, array.type())));
  }

  private void unrolledRange(Domain.Range range, LoweredBlock out) {
    Expr written = LoopParts.unrolledEnd("first value", range.low(), element, out);
    Expr low = LoopParts.fixed("first", written, element, out);
    Expr high =
        LoopParts.unrolledEnd(
            range.halfOpen() ? "bound" : "last value", range.high(), element, out);
    Expr count = range.halfOpen() ? minus(high, low) : plus(minus(high, low), ONE);
    LoopParts.requireIndexHolds(loop, minus(count, ONE), out);
    Unrolling unrolling = new Unrolling(out);
    Place.Var value = unrolling.constantFor(element);
    unrolled(unrolling, count, out, (turn, copy) -> copy.assign(value, plus(low, turn)));
  }

  /** The body stands once, after a compile-time choice of the item, however long the list is. */
  private void list(List<Expr> items, LoweredBlock out) {
    LoopParts.requireIndexHolds(loop, Expr.integer(items.size() - 1L), out);
    Unrolling unrolling = new Unrolling(out);
    boolean constants = items.stream().allMatch(Values::isStatic);
    Place.Var target = constants ? unrolling.constantFor(element) : element;
    List<Expr> values =
        constants
            ? items.stream()
                .map(item -> Values.asInt(LoopParts.end("element", item, element, out)))
                .toList()
            : items;
    unrolled(
        unrolling,
        Expr.integer(items.size()),
        out,
        (turn, copy) -> pick(target, values, turn, 0, copy));
  }

  private static void pick(
      Place.Var target, List<Expr> items, Expr turn, int first, LoweredBlock out) {
    if (items.size() == 1) {
      out.assign(target, items.get(0));
      return;
    }
    int half = items.size() / 2;
    out.choose(
        apply(BinaryOp.LESS, turn, Expr.integer((long) first + half)),
        early -> pick(target, items.subList(0, half), turn, first, early),
        late -> pick(target, items.subList(half, items.size()), turn, first + half, late));
  }

  private interface Fetch {
    void add(Expr turn, LoweredBlock copy);
  }

  private void unrolled(Unrolling unrolling, Expr count, LoweredBlock out, Fetch fetch) {
    Place.Var turn =
        loop.index()
            .map(unrolling::constantFor)
            .orElseGet(() -> out.inlineInt(element.variable().name() + "_turn"));
    out.unrolled(
        turn,
        loop.reversed() ? minus(count, ONE) : ZERO,
        loop.reversed() ? Expr.integer(-1) : count,
        loop.reversed(),
        copy -> {
          fetch.add(turn, copy);
          unrolling.assignAll(copy);
          visit.add(unrolling, copy);
        });
  }
}
