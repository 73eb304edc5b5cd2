package org.loops.dsl.ir;

import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.loops.dsl.diagnostics.Span;

/** An expression that can also be written. */
public sealed interface Place extends Expr {
  Span span();

  @Override
  Place map(Rewriter rewriter);

  /** The index or the address, if there is one. */
  @Override
  default List<Expr> operands() {
    return List.of();
  }

  @Override
  default <R> R accept(Expr.Visitor<R> visitor) {
    return visitor.visitPlace(this);
  }

  /** A variable, or a part of one. */
  sealed interface Named extends Place {
    Variable variable();
  }

  /** A part of an array. The {@code int} index counts cells if scaled, else bytes. */
  sealed interface Part extends Named {
    Expr index();

    boolean scaled();

    /** The view of this access, which need not be the array's own. */
    Type.Word cell();

    int bytes();

    /** The same kind of access, at another place. */
    Part with(Variable array, Expr newIndex, boolean isScaled);

    /** Whether it lies wholly in its array, if its index is that number. */
    default boolean fitsAt(BigInteger index) {
      BigInteger offset = index.multiply(BigInteger.valueOf(scale()));
      int room = ((Type.Array) variable().type()).bytes() - bytes();
      return offset.signum() >= 0 && offset.compareTo(BigInteger.valueOf(room)) <= 0;
    }

    default int scale() {
      return scaled() ? cell().bytes() : 1;
    }

    @Override
    default List<Expr> operands() {
      return List.of(index());
    }

    @Override
    default void forEachVariable(Consumer<Variable> action) {
      action.accept(variable());
      index().forEachVariable(action);
    }
  }

  /** A whole variable. */
  record Var(Variable variable, Span span) implements Named {
    @Override
    public Type type() {
      return variable.type();
    }

    @Override
    public void forEachVariable(Consumer<Variable> action) {
      action.accept(variable);
    }

    @Override
    public Var map(Rewriter rewriter) {
      return new Var(rewriter.variable(variable), span);
    }
  }

  /** {@code a[i]}, {@code a.[i]} or {@code a[#aligned :u16 i]}. */
  record Element(
      Variable variable, Expr index, Type.Word cell, boolean scaled, boolean aligned, Span span)
      implements Part {

    @Override
    public Type.Word type() {
      return cell;
    }

    @Override
    public int bytes() {
      return cell.bytes();
    }

    @Override
    public Element with(Variable array, Expr newIndex, boolean isScaled) {
      return new Element(array, newIndex, cell, isScaled, aligned, span);
    }

    @Override
    public Element map(Rewriter rewriter) {
      return with(rewriter.variable(variable), rewriter.expr(index), scaled);
    }
  }

  /** {@code a[i:N]}. */
  record Slice(Variable variable, Expr index, Type.Array type, boolean scaled, Span span)
      implements Part {

    @Override
    public Type.Word cell() {
      return type.element();
    }

    @Override
    public int bytes() {
      return type.bytes();
    }

    @Override
    public Slice with(Variable array, Expr newIndex, boolean isScaled) {
      return new Slice(array, newIndex, type, isScaled, span);
    }

    @Override
    public Slice map(Rewriter rewriter) {
      return with(rewriter.variable(variable), rewriter.expr(index), scaled);
    }
  }

  /**
   * {@code [:u32 address]}, where the address is a word of the target's pointer size.
   *
   * @param isRaw false for what was a cell of an array, before arrays became addresses
   */
  record Memory(Expr address, Type.Word type, boolean aligned, boolean isRaw, Span span)
      implements Place {
    public Memory(Expr address, Type.Word type, boolean aligned, Span span) {
      this(address, type, aligned, true, span);
    }

    /** The value that is assigned to this place, if that is {@code [p] = x if c} on raw memory. */
    public Optional<Expr.Conditional> guarded(Expr value) {
      return isRaw
              && value instanceof Expr.Conditional choice
              && Shapes.of(choice.otherwise()).equals(Shapes.of(this))
          ? Optional.of(choice)
          : Optional.empty();
    }

    public Memory at(Expr newAddress) {
      return new Memory(newAddress, type, aligned, isRaw, span);
    }

    @Override
    public List<Expr> operands() {
      return List.of(address);
    }

    @Override
    public Memory map(Rewriter rewriter) {
      return at(rewriter.expr(address));
    }
  }

  /** {@code _}, which is only ever written. */
  record Discard(Type type, Span span) implements Place {

    @Override
    public Discard map(Rewriter rewriter) {
      return this;
    }
  }
}
