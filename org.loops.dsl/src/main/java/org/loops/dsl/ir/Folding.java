package org.loops.dsl.ir;

import java.util.List;
import org.loops.dsl.term.Term;

/**
 * Computes what is known at compile time. It throws {@link Arithmetic.Undefined} where a known
 * operation has no value.
 */
public final class Folding {

  private Folding() {}

  /** Folds a whole expression, from the leaves up. */
  public static Expr fold(Expr expr) {
    if (expr instanceof Expr.Conditional choice
        && fold(choice.condition()) instanceof Expr.Truth known) {
      return fold(chosen(choice, known.value()));
    }
    return expr instanceof Expr.Leaf ? expr : step(expr.mapOperands(Folding::fold));
  }

  /** Folds one node whose operands are folded already. */
  public static Expr step(Expr node) {
    if (node instanceof Expr.Binary binary) {
      return binary(binary);
    }
    if (node instanceof Expr.Unary unary) {
      return unary(unary);
    }
    if (node instanceof Expr.Convert convert && convert.operand() instanceof Expr.Constant known) {
      Term operand = term(known);
      int bits = convert.type() instanceof Type.Word word ? word.bits() : operand.bits() + 1;
      return constant(OperatorTerms.convert(convert, operand, bits), convert.type());
    }
    if (node instanceof Expr.Conditional choice && choice.condition() instanceof Expr.Truth known) {
      return chosen(choice, known.value());
    }
    if (node instanceof Expr.ShortCircuit lazy
        && (lazy.left() instanceof Expr.Truth || lazy.right() instanceof Expr.Truth)) {
      return binary(lazy.eager());
    }
    if (node instanceof Expr.Pack pack
        && pack.operands().stream().allMatch(Expr.Constant.class::isInstance)) {
      List<Term> lanes = pack.operands().stream().map(lane -> term((Expr.Constant) lane)).toList();
      return constant(OperatorTerms.pack(pack, lanes), pack.type());
    }
    return node;
  }

  /** The side of a choice that a known condition takes, at the type of the choice. */
  public static Expr chosen(Expr.Conditional choice, boolean condition) {
    return narrowed(condition ? choice.then() : choice.otherwise(), choice.type());
  }

  /** Makes an implicit truncation explicit, for a value that takes the place of a narrower one. */
  public static Expr narrowed(Expr value, Type type) {
    boolean wider =
        value.type() instanceof Type.Word from
            && type instanceof Type.Word to
            && from.bits() > to.bits();
    return wider ? step(new Expr.Convert(value, type, false)) : value;
  }

  /** With each operand {@link #narrowed} to the bits that the operator reads. */
  public static Expr.Binary withExactOperands(Expr.Binary node) {
    Type second = node.op().isShift() && node.lanes() == 1 ? Type.Word.U8 : node.operandType();
    return node.withOperands(
        narrowed(node.left(), node.operandType()), narrowed(node.right(), second));
  }

  private static Expr unary(Expr.Unary node) {
    if (node.operand() instanceof Expr.Truth known) {
      return new Expr.Truth(!known.value());
    }
    if (node.operand() instanceof Expr.Constant known) {
      return constant(OperatorTerms.unary(node, term(known)), node.type());
    }
    return node.type() instanceof Type.Bool && node.operand() instanceof Expr.Unary inner
        ? inner.operand()
        : node;
  }

  private static Expr binary(Expr.Binary node) {
    if (node.left() instanceof Expr.Constant left && node.right() instanceof Expr.Constant right) {
      return node.op().isComparison()
          ? new Expr.Truth(Arithmetic.compare(node, left.value(), right.value()))
          : new Expr.Constant(Arithmetic.apply(node, left.value(), right.value()), node.type());
    }
    // Each operator on bools is commutative.
    if (node.left() instanceof Expr.Truth known) {
      return logical(node, known, node.right());
    }
    return node.right() instanceof Expr.Truth known ? logical(node, known, node.left()) : node;
  }

  /** With one side known, an operator on bools gives a constant, the other side or its negation. */
  private static Expr logical(Expr.Binary node, Expr.Truth known, Expr other) {
    boolean ifTrue = OperatorTerms.binary(node, Term.truth(known.value()), Term.TRUE).is(1);
    boolean ifFalse = OperatorTerms.binary(node, Term.truth(known.value()), Term.FALSE).is(1);
    if (ifTrue == ifFalse) {
      return new Expr.Truth(ifTrue);
    }
    return ifTrue ? other : step(Expr.not(other));
  }

  /** An {@code int} gets a bit to spare, so that its negation fits too. */
  private static Term term(Expr.Constant known) {
    return Term.constant(
        known.value(),
        known.type() instanceof Type.Word word ? word.bits() : known.value().bitLength() + 2);
  }

  private static Expr constant(Term result, Type type) {
    return new Expr.Constant(result.value(type instanceof Type.Int), type);
  }
}
