package org.loops.dsl.ir;

import java.math.BigInteger;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.loops.dsl.term.TwosComplement;

/** A value. Evaluating one changes nothing, {@link Quantified} apart. */
public sealed interface Expr
    permits Expr.Leaf,
        Expr.Unary,
        Expr.Binary,
        Expr.ShortCircuit,
        Expr.Convert,
        Expr.Conditional,
        Expr.Pack,
        Expr.ArrayLiteral,
        Place,
        Quantified {

  Type type();

  /** The expressions directly below this one. */
  List<Expr> operands();

  /** This node over rewritten children. */
  Expr map(Rewriter rewriter);

  default Expr mapOperands(UnaryOperator<Expr> change) {
    return map(
        new Rewriter() {
          @Override
          public Expr expr(Expr operand) {
            return change.apply(operand);
          }
        });
  }

  <R> R accept(Visitor<R> visitor);

  /** For code that must know every kind of expression: a new kind then fails to compile there. */
  interface Visitor<R> {
    R visitConstant(Constant constant);

    R visitTruth(Truth truth);

    R visitUnary(Unary node);

    R visitBinary(Binary node);

    R visitShortCircuit(ShortCircuit node);

    R visitConvert(Convert convert);

    R visitConditional(Conditional choice);

    R visitPack(Pack pack);

    R visitArrayLiteral(ArrayLiteral array);

    R visitAddressOf(AddressOf address);

    R visitPlace(Place place);

    R visitQuantified(Quantified loop);
  }

  /** Visits the variable of each place in this expression. */
  default void forEachVariable(Consumer<Variable> action) {
    for (Expr operand : operands()) {
      operand.forEachVariable(action);
    }
  }

  /**
   * Whether it reads only {@code inline} variables, so that expansion may decide it. {@code
   * CompileTimeValues} knows when it surely does.
   */
  default boolean isCompileTime() {
    return !contains(part -> part instanceof Place && !part.hasStorage(Storage.INLINE));
  }

  /** Whether this is a variable of that storage, or a part of one. */
  default boolean hasStorage(Storage storage) {
    return this instanceof Place.Named named && named.variable().storage() == storage;
  }

  default boolean mentions(Variable variable) {
    return contains(part -> part instanceof Place.Named named && named.variable() == variable);
  }

  /** Whether this expression, or any below it, passes the test. */
  default boolean contains(Predicate<Expr> test) {
    if (test.test(this)) {
      return true;
    }
    for (Expr operand : operands()) {
      if (operand.contains(test)) {
        return true;
      }
    }
    return false;
  }

  static Constant integer(long value) {
    return new Constant(BigInteger.valueOf(value), Type.INT);
  }

  static Constant word(long value, Type.Word type) {
    return new Constant(BigInteger.valueOf(value), type);
  }

  static Expr not(Expr condition) {
    return new Unary(UnaryOp.NOT, condition, Type.BOOL);
  }

  /** Has no operand, and nothing that a rewriter could change. */
  sealed interface Leaf extends Expr {
    @Override
    default List<Expr> operands() {
      return List.of();
    }

    @Override
    default Expr map(Rewriter rewriter) {
      return this;
    }
  }

  /** An {@code int} or a word. A word's value is kept as its bits, read as unsigned. */
  record Constant(BigInteger value, Type type) implements Leaf {
    public Constant {
      if (type instanceof Type.Word word) {
        value = TwosComplement.unsigned(value, word.bits());
      }
    }

    /** The number that it stands for, which for an {@code si} word may be negative. */
    public BigInteger number() {
      return Arithmetic.read(value, type, Type.isSigned(type));
    }

    @Override
    public void forEachVariable(Consumer<Variable> action) {}

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visitConstant(this);
    }
  }

  /** {@code true} or {@code false}. */
  record Truth(boolean value) implements Leaf {
    @Override
    public Type type() {
      return Type.BOOL;
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visitTruth(this);
    }
  }

  /** {@code !} on a bool or on the bits of a word, and {@code -}. */
  enum UnaryOp {
    NOT,
    NEGATE
  }

  /** An operator applied at {@code type}. */
  record Unary(UnaryOp op, Expr operand, Type type) implements Expr {
    @Override
    public List<Expr> operands() {
      return List.of(operand);
    }

    @Override
    public Expr map(Rewriter rewriter) {
      return new Unary(op, rewriter.expr(operand), type);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visitUnary(this);
    }
  }

  /**
   * An operator applied at {@code operandType}: on each lane alone if {@code lanes} exceeds 1. The
   * count of a shift or a rotation is a {@code u8} for a word, a {@code u128} for a vector and an
   * {@code int} for an {@code int}. {@code signed} matters to comparisons, divisions and {@code
   * >>}.
   */
  record Binary(BinaryOp op, Expr left, Expr right, Type operandType, boolean signed, int lanes)
      implements Expr {

    /** A scalar operation that is signed if its type is. */
    public static Binary of(BinaryOp op, Expr left, Expr right, Type operandType) {
      return new Binary(op, left, right, operandType, Type.isSigned(operandType), 1);
    }

    public Binary withOperands(Expr newLeft, Expr newRight) {
      return new Binary(op, newLeft, newRight, operandType, signed, lanes);
    }

    /** Whether this is {@code &&} or {@code ||}. */
    public boolean isConnective() {
      return operandType instanceof Type.Bool && !op.isComparison();
    }

    /** Only an {@code assert} may do so. */
    public boolean comparesArrays() {
      return operandType instanceof Type.Array;
    }

    /** The same comparison, with its sides exchanged. */
    public Binary mirrored() {
      return new Binary(
          op.mirrored(), /* left= */ right, /* right= */ left, operandType, signed, lanes);
    }

    @Override
    public void forEachVariable(Consumer<Variable> action) {
      left.forEachVariable(action);
      right.forEachVariable(action);
    }

    @Override
    public Type type() {
      return op.isComparison() ? Type.BOOL : operandType;
    }

    @Override
    public List<Expr> operands() {
      return List.of(left, right);
    }

    @Override
    public Expr map(Rewriter rewriter) {
      return withOperands(rewriter.expr(left), rewriter.expr(right));
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visitBinary(this);
    }
  }

  /**
   * An {@code &&} or {@code ||} that evaluates its right side only if the left one leaves the
   * answer open. As a {@link Binary}, the same operators evaluate both sides.
   *
   * <p>The front end makes one in and around a quantified loop that stops early, where lowering
   * turns it into a branch, and after a left side that is known at compile time, as in {@code n > 0
   * && a[n - 1] == 0}, where expansion decides it. None is left after expansion.
   */
  record ShortCircuit(BinaryOp op, Expr left, Expr right) implements Expr {
    /** The value of the left side that is also the answer: true for {@code ||}. */
    public boolean decisive() {
      return op == BinaryOp.OR;
    }

    /** The same operator, evaluating both sides. */
    public Binary eager() {
      return Binary.of(op, left, right, Type.BOOL);
    }

    @Override
    public Type type() {
      return Type.BOOL;
    }

    @Override
    public List<Expr> operands() {
      return List.of(left, right);
    }

    @Override
    public Expr map(Rewriter rewriter) {
      return new ShortCircuit(op, rewriter.expr(left), rewriter.expr(right));
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visitShortCircuit(this);
    }
  }

  /**
   * Between {@code int} and words of any size and flavour. A word operand is read as {@code signed}
   * or unsigned, at its own type's width; a word result keeps the low bits.
   */
  record Convert(Expr operand, Type type, boolean signed) implements Expr {
    @Override
    public List<Expr> operands() {
      return List.of(operand);
    }

    @Override
    public Expr map(Rewriter rewriter) {
      return new Convert(rewriter.expr(operand), type, signed);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visitConvert(this);
    }
  }

  /** A choice without a branch. {@code x = e if c} is {@code x = c ? e : x}. */
  record Conditional(Expr condition, Expr then, Expr otherwise, Type type) implements Expr {
    @Override
    public List<Expr> operands() {
      return List.of(condition, then, otherwise);
    }

    @Override
    public Expr map(Rewriter rewriter) {
      return new Conditional(
          rewriter.expr(condition), rewriter.expr(then), rewriter.expr(otherwise), type);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visitConditional(this);
    }
  }

  /** {@code (4u2)[a, b, c, d]}, most significant first: {@code int}s, or two {@code u128}s. */
  record Pack(List<Expr> operands, Type.Word type) implements Expr {
    public int laneBits() {
      return type.bits() / operands.size();
    }

    @Override
    public Expr map(Rewriter rewriter) {
      return new Pack(rewriter.exprs(operands), type);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visitPack(this);
    }
  }

  /** {@code {a, b}} or a string, as the value of a local {@code global} array. */
  record ArrayLiteral(List<Expr> operands, Type.Array type) implements Expr {
    @Override
    public Expr map(Rewriter rewriter) {
      return new ArrayLiteral(rewriter.exprs(operands), type);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visitArrayLiteral(this);
    }
  }

  /** Where a stack or global variable starts. Only the memory pass makes these. */
  record AddressOf(Variable variable, Type.Word type) implements Leaf {

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visitAddressOf(this);
    }
  }
}
