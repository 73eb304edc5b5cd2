package org.loops.dsl.lowering;

import static org.loops.dsl.ir.Values.ONE;
import static org.loops.dsl.ir.Values.ZERO;
import static org.loops.dsl.ir.Values.apply;
import static org.loops.dsl.ir.Values.as;
import static org.loops.dsl.ir.Values.minus;
import static org.loops.dsl.ir.Values.plus;
import static org.loops.dsl.ir.Values.times;

import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Domain;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.ForLoop;
import org.loops.dsl.ir.IterationSpace;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Rewriter;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.lowering.block.LoweredBlock;

/**
 * Visits the elements of a domain, for a for-each or a quantified loop. An unrolled loop becomes
 * Jasmin's own {@code for} over the positions, and any other a {@link BottomTestedLoop}.
 */
final class ForEachLoops {
  /** Adds what is done for one element, after applying {@code copy} to the programmer's code. */
  interface Visit {
    void add(Rewriter copy, LoweredBlock out);
  }

  private final ForLoop loop;
  private final IterationSpace space;
  private final Place.Var element;
  private final boolean keepsLast;
  private final Visit visit;

  private ForEachLoops(ForLoop loop, boolean keepsLast, Visit visit) {
    this.loop = loop;
    this.space = loop.space();
    this.element = space.element();
    this.keepsLast = keepsLast;
    this.visit = visit;
  }

  static void lower(ForLoop loop, LoweredBlock out) {
    new ForEachLoops(loop, true, (copy, inner) -> inner.lower(copy.block(loop.body()))).lower(out);
  }

  /** For a quantified loop, whose element and index have no value once it runs out. */
  static void search(ForLoop loop, LoweredBlock out, Visit visit) {
    new ForEachLoops(loop, false, visit).lower(out);
  }

  private void lower(LoweredBlock out) {
    Optional<Domain.Words> words = space.sequence().flatMap(Domain.Sequence::contiguous);
    if (words.isPresent()) {
      words(words.get(), out);
    } else if (space.sequence().isPresent()) {
      list(out);
    } else if (loop.isUnrolled()) {
      unrolledRange(out);
    } else {
      new RangeLoops(loop, this::rolledBody).lower(keepsLast, out);
    }
  }

  private void rolledBody(LoweredBlock out) {
    visit.add(new Rewriter() {}, out);
  }

  private void words(Domain.Words words, LoweredBlock out) {
    Expr count = Values.asInt(words.count());
    if (loop.isUnrolled()) {
      String cure = "a run-time loop has no `#inline`, no `inline int` and no register array";
      LoopEnds.requireKnown("length", count, cure, out);
    }
    if (loop.isUnrolled() || Values.isStatic(count)) {
      if (words.first() instanceof Place.Element cell && Values.isStatic(cell.index())) {
        requireInBounds(cell, count, out);
      }
      LoopEnds.requireIndexHolds(space, count, out);
    }
    if (!loop.isUnrolled()) {
      CellLoops.lower(loop, words, keepsLast, this::rolledBody, out);
      return;
    }
    UnaryOperator<Expr> typed =
        cell -> element.type() instanceof Type.Int ? as(Type.INT, cell) : cell;
    UnrolledCounters counters = new UnrolledCounters(out);
    unrolled(counters, count, out, (at, copy) -> copy.assign(element, typed.apply(words.at(at))));
  }

  private static void requireInBounds(Place.Element first, Expr count, LoweredBlock out) {
    Variable array = first.variable();
    Expr start = times(first.index(), Expr.integer(first.scale()));
    Expr end = plus(start, times(count, Expr.integer(first.bytes())));
    Expr size = Expr.integer(((Type.Array) array.type()).bytes());
    Expr startsInside = apply(BinaryOp.LESS_OR_EQUAL, ZERO, first.index());
    Expr fits = apply(BinaryOp.AND, startsInside, apply(BinaryOp.LESS_OR_EQUAL, end, size));
    String message = "this slice does not lie within `%s`, which is `%s`";
    out.require(
        fits,
        count instanceof Expr.Constant ? first.index() : count,
        Diagnostic.of(Code.OUT_OF_BOUNDS, first.span(), message.formatted(array, array.type())));
  }

  private void unrolledRange(LoweredBlock out) {
    Expr low = LoopEnds.fixed("first", LoopEnds.known(space.low(), element, out), element, out);
    Expr high = LoopEnds.known(space.high(), element, out);
    Expr count = space.withEnds(end -> end.with(end.equals(space.low()) ? low : high)).count();
    LoopEnds.requireIndexHolds(space, count, out);
    UnrolledCounters counters = new UnrolledCounters(out);
    Place.Var value = counters.constantFor(element);
    unrolled(counters, count, out, (index, copy) -> copy.assign(value, plus(low, index)));
  }

  /** The body stands once, after a compile-time choice of the item, however long the list is. */
  private void list(LoweredBlock out) {
    List<Expr> items =
        IntStream.range(0, space.constantCount().orElseThrow().intValueExact())
            .mapToObj(position -> space.elementAt(Expr.integer(position)))
            .toList();
    LoopEnds.requireIndexHolds(space, space.count(), out);
    UnrolledCounters counters = new UnrolledCounters(out);
    boolean constants = items.stream().allMatch(Values::isStatic);
    Place.Var target = constants ? counters.constantFor(element) : element;
    UnaryOperator<Expr> number =
        item -> Values.asInt(LoopEnds.checked("element", item, element, out));
    List<Expr> values = constants ? items.stream().map(number).toList() : items;
    unrolled(counters, space.count(), out, (index, copy) -> pick(target, values, index, 0, copy));
  }

  private static void pick(
      Place.Var target, List<Expr> items, Expr index, int first, LoweredBlock out) {
    if (items.size() == 1) {
      out.assign(target, items.get(0));
      return;
    }
    int half = items.size() / 2;
    out.choose(
        apply(BinaryOp.LESS, index, Expr.integer((long) first + half)),
        early -> pick(target, items.subList(0, half), index, first, early),
        late -> pick(target, items.subList(half, items.size()), index, first + half, late));
  }

  /** One copy for each index, in which {@code fetch} sets the element. */
  private void unrolled(
      UnrolledCounters counters,
      Expr count,
      LoweredBlock out,
      BiConsumer<Expr, LoweredBlock> fetch) {
    String name = element.variable().name() + "_turn";
    Place.Var index = space.index().map(counters::constantFor).orElseGet(() -> out.inlineInt(name));
    out.unrolled(
        index,
        space.down() ? minus(count, ONE) : ZERO,
        space.down() ? Expr.integer(-1) : count,
        space.down(),
        copy -> {
          fetch.accept(index, copy);
          counters.assignAll(copy);
          visit.add(counters, copy);
        });
  }
}
