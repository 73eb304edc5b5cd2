package org.loops.dsl.ir;

import java.util.List;
import java.util.Optional;
import org.loops.dsl.ir.IterationSpace.End;

/** What a for-each or a quantified loop runs over. */
public sealed interface Domain {
  List<Expr> operands();

  Domain map(Rewriter rewriter);

  /** The lesser end of the positions, in a loop whose element has that type. */
  End low(Type element);

  End high(Type element);

  /** Elements that are fetched by their positions, which count from 0. */
  sealed interface Sequence extends Domain {
    /** A word or an {@code int}. */
    Expr count();

    /** The element at a position, which is an {@code int}. */
    Expr at(Expr position);

    /** The same elements, if they lie one after another. Otherwise their count is a constant. */
    Optional<Words> contiguous();

    @Override
    default End low(Type element) {
      return new End("first position", Values.ZERO, Type.INT, true);
    }

    @Override
    default End high(Type element) {
      return new End("length", count(), count().type(), false);
    }
  }

  /** The cells of an array or a slice. */
  record Cells(Expr array) implements Sequence {
    @Override
    public Expr count() {
      return Expr.integer(((Type.Array) array.type()).length());
    }

    @Override
    public Place at(Expr position) {
      return asWords().at(position);
    }

    @Override
    public List<Expr> operands() {
      return List.of(array);
    }

    @Override
    public Domain map(Rewriter rewriter) {
      return new Cells(rewriter.expr(array));
    }

    @Override
    public Optional<Words> contiguous() {
      return Optional.of(asWords());
    }

    /** The same cells, with a constant count. */
    public Words asWords() {
      Place.Named whole = (Place.Named) array;
      Type.Array type = (Type.Array) whole.type();
      Expr start = whole instanceof Place.Slice slice ? slice.index() : Values.ZERO;
      boolean scaled = !(whole instanceof Place.Slice slice) || slice.scaled();
      return new Words(
          new Place.Element(whole.variable(), start, type.element(), scaled, false, whole.span()),
          count());
    }
  }

  /**
   * Words that lie one after another, from an array's cell or from an address on: {@code a[k:n]}
   * where {@code n} is no constant, or {@code [p : n]}.
   *
   * @param first a {@link Place.Element} or a {@link Place.Memory}, which is read only if the count
   *     is positive. An address has exactly the type of a pointer
   * @param count a word of up to 64 bits, or an {@code int} that inlining makes a constant
   */
  record Words(Place first, Expr count) implements Sequence {
    @Override
    public Optional<Words> contiguous() {
      return Optional.of(this);
    }

    @Override
    public List<Expr> operands() {
      return List.of(first, count);
    }

    @Override
    public Domain map(Rewriter rewriter) {
      return new Words(first.map(rewriter), rewriter.expr(count));
    }

    @Override
    public Place at(Expr position) {
      Expr bytes = Values.times(position, Expr.integer(((Type.Word) first.type()).bytes()));
      if (first instanceof Place.Element cell) {
        Expr distance = cell.scaled() ? position : bytes;
        Expr index =
            Values.isStatic(cell.index())
                ? Values.plus(distance, cell.index())
                : Values.plus(cell.index(), distance);
        return cell.with(cell.variable(), index, cell.scaled());
      }
      Place.Memory word = (Place.Memory) first;
      Type.Word pointer = (Type.Word) word.address().type();
      return word.at(
          Expr.Binary.of(BinaryOp.ADD, word.address(), Values.asAddress(bytes, pointer), pointer));
    }
  }

  /** {@code (low..high)} with both ends, or {@code (low..<high)} without the second. */
  record Range(Expr low, Expr high, boolean halfOpen) implements Domain {
    @Override
    public End low(Type element) {
      return new End("first value", low, element, true);
    }

    @Override
    public End high(Type element) {
      return new End(halfOpen ? "bound" : "last value", high, element, !halfOpen);
    }

    @Override
    public List<Expr> operands() {
      return List.of(low, high);
    }

    @Override
    public Domain map(Rewriter rewriter) {
      return new Range(rewriter.expr(low), rewriter.expr(high), halfOpen);
    }
  }

  /** {@code (e1, e2, ...)}. */
  record Listed(List<Expr> operands) implements Sequence {
    @Override
    public Optional<Words> contiguous() {
      return Optional.empty();
    }

    @Override
    public Expr count() {
      return Expr.integer(operands.size());
    }

    @Override
    public Expr at(Expr position) {
      return among(0, operands.size(), position);
    }

    /** A binary search, so that a long list makes no deep expression. */
    private Expr among(int first, int end, Expr position) {
      if (end - first == 1) {
        return operands.get(first);
      }
      int middle = (first + end) / 2;
      Expr isEarly = Values.apply(BinaryOp.LESS, position, Expr.integer(middle));
      if (isEarly instanceof Expr.Truth known) {
        return known.value() ? among(first, middle, position) : among(middle, end, position);
      }
      Expr early = among(first, middle, position);
      Expr late = among(middle, end, position);
      Type type = Folding.narrowed(early, late.type()) == early ? early.type() : late.type();
      return new Expr.Conditional(isEarly, early, late, type);
    }

    @Override
    public Domain map(Rewriter rewriter) {
      return new Listed(rewriter.exprs(operands));
    }
  }
}
