package org.loops.dsl.ir;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * {@code for QUANTIFIER x in DOMAIN : { statements } (condition)}. The loop's body holds the
 * statements, and {@code atLeast} is present for the quantifier N alone.
 *
 * <p>A loop that {@code stopsEarly} ends at the element that decides it, and each {@code &&} and
 * {@code ||} in and around it is a {@link Expr.ShortCircuit}. Any other visits every element, and
 * those operators evaluate both sides. All the loops of one condition agree on this.
 */
public record Quantified(
    Quantifier quantifier, Optional<Expr> atLeast, ForEach loop, Expr condition, boolean stopsEarly)
    implements Expr {

  /** How many elements must satisfy the condition. */
  public enum Quantifier {
    ANY,
    ALL,
    NONE,
    AT_LEAST
  }

  /** A condition's outermost ones. Only {@code !}, {@code &&} and {@code ||} are above them. */
  public static List<Quantified> in(Expr condition) {
    if (condition instanceof Quantified loop) {
      return List.of(loop);
    }
    boolean isConnective =
        condition instanceof Expr.Unary
            || condition instanceof Expr.ShortCircuit
            || (condition instanceof Expr.Binary node && node.isConnective());
    return isConnective
        ? condition.operands().stream().flatMap(side -> in(side).stream()).toList()
        : List.of();
  }

  /** Whether the statement has quantified loops, and they stop early. */
  public static boolean stopsEarly(Statement statement) {
    return statement.quantifiedLoops().stream().anyMatch(Quantified::stopsEarly);
  }

  /** The condition with its loops, and the operators in and around them, all lazy or all eager. */
  public static Expr withEarlyStops(Expr condition, boolean stops) {
    if (condition instanceof Quantified node) {
      return new Quantified(
          node.quantifier, node.atLeast, node.loop, withEarlyStops(node.condition, stops), stops);
    }
    if (condition instanceof Expr.Unary not) {
      return Expr.not(withEarlyStops(not.operand(), stops));
    }
    Expr eager = condition instanceof Expr.ShortCircuit lazy ? lazy.eager() : condition;
    if (eager instanceof Expr.Binary node && node.isConnective()) {
      Expr left = withEarlyStops(node.left(), stops);
      Expr right = withEarlyStops(node.right(), stops);
      return stops ? new Expr.ShortCircuit(node.op(), left, right) : node.withOperands(left, right);
    }
    return condition;
  }

  public Quantified withBody(List<Statement> body) {
    return new Quantified(quantifier, atLeast, loop.withBody(body), condition, stopsEarly);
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
        quantifier,
        atLeast.map(rewriter::expr),
        loop.map(rewriter),
        rewriter.expr(condition),
        stopsEarly);
  }

  @Override
  public <R> R accept(Visitor<R> visitor) {
    return visitor.visitQuantified(this);
  }
}
