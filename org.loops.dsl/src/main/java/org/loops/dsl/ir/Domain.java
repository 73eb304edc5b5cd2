package org.loops.dsl.ir;

import java.util.List;

/** What a for-each or a quantified loop runs over. */
public sealed interface Domain {
  List<Expr> operands();

  Domain map(Rewriter rewriter);

  /** The cells of an array or a slice. */
  record Cells(Expr array) implements Domain {
    @Override
    public List<Expr> operands() {
      return List.of(array);
    }

    @Override
    public Domain map(Rewriter rewriter) {
      return new Cells(rewriter.expr(array));
    }

    /** The same cells, with a constant count. */
    public Words asWords() {
      Place.Named whole = (Place.Named) array;
      Type.Array type = (Type.Array) whole.type();
      Expr start = whole instanceof Place.Slice slice ? slice.index() : Values.ZERO;
      boolean scaled = !(whole instanceof Place.Slice slice) || slice.scaled();
      return new Words(
          new Place.Element(whole.variable(), start, type.element(), scaled, false, whole.span()),
          Expr.integer(type.length()));
    }
  }

  /**
   * Words that lie one after another, from an array's cell or from an address on: {@code a[k:n]}
   * where {@code n} is no constant, or {@code [p : n]}.
   *
   * @param first a {@link Place.Element} or a {@link Place.Memory}, which is read only if the count
   *     is positive
   * @param count a word of up to 64 bits, or an {@code int} that inlining makes a constant
   */
  record Words(Place first, Expr count) implements Domain {
    @Override
    public List<Expr> operands() {
      return List.of(first, count);
    }

    @Override
    public Domain map(Rewriter rewriter) {
      return new Words(first.map(rewriter), rewriter.expr(count));
    }

    /** The word at a position, which is an {@code int}. */
    public Place at(Expr position) {
      Expr bytes = Values.times(position, Expr.integer(((Type.Word) first.type()).bytes()));
      if (first instanceof Place.Element cell) {
        Expr distance = cell.scaled() ? position : bytes;
        Expr index =
            Values.isStatic(cell.index())
                ? Values.plus(distance, cell.index())
                : Values.plus(cell.index(), distance);
        return new Place.Element(
            cell.variable(), index, cell.cell(), cell.scaled(), cell.aligned(), cell.span());
      }
      Place.Memory word = (Place.Memory) first;
      Expr address =
          Expr.Binary.of(BinaryOp.ADD, word.address(), Values.asAddress(bytes), Type.Word.U64);
      return new Place.Memory(address, word.type(), word.aligned(), word.span());
    }
  }

  /** {@code (low..high)} with both ends, or {@code (low..<high)} without the second. */
  record Range(Expr low, Expr high, boolean halfOpen) implements Domain {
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
  record Listed(List<Expr> operands) implements Domain {
    @Override
    public Domain map(Rewriter rewriter) {
      return new Listed(rewriter.exprs(operands));
    }
  }
}
