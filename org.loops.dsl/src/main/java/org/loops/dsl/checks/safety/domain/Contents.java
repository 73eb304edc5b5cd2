package org.loops.dsl.checks.safety.domain;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.loops.dsl.term.TwosComplement;

/**
 * One version of an array's values: a range for all cells that have a value, and in a short array
 * or a constant table a form for each. Versions are compared by identity, and two reads of one
 * place in one version give the same unknown.
 */
public final class Contents {
  private static final int MOST_CELLS = 32;

  private final int width;
  private final Interval range;

  /** Empty where single cells are not followed. */
  private final List<Optional<LinearForm>> cells;

  Contents(int width, Interval range, List<Optional<LinearForm>> cells) {
    this.width = width;
    this.range = range;
    this.cells = cells;
  }

  /** The contents before any write. The width is that of a cell, in bytes. */
  public static Contents blank(int width, int count) {
    return new Contents(width, Interval.EMPTY, unfollowed(count));
  }

  public static Contents arbitrary(int width, int count) {
    return new Contents(width, anyWord(width), unfollowed(count));
  }

  public static Contents of(int width, List<LinearForm> cells, Facts facts) {
    Interval range = Interval.EMPTY;
    for (LinearForm cell : cells) {
      range = range.hull(Modular.unsignedRange(cell, Byte.SIZE * width, facts));
    }
    return new Contents(width, range, cells.stream().map(Optional::of).toList());
  }

  private static List<Optional<LinearForm>> unfollowed(int count) {
    return Collections.nCopies(count <= MOST_CELLS ? count : 0, Optional.empty());
  }

  private static Interval anyWord(int bytes) {
    return Interval.ofWord(Byte.SIZE * bytes, false);
  }

  int width() {
    return width;
  }

  Interval range() {
    return range;
  }

  List<Optional<LinearForm>> cells() {
    return cells;
  }

  private boolean isAligned(LinearForm offset, int bytes) {
    return bytes % width == 0
        && (offset.isConstant()
            ? offset.constant().intValue() % width == 0
            : offset.isMultipleOf(BigInteger.valueOf(width)));
  }

  /** The word at an offset that lies in the array. */
  public LinearForm read(LinearForm offset, int bytes, Facts facts, Unknowns unknowns) {
    boolean isCell = bytes == width && isAligned(offset, bytes);
    if (offset.isConstant() && !cells.isEmpty()) {
      int start = offset.constant().intValue();
      Optional<LinearForm> known = isCell ? cells.get(start / width) : constant(start, bytes);
      if (known.isPresent()) {
        return known.get();
      }
    }
    Interval values = isCell && !range.isEmpty() ? range : anyWord(bytes);
    Interval nearby = isCell && !offset.isConstant() ? rangeAt(offset, facts) : values;
    return values.isWithin(nearby)
        ? unknowns.load(new Unknowns.Load(this, offset, bytes), values)
        : unknowns.data(nearby);
  }

  /** The range of the cells that an offset may reach. In a table it is often narrow. */
  private Interval rangeAt(LinearForm offset, Facts facts) {
    Interval hull = Interval.EMPTY;
    Interval reached = reached(offset, width, facts);
    for (int index = reached.min().intValue(); index <= reached.max().intValue(); index++) {
      if (cells.get(index).isEmpty() || !cells.get(index).get().isConstant()) {
        return anyWord(width);
      }
      BigInteger value =
          TwosComplement.unsigned(cells.get(index).get().constant(), Byte.SIZE * width);
      hull = hull.hull(Interval.of(value, value));
    }
    return hull.isEmpty() ? anyWord(width) : hull;
  }

  /** The followed cells that an access may touch. */
  private Interval reached(LinearForm offset, int bytes, Facts facts) {
    if (cells.isEmpty()) {
      return Interval.EMPTY;
    }
    Interval touched = facts.range(offset).plus(Interval.of(0, bytes - 1L));
    Interval reached =
        touched.floorDivide(BigInteger.valueOf(width)).meet(Interval.of(0, cells.size() - 1L));
    return reached.isEmpty() ? Interval.EMPTY : reached;
  }

