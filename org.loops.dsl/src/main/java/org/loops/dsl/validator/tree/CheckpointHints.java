package org.loops.dsl.validator.tree;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.analysis.Checkpoint;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.product.HeldValue;
import org.loops.dsl.validator.product.Hits;
import org.loops.dsl.validator.product.Location;
import org.loops.dsl.validator.product.Origin;
import org.loops.dsl.validator.product.Path;
import org.loops.dsl.validator.product.Point;
import org.loops.dsl.validator.product.Position;

/**
 * Reads the hints in a target's vector code. What they say is not believed. This is trusted only to
 * make each a function of the state, which it does by evaluating it on a detached path.
 */
record CheckpointHints(TreeScope scope) {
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

  private Optional<Checkpoint> read(Statement statement) {
    return scope.side().isSource() ? Optional.empty() : Checkpoint.of(statement);
  }

  private Point.Checkpoint point(Checkpoint hint, Position position, Point next) {
    Site site = Site.at(hint.loop());
    return new Point.Checkpoint(
        position,
        Origin.of(site),
        hint.loop(),
        path -> new Expressions(scope, path, site).value(hint.stretch().from()),
        hint.stretch().done(),
        hint.stretch().sure(),
        path -> new Expressions(scope, path, site).value(hint.stretch().left()),
        hint.stretch().traits(),
        hint.stretch().hits().map(mask -> hits(hint, mask, site)),
        path -> new Expressions(scope, runView(hint, path), site).values(hint.facts()),
        path -> simpler(hint, new Expressions(scope, path, site)),
        path -> carried(hint, path),
        next);
  }

  private Path runView(Checkpoint hint, Path path) {
    for (Statement statement : hint.view()) {
      OperationTerms operations = new OperationTerms(scope, path, statement);
      if (statement instanceof Statement.Assign assign) {
        operations.assign(assign);
      } else if (statement instanceof Statement.Operation operation) {
        operations.run(operation.operator());
      }
    }
    return path;
  }

  private Map<Location, HeldValue> carried(Checkpoint hint, Path path) {
    runView(hint, path);
    List<Location> locations = new ArrayList<>(List.of(scope.memory()));
    hint.carried().forEach(variable -> locations.addAll(scope.locations(variable)));
    Map<Location, HeldValue> values = new LinkedHashMap<>();
    locations.forEach(each -> path.get(each).ifPresent(value -> values.put(each, value)));
    return values;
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
          return value.apply(path, mask.skipped());
        });
  }

  /** A fact such as {@code left == total - done} gives a variable a term that is easier to use. */
  private Map<Location, Term> simpler(Checkpoint hint, Expressions expressions) {
    Map<Location, Term> terms = new LinkedHashMap<>();
    for (Expr fact : hint.facts()) {
      if (fact instanceof Expr.Binary same
          && same.op() == BinaryOp.EQUAL
          && same.left() instanceof Place.Var left) {
        terms.put(scope.location(left.variable()), expressions.value(same.right()));
      }
    }
    return terms;
  }
}
