package org.loops.dsl.validator.tree;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.ImmutableTable;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Table;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Effects;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.ForLoop;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.ir.analysis.Appending;
import org.loops.dsl.ir.analysis.Checkpoint;
import org.loops.dsl.ir.analysis.Checkpoint.Trait;
import org.loops.dsl.ir.analysis.Lemma;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.execution.HeldValue;
import org.loops.dsl.validator.execution.Hits;
import org.loops.dsl.validator.execution.Location;
import org.loops.dsl.validator.execution.Origin;
import org.loops.dsl.validator.execution.Path;
import org.loops.dsl.validator.execution.Point;
import org.loops.dsl.validator.execution.Position;
import org.loops.dsl.validator.logic.Guard;
import org.loops.dsl.validator.logic.Prover.Effort;

/**
 * Reads the hints in a target's vector code. What they say is not believed. This is trusted only to
 * make each a function of the state, which it does by evaluating it on a detached path.
 */
final class CheckpointHints {
  private final TreeScope scope;
  private final Appends appends;

  /** By the head of each vector loop that a path has come to, the latest hint on it. */
  private final Map<Span, Checkpoint> latest = new HashMap<>();

  CheckpointHints(TreeScope scope) {
    this.scope = scope;
    this.appends = new Appends(scope);
  }

  /** Whether it is the plain loop of a target, which goes on where its vector code has stopped. */
  boolean followsBlocks(ForLoop loop) {
    return latest.containsKey(loop.site().span());
  }

  /** What holds at the head of such a loop: the source is at its position, with its values. */
  Optional<Point.Checkpoint> ofPlainLoop(
      ForLoop loop,
      Position position,
      Function<Path, Term> at,
      Function<Path, Term> isWithin,
      Point next) {
    return Optional.ofNullable(latest.get(loop.site().span()))
        .map(
            hint ->
                new Point.Checkpoint(
                    position,
                    Origin.of(loop.site()),
                    hint.loop(),
                    at,
                    Optional.empty(),
                    0,
                    1,
                    path -> Term.constant(0, Long.SIZE),
                    Optional.empty(),
                    0,
                    Set.of(Trait.RUNS_PLAINLY),
                    Optional.empty(),
                    path -> List.of(isWithin.apply(path)),
                    path -> Map.of(),
                    path -> values(hint.carried(), path),
                    path -> ImmutableTable.of(),
                    List.of(),
                    next));
  }

  Optional<Point.Checkpoint> of(Statement statement, Position position, Point next) {
    return read(statement).map(hint -> point(hint, position, next));
  }

  /** The one that a loop of blocks starts with. */
  Optional<Point.Checkpoint> atHeadOf(Statement.While loop, Position position, Point start) {
    return loop.before().stream()
        .findFirst()
        .flatMap(this::read)
        .map(hint -> point(hint, position, start));
  }

  /** Acts on a target's hint that is no checkpoint, and says whether the statement is one. */
  boolean rewrites(Statement statement, Path path) {
    if (scope.side().isSource()) {
      return false;
    }
    Optional<Lemma> lemma = Lemma.of(statement);
    lemma.ifPresent(each -> tryLemma(each, path, statement.site()));
    Optional<Appending> appending = Appending.of(statement);
    appending.ifPresent(each -> appends.check(each, path));
    return lemma.isPresent() || appending.isPresent();
  }

  /** Gives a variable the lemma's term, if it can prove that to be its value. */
  private void tryLemma(Lemma lemma, Path path, Site site) {
    Expressions values = new Expressions(scope, path.detached(), site);
    Term condition = values.value(lemma.condition());
    Term plain = values.value(lemma.value());
    Guard where = path.guard().and(scope.logic().guard(condition));
    Location location = scope.location(lemma.variable().variable());
    Optional<HeldValue> old = path.get(location).filter(held -> held.term().bits() == plain.bits());
    if (old.isPresent()
        && scope.logic().prover().provesSame(where, old.get().term(), plain, 0, Effort.FULL)) {
      path.check(condition, Origin.of(site), "may look up an index beyond its table");
      path.set(location, old.get().with(plain));
    }
  }

  private Optional<Checkpoint> read(Statement statement) {
    return scope.side().isSource() ? Optional.empty() : Checkpoint.of(statement);
  }

