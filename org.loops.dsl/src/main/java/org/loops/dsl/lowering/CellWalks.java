package org.loops.dsl.lowering;

import static org.loops.dsl.ir.Values.ONE;
import static org.loops.dsl.ir.Values.ZERO;
import static org.loops.dsl.ir.Values.apply;
import static org.loops.dsl.ir.Values.as;
import static org.loops.dsl.ir.Values.asInt;
import static org.loops.dsl.ir.Values.minus;
import static org.loops.dsl.ir.Values.plus;
import static org.loops.dsl.ir.Values.times;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.loops.dsl.ir.Annotations;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Domain;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.ForEach;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Spill;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.lowering.Walk.Walker;

/**
 * The run-time loop over the cells of an array or the words of memory. Its position counts them. If
 * no addressing mode leads from there to the cell, a cursor in bytes moves along.
 */
final class CellWalks {
  private static final int WIDEST_SCALE = 8;

  private final ForEach loop;
  private final Domain.Words words;
  private final int size;
  private final int direction;
  private final Consumer<LoweredBlock> body;

  private CellWalks(ForEach loop, Domain.Words words, Consumer<LoweredBlock> body) {
    this.loop = loop;
    this.words = words;
    this.size = ((Type.Word) words.first().type()).bytes();
    this.direction = loop.reversed() ? -1 : 1;
    this.body = body;
  }

  /** With {@code keepsLast}, the index must have its last value after the loop. */
  static void lower(
      ForEach loop,
      Domain.Words words,
      boolean keepsLast,
      Consumer<LoweredBlock> body,
      LoweredBlock out) {
    Expr count = words.count();
    if (Values.isStatic(count)) {
      out.when(
          apply(BinaryOp.GREATER, asInt(count), ZERO),
          some ->
              new CellWalks(loop, indexable(words, some), body)
                  .fixed(minus(asInt(count), ONE), some));
    } else {
      new CellWalks(loop, indexable(words, out), body).counted(keepsLast, out);
    }
  }

  /** Position-independent code reaches the cells of a global only through a pointer. */
  private static Domain.Words indexable(Domain.Words words, LoweredBlock out) {
    if (!(words.first() instanceof Place.Element cell
        && cell.variable().storage() == Storage.GLOBAL)) {
      return words;
    }
    Variable array = cell.variable();
    Variable pointer =
        new Variable(
            array.name() + "_cells",
            array.type(),
            Storage.REG_PTR,
            true,
            Annotations.NONE,
            cell.span());
    out.assign(pointer.at(cell.span()), array.at(cell.span()));
    return new Domain.Words(
        new Place.Element(
            pointer, cell.index(), cell.cell(), cell.scaled(), cell.aligned(), cell.span()),
        words.count());
  }

  /** The last position is known at compile time, and fits the index. */
  private void fixed(Expr last, LoweredBlock out) {
    Place.Var position = loop.index().orElseGet(() -> hidden(out));
    boolean isSeen = loop.index().isPresent() || loop.spill().flatMap(Spill::slot).isPresent();
    if (isSeen || loop.reversed() || isAddressable(position)) {
      Expr end = as(position.type(), loop.reversed() ? ZERO : last);
      walk(position, loop.reversed() ? last : ZERO, out)
          .through(LoopParts.comparable(end, position, out), out);
      return;
    }
    // Nobody sees the position, so the cursor alone will do.
    Expr first = Values.isStatic(start()) ? start() : position;
    if (first.equals(position)) {
      out.assign(position, start());
    }
    Expr end = LoopParts.comparable(plus(first, bytes(last)), position, out);
    new Walk(new Walker(position, first, size), List.of(), turn(atCursor(position), position))
        .through(end, out);
  }

  /** An index of fewer than 64 bits may wrap, so it cannot be the position. */
  private void counted(boolean keepsLast, LoweredBlock out) {
    Optional<Place.Var> wide =
        loop.index().filter(index -> ((Type.Word) index.type()).bits() == Long.SIZE);
    Place.Var position = wide.orElseGet(() -> hidden(out));
    Expr count = LoopParts.comparable(words.count(), position, out);
    Expr isPositive = apply(BinaryOp.GREATER, count, as(count.type(), ZERO));
    if (loop.reversed()) {
      out.when(
          isPositive, some -> walk(position, count, some).after(as(position.type(), ZERO), some));
      return;
    }
    Expr end = LoopParts.comparable(as(position.type(), count), position, out);
    out.assign(position, as(position.type(), ZERO));
    out.when(
        isPositive,
        some -> {
          walk(position, ZERO, some).until(end, some);
          if (keepsLast && wide.isPresent()) {
            some.update(position, BinaryOp.SUBTRACT, as(position.type(), ONE));
          }
        });
  }

  private Walk walk(Place.Var position, Expr first, LoweredBlock out) {
    List<Walker> others = new ArrayList<>();
    Place cell = words.at(asInt(position));
    if (!isAddressable(position)) {
      Place.Var cursor = hidden(out);
      others.add(
          new Walker(
              cursor, first.equals(ZERO) ? start() : offset(bytes(first)), direction * size));
      cell = atCursor(cursor);
    }
    loop.index()
        .filter(index -> !index.equals(position))
        .ifPresent(index -> others.add(new Walker(index, as(index.type(), first), direction)));
    return new Walk(
        new Walker(position, as(position.type(), first), direction),
        others,
        turn(cell, loop.index().orElse(position)));
  }

  private Consumer<LoweredBlock> turn(Place cell, Place.Var spilled) {
    return out -> {
      out.assign(loop.element(), cell);
      LoopParts.spilling(loop.spill(), spilled, out, body);
    };
  }

  private Place.Var hidden(LoweredBlock out) {
    return out.register(loop.element().variable().name() + "_at", Type.Word.U64);
  }

  private boolean isAddressable(Place.Var position) {
    boolean hasRoom =
        words.first() instanceof Place.Element cell
            ? cell.scaled() && Values.isStatic(cell.index())
            : Values.isAddressable(start());
    return hasRoom
        && size <= WIDEST_SCALE
        && Values.isAddressable(new Expr.Convert(position, Type.INT, false));
  }

  /** The cursor of the first cell: its address, or its offset in the array. */
  private Expr start() {
    return words.first() instanceof Place.Element cell
        ? Values.asAddress(times(cell.index(), Expr.integer(cell.scale())))
        : ((Place.Memory) words.first()).address();
  }

  private Expr offset(Expr bytes) {
    return Values.folded(Expr.Binary.of(BinaryOp.ADD, start(), bytes, Type.Word.U64));
  }

  private Expr bytes(Expr cells) {
    return Values.asAddress(times(asInt(cells), Expr.integer(size)));
  }

  private Place atCursor(Place.Var cursor) {
    if (words.first() instanceof Place.Element cell) {
      return new Place.Element(
          cell.variable(), asInt(cursor), cell.cell(), false, cell.aligned(), cell.span());
    }
    Place.Memory word = (Place.Memory) words.first();
    return new Place.Memory(cursor, word.type(), word.aligned(), word.span());
  }
}