  private Optional<LinearForm> constant(int start, int bytes) {
    BigInteger value = BigInteger.ZERO;
    for (int index = (start + bytes - 1) / width; index >= start / width; index--) {
      Optional<LinearForm> cell = cells.get(index).filter(LinearForm::isConstant);
      if (cell.isEmpty()) {
        return cell;
      }
      BigInteger bits = TwosComplement.unsigned(cell.get().constant(), Byte.SIZE * width);
      value = value.shiftLeft(Byte.SIZE * width).or(bits);
    }
    LinearForm word = LinearForm.of(value.shiftRight(Byte.SIZE * (start % width)));
    return Optional.of(Modular.cut(word, Byte.SIZE * bytes));
  }

  public Contents write(LinearForm offset, int bytes, LinearForm word, Facts facts) {
    if (bytes == width) {
      Interval any = anyWord(width);
      Interval written =
          any.isWithin(range) ? any : Modular.unsignedRange(word, Byte.SIZE * width, facts);
      return paste(offset, bytes, new Contents(width, written, List.of(Optional.of(word))), facts);
    }
    if (!word.isConstant() || bytes < width) {
      return paste(offset, bytes, arbitrary(bytes, 1), facts);
    }
    List<LinearForm> pieces = new ArrayList<>();
    for (int at = 0; at < bytes; at += width) {
      LinearForm piece = LinearForm.of(word.constant().shiftRight(Byte.SIZE * at));
      pieces.add(Modular.cut(piece, Byte.SIZE * width));
    }
    return paste(offset, bytes, of(width, pieces, facts), facts);
  }

  /** After so many bytes, which lie in the array, were replaced. */
  public Contents paste(LinearForm offset, int bytes, Contents part, Facts facts) {
    boolean fits = part.width == width && isAligned(offset, bytes);
    boolean isExact = fits && offset.isConstant() && !part.cells.isEmpty();
    List<Optional<LinearForm>> changed = new ArrayList<>(cells);
    Interval reached = reached(offset, bytes, facts);
    int first = reached.min().intValue();
    for (int index = first; index <= reached.max().intValue(); index++) {
      changed.set(index, isExact ? part.cells.get(index - first) : Optional.empty());
    }
    return new Contents(width, fits ? range.hull(part.range) : anyWord(width), changed);
  }

  /** A slice that cuts through cells gets arbitrary cells of {@code view} bytes. */
  public Contents slice(LinearForm offset, int bytes, int view) {
    if (!isAligned(offset, bytes)) {
      return arbitrary(view, bytes / view);
    }
    if (!offset.isConstant() || cells.isEmpty()) {
      return new Contents(width, range, unfollowed(bytes / width));
    }
    int first = offset.constant().intValue() / width;
    return new Contents(width, range, cells.subList(first, first + bytes / width));
  }

  Contents withoutCells() {
    return new Contents(width, range, unfollowed(cells.size()));
  }

  Contents withoutRange() {
    return new Contents(width, anyWord(width), cells);
  }

  /** Widening: gives up the range unless it includes the other's. */
  Contents widened(Contents other) {
    boolean holds =
        anyWord(width).isWithin(range) || (width == other.width && other.range.isWithin(range));
    return holds ? this : withoutRange();
  }

  /** A version without its unknowns, for the cache of calls. */
  record Summary(int width, Interval range, List<Optional<LinearForm>> constants) {
    Contents instance() {
      return new Contents(width, range, constants);
    }
  }

  /** Gives nothing if the facts know more of a cell than the range of all cells. */
  Optional<Summary> summary(Facts facts) {
    List<Optional<LinearForm>> constants = new ArrayList<>(cells.size());
    for (Optional<LinearForm> cell : cells) {
      if (cell.isPresent()
          && !cell.get().isConstant()
          && (Modular.isTracked(cell.get(), facts)
              || !range.isWithin(Modular.unsignedRange(cell.get(), Byte.SIZE * width, facts)))) {
        return Optional.empty();
      }
      constants.add(cell.filter(LinearForm::isConstant));
    }
    return facts.mentions(this)
        ? Optional.empty()
        : Optional.of(new Summary(width, range, constants));
  }
}
