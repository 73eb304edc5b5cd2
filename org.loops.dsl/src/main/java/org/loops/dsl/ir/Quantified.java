package org.loops.dsl.ir;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * {@code for QUANTIFIER x in DOMAIN : { statements } (condition)}. The loop's body holds the
 * statements, and {@code atLeast} is present for the quantifier N alone.
 */
public record Quantified(
    Quantifier quantifier, Optional<Expr> atLeast, ForEach loop, Expr condition) implements Expr {

  /** How many elements must satisfy the condition. */
  public enum Quantifier {
    ANY,
    ALL,
    NONE,
    AT_LEAST
  }

  /**
   * The outermost ones of a condition. Only {@code !}, {@code &&} and {@code ||} stand above them.
   */
  public static List<Quantified> in(Expr condition) {
    if (condition instanceof Quantified loop) {
      return List.of(loop);
    }
    boolean isConnective =
        condition instanceof Expr.Unary
            || (condition instanceof Expr.Binary node && node.operandType() instanceof Type.Bool);
    return isConnective
        ? condition.operands().stream().flatMap(side -> in(side).stream()).toList()
        : List.of();
  }

  /** The value of the condition at an element that can decide the answer. */
  public boolean sought() {
    return quantifier != Quantifier.ALL;
  }

  /** The answer if an element decides it. Running out of elements gives the opposite. */
  public boolean earlyAnswer() {
    return quantifier == Quantifier.ANY || quantifier == Quantifier.AT_LEAST;
  }

  @Override
  public Type type() {
    return Type.BOOL;
  }

  @Override
  public List<Expr> operands() {
    return Stream.of(atLeast.stream(), loop.inputs().stream(), Stream.of(condition))
        .flatMap(part -> part)
        .toList();
  }

  @Override
  public Expr map(Rewriter rewriter) {
    return new Quantified(
        quantifier, atLeast.map(rewriter::expr), loop.map(rewriter), rewriter.expr(condition));
  }
}
