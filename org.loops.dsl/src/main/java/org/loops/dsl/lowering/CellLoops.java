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
import org.loops.dsl.arch.AddressModes;
import org.loops.dsl.ir.Annotations;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Domain;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.ForLoop;
import org.loops.dsl.ir.IterationSpace;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.lowering.BottomTestedLoop.Induction;
import org.loops.dsl.lowering.block.LoweredBlock;

/**
 * The run-time loop over the cells of an array or the words of memory. A position counts them, and
 * each iteration starts with {@code x = a[position]}. Where no addressing mode scales the position,
 * as for {@code u128} cells, a cursor in bytes moves along: {@code x = a.[cursor]}.
 */
final class CellLoops {

  private final ForLoop loop;
  private final IterationSpace space;
  private final Type.Word pointer;
  private final Domain.Words words;
  private final AddressModes modes;
  private final int size;
  private final int direction;
  private final Consumer<LoweredBlock> body;

  private CellLoops(
      ForLoop loop, Domain.Words words, Consumer<LoweredBlock> body, LoweredBlock out) {
    this.loop = loop;
    this.space = loop.space();
    this.pointer = out.pointer();
    this.modes = out.target().addressModes();
    this.words = indexable(words, out);
    this.size = ((Type.Word) words.first().type()).bytes();
    this.direction = space.down() ? -1 : 1;
    this.body = body;
  }

  /** With {@code keepsLast}, the index must have its last value after the loop. */
  static void lower(
      ForLoop loop,
      Domain.Words words,
      boolean keepsLast,
      Consumer<LoweredBlock> body,
      LoweredBlock out) {
    Expr count = words.count();
    if (Values.isStatic(count)) {
      out.when(
          apply(BinaryOp.GREATER, asInt(count), ZERO),
          some ->
              new CellLoops(loop, words, body, some).ofKnownCount(minus(asInt(count), ONE), some));
    } else {
      new CellLoops(loop, words, body, out).ofRunTimeCount(keepsLast, out);
    }
  }

  /** Most targets can index a global only through a pointer to it. */
  private static Domain.Words indexable(Domain.Words words, LoweredBlock out) {
    if (!(words.first() instanceof Place.Element cell && cell.hasStorage(Storage.GLOBAL))
        || out.target().addressModes().indexesGlobals()) {
      return words;
    }
    Variable array = cell.variable();
    String name = array.name() + "_cells";
    Variable cells =
        new Variable(name, array.type(), Storage.REG_PTR, true, Annotations.NONE, cell.span());
    out.assign(cells.at(cell.span()), array.at(cell.span()));
    return new Domain.Words(cell.with(cells, cell.index(), cell.scaled()), words.count());
  }

  /** The last position is known at compile time, and fits the index. */
  private void ofKnownCount(Expr last, LoweredBlock out) {
    Place.Var position = space.index().orElseGet(() -> hidden(out));
    boolean isSeen = space.index().isPresent() || space.slot().isPresent();
    if (isSeen || space.down() || isAddressable(position)) {
      Expr end = as(position.type(), space.down() ? ZERO : last);
      loop(position, space.down() ? last : ZERO, out)
          .through(LoopEnds.comparable(end, position, out), out);
      return;
    }
    // The program cannot read the position, so the cursor takes its place.
    Expr first = Values.isStatic(start()) ? start() : position;
    if (first.equals(position)) {
      out.assign(position, start());
    }
    Expr end = LoopEnds.comparable(plus(first, bytes(last)), position, out);
    Induction cursor = new Induction(position, first, size);
    new BottomTestedLoop(cursor, List.of(), iteration(atCursor(position), position))
        .through(end, out);
  }

  /**
   * The count is a run-time value. An index that is narrower than a pointer may wrap, so it cannot
   * be the position.
   */
  private void ofRunTimeCount(boolean keepsLast, LoweredBlock out) {
    Optional<Place.Var> wide =
        space.index().filter(index -> ((Type.Word) index.type()).bits() == pointer.bits());
    Place.Var position = wide.orElseGet(() -> hidden(out));
    Expr count = LoopEnds.comparable(words.count(), position, out);
    Expr isPositive = apply(BinaryOp.GREATER, count, as(count.type(), ZERO));
    if (space.down()) {
      out.when(
          isPositive, some -> loop(position, count, some).after(as(position.type(), ZERO), some));
      return;
    }
    Expr end = LoopEnds.comparable(as(position.type(), count), position, out);
    out.assign(position, as(position.type(), ZERO));
    out.when(
        isPositive,
        some -> {
          loop(position, ZERO, some).until(end, some);
          if (keepsLast && wide.isPresent()) {
            some.update(position, BinaryOp.SUBTRACT, as(position.type(), ONE));
          }
        });
  }

  private BottomTestedLoop loop(Place.Var position, Expr first, LoweredBlock out) {
    List<Induction> others = new ArrayList<>();
    Place cell = words.at(asInt(position));
    if (!isAddressable(position)) {
      Place.Var cursor = hidden(out);
      others.add(
          new Induction(
              cursor, first.equals(ZERO) ? start() : offset(bytes(first)), direction * size));
      cell = atCursor(cursor);
    }
    space
        .index()
        .filter(index -> !index.equals(position))
        .ifPresent(index -> others.add(new Induction(index, as(index.type(), first), direction)));
    return new BottomTestedLoop(
        new Induction(position, as(position.type(), first), direction),
        others,
        iteration(cell, space.index().orElse(position)));
  }

  private Consumer<LoweredBlock> iteration(Place cell, Place.Var spilled) {
    return out -> {
      out.assign(space.element(), cell);
      CounterSpills.around(loop.spill(), spilled, out, body);
    };
  }

  private Place.Var hidden(LoweredBlock out) {
    return out.register(space.element().variable().name() + "_at", pointer);
  }

  private boolean isAddressable(Place.Var position) {
    boolean hasRoom =
        words.first() instanceof Place.Element cell
            ? cell.scaled() && Values.isStatic(cell.index())
            : Values.isAddressable(start(), pointer);
    return hasRoom
        && (modes.scales().contains((long) size)
            || (size == 1 && words.first() instanceof Place.Element))
        && Values.isAddressable(new Expr.Convert(position, Type.INT, false), pointer);
  }

  /** The cursor of the first cell: its address, or its offset in the array. */
  private Expr start() {
    return words.first() instanceof Place.Element cell
        ? Values.asAddress(times(cell.index(), Expr.integer(cell.scale())), pointer)
        : ((Place.Memory) words.first()).address();
  }

  private Expr offset(Expr bytes) {
    return Values.folded(Expr.Binary.of(BinaryOp.ADD, start(), bytes, pointer));
  }

  private Expr bytes(Expr cells) {
    return Values.asAddress(times(asInt(cells), Expr.integer(size)), pointer);
  }

  private Place atCursor(Place.Var cursor) {
    return words.first() instanceof Place.Element cell
        ? cell.with(cell.variable(), asInt(cursor), false)
        : ((Place.Memory) words.first()).at(cursor);
  }
}
