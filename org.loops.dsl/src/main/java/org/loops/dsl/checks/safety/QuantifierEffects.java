package org.loops.dsl.checks.safety;

import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.UnaryOperator;
import org.loops.dsl.checks.safety.domain.AbstractState;
import org.loops.dsl.checks.safety.domain.Formula;
import org.loops.dsl.checks.safety.domain.LinearForm;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Quantified;
import org.loops.dsl.ir.Rewriter;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Variable;

/**
 * Runs a quantified loop as a {@code for} with a hidden count of the elements that are still
 * missing.
 *
 * <pre>
 * for any x in a : (x == 0)
 *   runs as:  missing = 1; for x in a { if (x == 0) { missing -= 1; exit if 0 } }
 * </pre>
 */
final class QuantifierEffects {
  private final Exploration exploration;
  private final ExpressionEffects expressions;
  private final Jumps jumps;
  private final LoopEffects loops;
  private final LoopEffects.Blocks blocks;
  private final IdentityHashMap<Quantified, Statement> owners = new IdentityHashMap<>();

  QuantifierEffects(
      Exploration exploration,
      ExpressionEffects expressions,
      Jumps jumps,
      LoopEffects loops,
      LoopEffects.Blocks blocks) {
    this.exploration = exploration;
    this.expressions = expressions;
    this.jumps = jumps;
    this.loops = loops;
    this.blocks = blocks;
  }

  /** A vector loop may read past its deciding element, so all of its iterations must be safe. */
  Sides test(Quantified quantified, AbstractState path) {
    if (quantified.stopsEarly() && exploration.site().has(KnownAnnotation.VECTOR)) {
      test(quantified, eager(quantified.condition()), false, path.fork(path.facts()));
    }
    return test(quantified, quantified.condition(), quantified.stopsEarly(), path);
  }

  /** Unless it stops early, it visits every element, and its answer may be either. */
  private Sides test(
      Quantified quantified, Expr condition, boolean stopsEarly, AbstractState path) {
    LinearForm needed =
        quantified
            .atLeast()
            .map(count -> expressions.numberAt(count.type(), count, path))
            .orElse(LinearForm.of(1));
    Variable missing = loops.hidden(needed, path);
    Statement.Label decided = new Statement.Label();
    Site site = exploration.site();
    UnaryOperator<List<AbstractState>> afterBody =
        paths -> {
          exploration.at(site);
          Sides answers = blocks.test(condition, paths);
          if (!stopsEarly) {
            return answers.both();
          }
          List<AbstractState> found = answers.on(quantified.sought());
          found.forEach(each -> each.set(missing, LoopEffects.valueOf(missing, each).plus(-1)));
          return exploration.union(
              answers.on(!quantified.sought()), unfinished(missing, decided, found));
        };
    Sides start =
        stopsEarly
            ? exploration.split(Formula.isNonNegative(needed.plus(-1)), path)
            : new Sides(List.of(path), List.of());
    Sides result = new Sides();
    for (AbstractState each : start.yes()) {
      result
          .no()
          .addAll(loops.run(quantified.loop(), owner(quantified, site), afterBody, each, missing));
    }
    result.yes().addAll(start.no());
    result.both().forEach(each -> LoopEffects.erase(quantified.loop().space(), each));
    result.yes().addAll(jumps.arrive(decided));
    if (!stopsEarly) {
      result.no().forEach(each -> result.yes().add(each.fork(each.facts())));
    }
    result.both().forEach(each -> each.erase(missing));
    exploration.at(site);
    return quantified.earlyAnswer() ? result : result.negated();
  }

  /** Whether this is an {@code &&} or an {@code ||} that is still lazy at run time. */
  static boolean isBranch(Expr part) {
    return part instanceof Expr.ShortCircuit lazy && !lazy.left().isCompileTime();
  }

  /** The condition as vector code evaluates it, without branches. */
  private static Expr eager(Expr condition) {
    return new Rewriter() {
      @Override
      public Expr expr(Expr part) {
        Expr node = isBranch(part) ? ((Expr.ShortCircuit) part).eager() : part;
        return node instanceof Quantified ? node : node.map(this);
      }
    }.expr(condition);
  }

  /** A statement that has just this loop in it. */
  private Statement owner(Quantified quantified, Site site) {
    return owners.computeIfAbsent(
        quantified, absent -> new Statement.If(quantified, List.of(), List.of(), site));
  }

  /** The paths on which elements are still missing. The others jump to the label. */
  private List<AbstractState> unfinished(
      Variable missing, Statement.Label decided, List<AbstractState> paths) {
    Sides sides = new Sides();
    paths.forEach(
        path ->
            sides.addAll(
                exploration.split(
                    Formula.isNonNegative(LoopEffects.valueOf(missing, path).plus(-1)), path)));
    jumps.add(decided, sides.no());
    return sides.yes();
  }
}
