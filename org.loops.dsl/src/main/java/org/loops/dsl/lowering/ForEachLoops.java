package org.loops.dsl.lowering;

import static org.loops.dsl.ir.Values.ONE;
import static org.loops.dsl.ir.Values.ZERO;
import static org.loops.dsl.ir.Values.apply;
import static org.loops.dsl.ir.Values.as;
import static org.loops.dsl.ir.Values.minus;
import static org.loops.dsl.ir.Values.plus;
import static org.loops.dsl.ir.Values.times;

import java.math.BigInteger;
import java.util.List;
import java.util.function.Consumer;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.ir.Annotations;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Domain;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.ForEach;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Rewriter;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.ir.Variable;

/**
 * Visits the elements of a domain, for a for-each or a quantified loop. A rolled loop runs a
 * position from a first to a last value and tests it for equality at the bottom, so it never steps
 * past the last, and element and index keep their last values.
 */
final class ForEachLoops {
  /** Adds what is done for one element, after applying {@code copy} to the programmer's code. */
  interface Visit {
    void add(Rewriter copy, LoweredBlock out);
  }

  private static final int WIDEST_SCALE = 8;

  private final ForEach loop;
  private final Place.Var element;
  private final Visit visit;

  private ForEachLoops(ForEach loop, Visit visit) {
    this.loop = loop;
    this.element = loop.element();
    this.visit = visit;
  }

  static void lower(ForEach loop, LoweredBlock out) {
    new ForEachLoops(loop, (copy, inner) -> inner.lower(copy.block(loop.body()))).lower(out);
  }

  /** For a quantified loop, which has no index, and whose element has no value once it runs out. */
  static void search(ForEach loop, LoweredBlock out, Visit visit) {
    new ForEachLoops(loop, visit).lower(out);
  }

  private void lower(LoweredBlock out) {
    if (loop.domain() instanceof Domain.Range range) {
      if (loop.isUnrolled()) {
        unrolledRange(range, out);
      } else {
        rolledRange(range, out);
      }
    } else if (loop.domain() instanceof Domain.Cells cells) {
      cells(slice((Place.Named) cells.array()), out);
    } else {
      list(loop.domain().operands(), out);
    }
  }

  private void rolledRange(Domain.Range range, LoweredBlock out) {
    Expr low = LoopParts.end("first value", range.low(), element, out);
    Expr written = LoopParts.end("last value", range.high(), element, out);
    boolean known = Values.isStatic(low) && Values.isStatic(written);
    if (known) {
      requireIndexHolds(minus(Values.asInt(written), Values.asInt(low)), out);
    }
    Expr high = LoopParts.comparable(written, element, out);
    boolean lowest =
        low.equals(as(element.type(), Values.integer(((Type.Word) element.type()).min())));
    Expr first = low instanceof Expr.Constant || known ? low : element;
    if (first.equals(element)) {
      out.assign(element, low);
    }
    Expr anyElement =
        lowest
            ? new Expr.Truth(true)
            : apply(BinaryOp.LESS_OR_EQUAL, first, known ? written : high);
    out.when(
        anyElement,
        some -> {
          List<Walker> walkers =
              loop.index()
                  .map(
                      index ->
                          List.of(
                              new Walker(index, as(index.type(), ZERO), 1),
                              new Walker(element, first, 1)))
                  .orElse(List.of(new Walker(element, first, 1)));
          walk(walkers, high, some, nothing -> {});
        });
  }

  /** A variable that starts at {@code first} and grows by {@code stride} with each element. */
  private record Walker(Place.Var variable, Expr first, int stride) {
    Expr step() {
      return as(variable.type(), Expr.integer(stride));
    }

    void advance(LoweredBlock out) {
      out.update(variable, BinaryOp.ADD, step());
    }
  }

  /** The last walker is the position, which ends the loop when it has been {@code last}. */
  private void walk(
      List<Walker> walkers, Expr last, LoweredBlock out, Consumer<LoweredBlock> fetch) {
    Place.Var position = walkers.get(walkers.size() - 1).variable();
    Expr more = Expr.Binary.of(BinaryOp.NOT_EQUAL, position, last, position.type());
    Consumer<LoweredBlock> advance = inner -> walkers.forEach(walker -> walker.advance(inner));
    Consumer<LoweredBlock> body =
        inner -> {
          fetch.accept(inner);
          LoopParts.spilling(
              loop.spill(), position, inner, rest -> visit.add(new Rewriter() {}, rest));
        };
    walkers.forEach(walker -> out.assign(walker.variable(), walker.first()));
    out.loop(position, out.block(body), more, out.block(advance));
  }

  private static Place.Slice slice(Place.Named array) {
    return array instanceof Place.Slice slice
        ? slice
        : new Place.Slice(array.variable(), ZERO, (Type.Array) array.type(), true, array.span());
  }