  private Point.Checkpoint point(Checkpoint hint, Position position, Point next) {
    Site site = Site.at(hint.loop());
    latest.put(hint.loop(), hint);
    return new Point.Checkpoint(
        position,
        Origin.of(site),
        hint.loop(),
        path ->
            new Expressions(scope, path, site)
                .value(hint.stretch().from())
                .resize(scope.pointerBits(), false),
        location(hint.stretch().from()),
        hint.stretch().done(),
        hint.stretch().sure(),
        path -> new Expressions(scope, path, site).value(hint.stretch().left()),
        location(hint.stretch().left()),
        hint.stretch().spare(),
        hint.stretch().traits(),
        hint.stretch().hits().map(mask -> hits(hint, mask, site)),
        path -> new Expressions(scope, runView(hint, path), site).values(hint.facts()),
        path -> simpler(hint, new Expressions(scope, path, site)),
        path -> values(hint.carried(), runView(hint, path)),
        path -> appended(hint, path),
        locations(Iterables.concat(hint.carried(), Effects.within(hint.view()).reads())),
        next);
  }

  /** A block may work on copies of the loop's variables, which the view puts back. */
  private Table<Integer, Location, Term> appended(Checkpoint hint, Path path) {
    Table<Integer, Location, Term> seen = HashBasedTable.create();
    appends
        .takeSteps()
        .rowMap()
        .forEach(
            (iteration, step) -> {
              Path earlier = path.detached();
              step.forEach(earlier::set);
              seen.row(iteration)
                  .putAll(
                      Maps.filterValues(
                          Maps.transformValues(
                              values(hint.carried(), runView(hint, earlier)), HeldValue::term),
                          step::containsValue));
            });
    return seen;
  }

  private Optional<Location> location(Expr expr) {
    return expr instanceof Place.Var whole
        ? Optional.of(scope.location(whole.variable()))
        : Optional.empty();
  }

  private Path runView(Checkpoint hint, Path path) {
    return run(scope, hint.view(), path);
  }

  /** Runs the assignments and the operations of a hint. */
  static Path run(TreeScope scope, List<Statement> statements, Path path) {
    for (Statement statement : statements) {
      OperationTerms operations = new OperationTerms(scope, path, statement);
      if (statement instanceof Statement.Assign assign) {
        operations.assign(assign);
      } else if (statement instanceof Statement.Operation operation) {
        operations.run(operation.operator());
      }
    }
    return path;
  }

  private Map<Location, HeldValue> values(List<Variable> variables, Path path) {
    Map<Location, HeldValue> values = new LinkedHashMap<>();
    locations(variables)
        .forEach(each -> path.get(each).ifPresent(value -> values.put(each, value)));
    return values;
  }

  private List<Location> locations(Iterable<Variable> variables) {
    List<Location> locations = new ArrayList<>(List.of(scope.memory()));
    variables.forEach(variable -> locations.addAll(scope.locations(variable)));
    return locations;
  }

  private Hits hits(Checkpoint hint, Checkpoint.Mask mask, Site site) {
    BiFunction<Path, Expr, Term> value =
        (path, expr) -> new Expressions(scope, path, site).value(expr);
    return new Hits(
        path -> value.apply(path, mask.word()).xor(value.apply(path, mask.flipped())),
        hint.stretch().sure(),
        mask.width(),
        mask.descends(),
        (path, bits) -> {
          path.set(
              scope.location(mask.word().variable()), bits.xor(value.apply(path, mask.flipped())));
          runView(hint, path);
          return value.apply(path, mask.measure());
        });
  }

  /** A fact such as {@code left == total - done} gives a variable a term that is easier to use. */
  private Map<Location, Term> simpler(Checkpoint hint, Expressions expressions) {
    Map<Location, Term> terms = new LinkedHashMap<>();
    for (Expr fact : hint.facts()) {
      if (fact instanceof Expr.Binary same
          && same.op() == BinaryOp.EQUAL
          && same.left() instanceof Place.Var left
          && left.type().equals(same.operandType())
          && same.right().type().equals(left.type())
          && Effects.within(hint.view()).writes().stream().noneMatch(fact::mentions)) {
        terms.put(scope.location(left.variable()), expressions.value(same.right()));
      }
    }
    return terms;
  }
}
