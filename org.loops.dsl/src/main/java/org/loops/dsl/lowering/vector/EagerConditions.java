package org.loops.dsl.lowering.vector;

import static org.loops.dsl.ir.Type.Word.U64;

import com.google.common.collect.Sets;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Effects;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Quantified;
import org.loops.dsl.ir.Rewriter;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.lowering.vector.graph.CodeBuffer;
import org.loops.dsl.lowering.vector.legality.Refusals;

/**
 * Rewrites short-circuit conditions without branches. {@code a && b} becomes {@code reached = 1; x
 * = a; reached = x; y = b; x & y}, and an unrolled quantified loop visits every element. {@link
 * #reached} tells the legality checks whether the plain loop makes a load. This code is only read
 * and never compiled, so its words need not be the target's.
 */
final class EagerConditions implements Rewriter {
  private static final Expr ALWAYS = new Expr.Truth(true);

  /** A 64-bit 1 or 0. */
  final Place.Var reached;

  EagerConditions(Span loop) {
    this.reached = CodeBuffer.register("reached", U64, loop);
  }

  @Override
  public void statement(Statement statement, List<Statement> out) {
    if (statement instanceof Statement.Assign assign && Quantified.stopsEarly(assign)) {
      out.addAll(
          test(assign.target(), ((Expr.Conditional) assign.value()).condition(), assign.site()));
    } else {
      out.add(statement.map(this));
    }
  }

  /** Sets the target to the 1 or 0 of the condition. */
  List<Statement> test(Place target, Expr condition, Site site) {
    requireOnlyAnswers(condition, condition, site);
    CodeBuffer out = new CodeBuffer(site, U64);
    Expr holds = evaluate(condition, ALWAYS, out);
    out.assign(reached, oneIf(ALWAYS));
    out.assign(target, Values.as(target.type(), oneIf(holds)));
    return out.statements();
  }

  private static Expr oneIf(Expr condition) {
    return Values.choice(condition, Expr.word(1, U64), Expr.word(0, U64));
  }

  private Expr evaluate(Expr condition, Expr guard, CodeBuffer out) {
    if (condition instanceof Expr.Unary negation) {
      return Expr.not(evaluate(negation.operand(), guard, out));
    }
    if (condition instanceof Expr.ShortCircuit node) {
      Expr left = evaluate(node.left(), guard, out);
      Expr open = Values.is(left, !node.decisive());
      Expr right = evaluate(node.right(), out.hold("open", both(guard, open)), out);
      return out.hold("holds", Expr.Binary.of(node.op(), left, right, Type.BOOL));
    }
    out.assign(reached, oneIf(guard));
    return condition instanceof Quantified loop
        ? Values.is(isDecided(loop, guard, out), loop.earlyAnswer())
        : out.hold("holds", condition);
  }

  private static Expr both(Expr one, Expr other) {
    return Expr.Binary.of(BinaryOp.AND, one, other, Type.BOOL);
  }

  /** Whether an element has decided the answer, once all have been visited. */
  private Expr isDecided(Quantified loop, Expr guard, CodeBuffer out) {
    Place.Var hits = out.hold("hits", Expr.word(0, U64));
    Optional<Expr> enough = QuantifiedStatements.hasEnough(loop, hits, out);
    Place.Var decided = out.hold("decided", enough.orElse(new Expr.Truth(false)));
    Expr open = both(guard, Expr.not(decided));
    out.assign(reached, oneIf(open));
    List<Statement> body =
        out.block(
            iteration -> {
              Expr hit = Values.is(evaluate(loop.condition(), open, iteration), loop.sought());
              iteration.update(hits, BinaryOp.ADD, oneIf(hit));
              iteration.assign(
                  decided, enough.orElse(Expr.Binary.of(BinaryOp.OR, decided, hit, Type.BOOL)));
              iteration.assign(reached, oneIf(open));
            });
    out.add(loop.loop().withBody(body));
    return decided;
  }

  /** Extra iterations are harmless only if the loop has no statements and no later reader. */
  private static void requireOnlyAnswers(Expr part, Expr whole, Site site) {
    for (Quantified loop : Quantified.in(part)) {
      Set<Variable> own = Effects.within(loop.loop()).writes();
      if (!loop.loop().body().isEmpty() || readsFreely(whole, own)) {
        throw Refusals.unsupported(
            site,
            "a quantified loop that must stop early",
            "test a list of elements, with no statements, and use only the answer");
      }
      requireOnlyAnswers(loop.condition(), whole, site);
    }
  }

  /** Whether one of the variables is read outside a quantified loop that sets it. */
  private static boolean readsFreely(Expr expr, Set<Variable> variables) {
    Set<Variable> free =
        expr instanceof Quantified loop
            ? Sets.difference(variables, Effects.within(loop.loop()).writes())
            : variables;
    return (expr instanceof Place.Var whole && free.contains(whole.variable()))
        || expr.operands().stream().anyMatch(each -> readsFreely(each, free));
  }
}
