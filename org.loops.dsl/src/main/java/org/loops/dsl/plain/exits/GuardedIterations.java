package org.loops.dsl.plain.exits;

import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Effects;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Shapes;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.ir.Variable;

/**
 * Jasmin's own {@code for} cannot be left, so the iterations after an exit are skipped, each behind
 * a guard. This keeps the loop's {@code inline int}s right across those guards.
 *
 * <pre>
 * for i { ...; shift += 7; }   becomes
 * for i { now = next; next += 7; if !exited { shift = now; ...; shift += 7; } }
 * </pre>
 */
final class GuardedIterations {
  /** Puts one copy behind its guard. */
  interface Guard {
    List<Statement> around(List<Statement> copy, Expr isFirst);
  }

  private final Statement.For loop;
  private final Site site;
  private final List<Statement> beforeLoop = new ArrayList<>();
  private final List<Statement> beforeGuard = new ArrayList<>();
  private final List<Statement> behindGuard = new ArrayList<>();

  GuardedIterations(Statement.For loop) {
    this.loop = loop;
    this.site = loop.site().bare();
  }

  /** With {@code keepsCounter}, a copy that is skipped does not set the counter. */
  List<Statement> rewrite(boolean keepsCounter, Guard guard) {
    Expr start =
        loop.start() instanceof Expr.Constant
            ? loop.start()
            : hold(loop.counter(), "first", loop.start(), beforeLoop);
    Place.Var iteration = keepsCounter ? fresh(loop.counter(), "turn") : loop.counter();
    if (keepsCounter) {
      behindGuard.add(new Statement.Assign(loop.counter(), iteration, site));
    }
    Set<Variable> written = Effects.within(loop.body()).writes();
    written.stream()
        .filter(each -> isCarried(each, written))
        .forEach(each -> carry(each.at(site.span()), iteration));
    behindGuard.addAll(loop.body());
    beforeGuard.addAll(
        guard.around(behindGuard, Expr.Binary.of(BinaryOp.EQUAL, iteration, start, Type.INT)));
    beforeLoop.add(
        new Statement.For(iteration, start, loop.bound(), loop.down(), beforeGuard, loop.site()));
    return beforeLoop;
  }

  /**
   * Whether each whole iteration steps the variable in the same way, as {@code shift += 7} does.
   * Behind a guard, jasminc would lose track of its value.
   */
  private boolean isCarried(Variable variable, Set<Variable> written) {
    Set<Variable> others = Sets.difference(written, Set.of(variable));
    List<Statement> writers = writers(variable);
    return Values.isStatic(variable.at(site.span()))
        && writers.get(0).effects().reads().contains(variable)
        && writers.stream()
            .allMatch(
                writer ->
                    writer instanceof Statement.Assign step
                        && Values.isStatic(step.value())
                        && Collections.disjoint(step.effects().reads(), others));
  }

  /** A second variable takes the same steps before the guard, and each copy starts from it. */
  private void carry(Place.Var variable, Place.Var iteration) {
    Place.Var next = hold(variable, "next", variable, beforeLoop);
    behindGuard.add(new Statement.Assign(variable, hold(variable, "now", next, beforeGuard), site));
    Map<Expr, Expr> renamed = new HashMap<>(Map.of(Shapes.of(loop.counter()), iteration));
    renamed.put(Shapes.of(variable), next);
    for (Statement step : writers(variable.variable())) {
      beforeGuard.add(
          new Statement.Assign(next, Shapes.replace(step.inputs().get(0), renamed), site));
    }
  }

  private List<Statement> writers(Variable variable) {
    return loop.body().stream()
        .filter(each -> Effects.within(each).writes().contains(variable))
        .toList();
  }

  private Place.Var hold(Place.Var original, String role, Expr value, List<Statement> out) {
    Place.Var kept = fresh(original, role);
    out.add(new Statement.Assign(kept, value, site));
    return kept;
  }

  private Place.Var fresh(Place.Var original, String role) {
    String name = original.variable().name() + "_" + role;
    return site.variable(name, Type.INT, Storage.INLINE);
  }

  /** The counters that the function reads outside the loops that count with them. */
  static Set<Variable> readOutsideTheirLoops(Function function) {
    Set<Variable> read = new HashSet<>(function.returned());
    addReads(function.body(), Set.of(), read);
    return read;
  }

  private static void addReads(List<Statement> block, Set<Variable> counters, Set<Variable> read) {
    for (Statement statement : block) {
      // A loop inside another of the same counter leaves its value to the outer one's body.
      if (statement instanceof Statement.For inner
          && counters.contains(inner.counter().variable())) {
        read.add(inner.counter().variable());
      }
      read.addAll(Sets.difference(statement.effects().reads(), counters));
      Set<Variable> inside =
          statement instanceof Statement.For inner
              ? Sets.union(counters, Set.of(inner.counter().variable()))
              : counters;
      statement.blocks().forEach(nested -> addReads(nested, inside, read));
    }
  }
}
