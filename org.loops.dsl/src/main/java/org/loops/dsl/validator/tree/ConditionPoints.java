package org.loops.dsl.validator.tree;

import java.util.Optional;
import java.util.function.Function;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.OperatorTerms;
import org.loops.dsl.ir.Quantified;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Type;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.execution.Location;
import org.loops.dsl.validator.execution.Origin;
import org.loops.dsl.validator.execution.Path;
import org.loops.dsl.validator.execution.Point;
import org.loops.dsl.validator.execution.Position;

/** The points of a condition, which may stop early and may hold quantified loops. Trusted. */
final class ConditionPoints {
  private final Control control;

  ConditionPoints(Control control) {
    this.control = control;
  }

  /** Goes on to one of two points, which lie after the position. */
  Point test(Expr condition, Position position, Site site, Point yes, Point no) {
    if (condition instanceof Expr.ShortCircuit lazy) {
      Point right = test(lazy.right(), position.child(1), site, yes, no);
      return test(
          lazy.left(),
          position.child(0),
          site,
          lazy.decisive() ? yes : right,
          lazy.decisive() ? right : no);
    }
    if (condition instanceof Expr.Unary not) {
      return test(not.operand(), position, site, /* yes= */ no, /* no= */ yes);
    }
    if (condition instanceof Quantified loop && loop.stopsEarly()) {
      return search(
          loop, position, site, loop.earlyAnswer() ? yes : no, loop.earlyAnswer() ? no : yes);
    }
    if (Quantified.in(condition).isEmpty()) {
      return branch(position, path -> expressions(path, site).value(condition), yes, no);
    }
    Location answer = ghost("answer", condition);
    Point branch = branch(position.child(1), path -> take(path, answer), yes, no);
    return evaluate(condition, answer, position.child(0), site, branch);
  }

  static Point branch(Position position, Function<Path, Term> condition, Point yes, Point no) {
    return new Point.Code(
        position,
        (path, next) -> {
          next.add(yes, path.branch(condition.apply(path)));
          next.add(no, path);
        });
  }

  /** Counts down the elements that are still missing, and stops at the one that decides. */
  private Point search(Quantified loop, Position position, Site site, Point decided, Point ranOut) {
    Location missing = ghost("missing", loop);
    Point decides = Point.then(position.child(2), path -> path.clear(missing), decided);
    Point end = Point.then(position.child(3), path -> forget(loop, path, site, missing), ranOut);
    Point elements =
        control.loops.run(
            loop.loop(),
            site,
            Optional.of(missing),
            position.child(1),
            (at, goOn) -> {
              Point hit =
                  loop.atLeast().isEmpty()
                      ? decides
                      : branch(at.child(2), path -> countDown(path, missing), decides, goOn);
              Point test =
                  test(
                      loop.condition(),
                      at.child(1),
                      site,
                      loop.sought() ? hit : goOn,
                      loop.sought() ? goOn : hit);
              return control.block(loop.loop().body(), at.child(0), Control.Exits.NONE, test);
            },
            end);
    Point needsNone =
        Point.then(position.child(4), path -> forget(loop, path, site, missing), decided);
    return loop.atLeast().isEmpty()
        ? elements
        : branch(
            position.child(0),
            path -> wanted(loop.atLeast().get(), path, site, missing),
            elements,
            needsNone);
  }

  /** Whether any element is wanted. A number past a word's is as good as the largest word. */
  private Term wanted(Expr atLeast, Path path, Site site, Location missing) {
    Term number = expressions(path, site).number(atLeast.type(), atLeast);
    int bits = atLeast.type() instanceof Type.Word word ? word.bits() : control.scope.pointerBits();
    Term exact = number.resize(Math.max(number.bits(), bits + 8), true);
    Term most = Term.constant(-1, bits).resize(exact.bits(), false);
    path.set(missing, exact.min(most, true).extract(0, bits));
    return Term.constant(0, exact.bits()).lessThan(exact, true);
  }