  private void cells(Place.Slice slice, LoweredBlock out) {
    int length = slice.type().length();
    requireInBounds(slice, out);
    requireIndexHolds(Expr.integer(length - 1L), out);
    if (loop.isUnrolled()) {
      int stride = slice.scaled() ? 1 : slice.cell().bytes();
      Unrolling unrolling = new Unrolling(out);
      unrolled(
          unrolling,
          Expr.integer(length),
          out,
          (turn, copy) -> {
            Expr index = plus(slice.index(), times(turn, Expr.integer(stride)));
            Expr cell = cell(slice.variable(), slice, index, slice.scaled());
            copy.assign(element, element.type() instanceof Type.Int ? as(Type.INT, cell) : cell);
          });
    } else if (length > 0) {
      rolledCells(slice, out);
    }
  }

  private void requireInBounds(Place.Slice slice, LoweredBlock out) {
    if (Values.isStatic(slice.index())) {
      int spare = ((Type.Array) slice.variable().type()).bytes() - slice.bytes();
      String message = "this slice does not lie within `%s`, which is `%s`";
      out.require(
          Values.between(
              BigInteger.ZERO,
              slice.index(),
              BigInteger.valueOf(Math.floorDiv(spare, slice.scale()))),
          slice.index(),
          Diagnostic.of(
              Code.OUT_OF_BOUNDS,
              slice.span(),
              message.formatted(slice.variable(), slice.variable().type())));
    }
  }

  private void rolledCells(Place.Slice slice, LoweredBlock out) {
    Variable array = indexable(slice, out);
    int size = slice.cell().bytes();
    Expr lastCell = Expr.integer(slice.type().length() - 1L);
    Place.Var position =
        loop.index()
            .orElseGet(() -> out.register(element.variable().name() + "_at", Type.Word.U64));
    Walker counting = new Walker(position, as(position.type(), ZERO), 1);
    boolean addressable =
        slice.scaled()
            && size <= WIDEST_SCALE
            && Values.isStatic(slice.index())
            && Values.isAddressable(new Expr.Convert(position, Type.INT, false));
    if (addressable) {
      Expr cell = cell(array, slice, plus(Values.asInt(position), slice.index()), true);
      walk(
          List.of(counting),
          as(position.type(), lastCell),
          out,
          inner -> inner.assign(element, cell));
      return;
    }
    Expr offset = Values.asAddress(times(slice.index(), Expr.integer(slice.scale())));
    if (loop.index().isEmpty()) {
      Expr first = Values.isStatic(offset) ? offset : position;
      if (first.equals(position)) {
        out.assign(position, offset);
      }
      Expr extent = as(Type.Word.U64, times(lastCell, Expr.integer(size)));
      Expr last = LoopParts.comparable(plus(first, extent), position, out);
      Expr cell = cell(array, slice, Values.asInt(position), false);
      walk(
          List.of(new Walker(position, first, size)),
          last,
          out,
          inner -> inner.assign(element, cell));
      return;
    }
    Place.Var at = out.register(element.variable().name() + "_at", Type.Word.U64);
    Expr cell = cell(array, slice, Values.asInt(at), false);
    walk(
        List.of(new Walker(at, offset, size), counting),
        as(position.type(), lastCell),
        out,
        inner -> inner.assign(element, cell));
  }

  /** Position-independent code reaches the cells of a global only through a pointer. */
  private static Variable indexable(Place.Slice slice, LoweredBlock out) {
    Variable array = slice.variable();
    if (array.storage() != Storage.GLOBAL) {
      return array;
    }
    Variable pointer =
        new Variable(
            array.name() + "_cells",
            array.type(),
            Storage.REG_PTR,
            true,
            Annotations.NONE,
            slice.span());
    out.assign(pointer.at(slice.span()), array.at(slice.span()));
    return pointer;
  }

  private static Expr cell(Variable array, Place.Slice slice, Expr index, boolean scaled) {
    return new Place.Element(array, index, slice.cell(), scaled, false, slice.span());
  }

  private void unrolledRange(Domain.Range range, LoweredBlock out) {
    Expr written = LoopParts.unrolledEnd("first value", range.low(), element, out);
    Expr low = LoopParts.fixed("first", written, element, out);
    Expr high = LoopParts.unrolledEnd("last value", range.high(), element, out);
    requireIndexHolds(minus(high, low), out);
    Unrolling unrolling = new Unrolling(out);
    Place.Var value = unrolling.constantFor(element);
    unrolled(
        unrolling,
        plus(minus(high, low), ONE),
        out,
        (turn, copy) -> copy.assign(value, plus(low, turn)));
  }

  private void requireIndexHolds(Expr last, LoweredBlock out) {
    if (loop.index().isPresent() && loop.index().get().type() instanceof Type.Word type) {
      Place.Var index = loop.index().get();
      String message = "the last index of this loop does not fit `%s`, which is `%s`";
      out.require(
          apply(BinaryOp.LESS_OR_EQUAL, last, Values.integer(type.max())),
          last,
          Diagnostic.of(Code.BAD_DOMAIN, index.span(), message.formatted(index.variable(), type)));
    }
  }

  /** The body stands once, after a compile-time choice of the item, however long the list is. */
  private void list(List<Expr> items, LoweredBlock out) {
    requireIndexHolds(Expr.integer(items.size() - 1L), out);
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
        ZERO,
        count,
        false,
        copy -> {
          fetch.add(turn, copy);
          unrolling.assignAll(copy);
          visit.add(unrolling, copy);
        });
  }
}