  private static Term countDown(Path path, Location missing) {
    Term rest = path.get(missing).orElseThrow().term().add(-1);
    path.set(missing, rest);
    return rest.equalTo(0);
  }

  /** Puts the value of a condition into a location, without a branch on any part of it. */
  private Point evaluate(
      Expr condition, Location answer, Position position, Site site, Point after) {
    if (Quantified.in(condition).isEmpty()) {
      return Point.then(
          position, path -> path.set(answer, expressions(path, site).value(condition)), after);
    }
    if (condition instanceof Quantified loop) {
      return tally(loop, answer, position, site, after);
    }
    if (condition instanceof Expr.Unary not) {
      Point flip =
          Point.then(position.child(1), path -> path.set(answer, take(path, answer).not()), after);
      return evaluate(not.operand(), answer, position.child(0), site, flip);
    }
    Expr.Binary node =
        condition instanceof Expr.ShortCircuit lazy ? lazy.eager() : (Expr.Binary) condition;
    Location right = ghost("right", condition);
    Point join =
        Point.then(
            position.child(2),
            path ->
                path.set(answer, OperatorTerms.binary(node, take(path, answer), take(path, right))),
            after);
    return evaluate(
        node.left(),
        answer,
        position.child(0),
        site,
        evaluate(node.right(), right, position.child(1), site, join));
  }

  /** Visits every element. It keeps whether one was found or, if that is not enough, how many. */
  private Point tally(Quantified loop, Location answer, Position position, Site site, Point after) {
    Location found = ghost("found", loop);
    Location wanted = ghost("wanted", loop);
    Location hit = ghost("hit", loop);
    int bits = loop.atLeast().isPresent() ? control.scope.pointerBits() : 1;
    Point end =
        Point.then(
            position.child(2),
            path -> {
              Term count = take(path, found);
              // No run lasts until a count reaches half of a 64-bit word's values.
              path.check(
                  bits < Long.SIZE ? Term.TRUE : count.isNegative().not(), Origin.of(site), "");
              Term enough = bits == 1 ? count : isAtLeast(count, take(path, wanted));
              forget(loop, path, site, hit);
              path.set(answer, loop.earlyAnswer() ? enough : enough.not());
            },
            after);
    Point elements =
        control.loops.run(
            loop.loop(),
            site,
            Optional.of(found),
            position.child(1),
            (at, goOn) -> {
              Point count =
                  Point.then(
                      at.child(2),
                      path ->
                          count(
                              path, found, loop.sought() ? take(path, hit) : take(path, hit).not()),
                      goOn);
              Point test = evaluate(loop.condition(), hit, at.child(1), site, count);
              return control.block(loop.loop().body(), at.child(0), Control.Exits.NONE, test);
            },
            end);
    return Point.then(
        position.child(0),
        path -> {
          path.set(found, Term.constant(0, bits));
          loop.atLeast()
              .ifPresent(
                  number ->
                      path.set(wanted, expressions(path, site).number(number.type(), number)));
        },
        elements);
  }

  private static void count(Path path, Location found, Term hit) {
    Term old = path.get(found).orElseThrow().term();
    path.set(found, old.bits() == 1 ? old.or(hit) : old.add(hit.resize(old.bits(), false)));
  }

  private static Term isAtLeast(Term count, Term wanted) {
    int bits = Math.max(count.bits() + 8, wanted.bits());
    return count.resize(bits, false).lessThan(wanted.resize(bits, true), true).not();
  }

  /** No element has decided, so the loop's variables have no value. */
  private void forget(Quantified loop, Path path, Site site, Location ghost) {
    Places places = expressions(path, site).places;
    places.clear(loop.loop().element().variable());
    loop.loop().index().ifPresent(index -> places.clear(index.variable()));
    path.clear(ghost);
  }

  private static Term take(Path path, Location ghost) {
    Term value = path.get(ghost).orElseThrow().term();
    path.clear(ghost);
    return value;
  }

  private Location ghost(String name, Expr node) {
    return control.scope.ghost(name, node);
  }

  private Expressions expressions(Path path, Site site) {
    return new Expressions(control.scope, path, site);
  }
}
