package org.loops.dsl.validator.tree;

import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.ForLoop;
import org.loops.dsl.ir.IterationSpace;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.product.Location;
import org.loops.dsl.validator.product.Origin;
import org.loops.dsl.validator.product.Path;
import org.loops.dsl.validator.product.Point;
import org.loops.dsl.validator.product.Position;
import org.loops.dsl.validator.product.Unproved;

/**
 * The points of a {@code for} of any form, from its {@link IterationSpace}. The position moves from
 * one end to the other, and each iteration sets the loop's variables from it.
 */
final class ForLoops {
  /** Makes the points of one iteration under a position, given the point that comes after it. */
  interface Body extends BiFunction<Position, Point, Point> {}

  private final Control control;

  ForLoops(Control control) {
    this.control = control;
  }

  Point run(ForLoop loop, Position position, Control.Exits exits, Point after) {
    return run(loop, position, (at, goOn) -> control.block(loop.body(), at, exits, goOn), after);
  }

  Point run(ForLoop loop, Position position, Body body, Point after) {
    Run run = new Run(loop, position, body, after);
    return loop.isUnrolled() ? run.unrolled() : run.rolled();
  }

  /** One execution of a loop. */
  private final class Run {
    private final Scope scope = control.scope;
    private final ForLoop loop;
    private final IterationSpace space;
    private final Position position;
    private final Body body;
    private final Point after;

    /** Stands for the position in the expressions of the space. */
    private final Variable current;

    private final Location low;
    private final Location end;

    Run(ForLoop loop, Position position, Body body, Point after) {
      this.loop = loop;
      this.space = loop.space();
      this.position = position;
      this.body = body;
      this.after = after;
      this.current = scope.ghostVariable("position", positionType(), loop, loop.site().span());
      this.low = scope.ghost("low", loop);
      this.end = scope.ghost("end", loop);
    }

    private Type positionType() {
      if (loop.isUnrolled()) {
        return Type.INT;
      }
      return space.sequence().isEmpty() ? space.element().type() : scope.program().pointer();
    }

    Point unrolled() {
      return new Point.Code(
          position.child(0),
          (path, next) -> {
            Expressions head = expressions(path);
            BigInteger first = constant(head.value(space.start()));
            BigInteger count = constant(head.value(space.count())).max(BigInteger.ZERO);
            path.set(low, head.value(space.low().number()));
            Optional<Term> last =
                space.stepsPast() ? Optional.of(head.value(space.finalValue())) : Optional.empty();
            Point done =
                Point.then(
                    position.child(2),
                    left -> last.ifPresent(value -> set(left, space.element(), value)),
                    after);
            next.add(copy(0, count, first, step(head), done), path);
          });
    }

    private Point copy(int number, BigInteger count, BigInteger at, BigInteger step, Point done) {
      if (count.equals(BigInteger.valueOf(number))) {
        return done;
      }
      Position own = position.child(1).child(number);
      return new Point.Code(
          own,
          (path, next) -> {
            path.set(scope.location(current), Expressions.integer(at));
            bind(path);
            next.add(
                body.apply(own.child(0), copy(number + 1, count, at.add(step), step, done)), path);
          });
    }

    /**
     * A loop that leaves out its far end tests for that at its head. One that includes it leaves at
     * the bottom, so the position never has to pass it.
     */
    Point rolled() {
      Type.Word type = (Type.Word) current.type();
      boolean includesEnd = space.to().included();
      Point[] head = new Point[1];
      Point latch = new Point.Code(position.child(8), (path, next) -> next.add(head[0], path));
      Point wraps =
          Control.doubtful(
              position.child(6),
              Point.then(position.child(7), path -> move(path, word(path, end)), latch));
      Point advance =
          new Point.Code(
              position.child(5),
              (path, next) -> {
                Term at = word(path, scope.location(current));
                Term step = Term.constant(step(expressions(path)), type.bits());
                if (includesEnd) {
                  next.add(after, path.branch(at.equalTo(word(path, end))));
                } else if (!step.is(1) && !step.is(-1)) {
                  next.add(wraps, path.branch(isShortOf(at.add(step), at)));
                }
                move(path, at.add(step));
                next.add(latch, path);
              });
      Point iteration =
          Control.doubtful(
              position.child(2),
              Point.then(position.child(3), this::bind, body.apply(position.child(4), advance)));
      head[0] =
          new Point.Head(
              position.child(1),
              Origin.of(loop.site()),
              latch.position(),
              (path, next) -> {
                next.add(after, path.branch(includesEnd ? Term.FALSE : isBeforeEnd(path).not()));
                next.add(iteration, path);
              },
              Set.of(loop.site().span()),
              state ->
                  List.of(
                      isBeforeEnd(state),
                      isShortOf(word(state, end), word(state, scope.location(current))).not()),
              Optional.of(scope.location(current)),
              location -> true);
      return new Point.Code(
          position.child(0),
          (path, next) -> {
            Expressions ends = expressions(path);
            Term hasAny = ends.value(space.isShortOf(space.start(), space.bound()));
            Term first = ends.value(space.start()).resize(type.bits(), true);
            path.set(low, ends.value(space.low().number()));
            path.set(end, ends.value(space.to().number()).resize(type.bits(), true));
            move(path, first);
            next.add(
                after,
                path.branch(
                    includesEnd || space.sequence().isPresent() ? hasAny.not() : Term.FALSE));
            next.add(hasAny.is(0) ? after : head[0], path);
          });
    }

    private Term isBeforeEnd(Path path) {
      return isShortOf(word(path, scope.location(current)), word(path, end));
    }

    private Term isShortOf(Term one, Term other) {
      boolean signed = ((Type.Word) current.type()).isSigned();
      return space.down() ? other.lessThan(one, signed) : one.lessThan(other, signed);
    }

    private void move(Path path, Term to) {
      path.set(scope.location(current), to);
      if (space.stepsPast()) {
        path.set(scope.location(space.element().variable()), to);
      }
    }

    /** The low end was evaluated at the start, so the index is made from what it was then. */
    private void bind(Path path) {
      Expressions expressions = expressions(path);
      Place here = current.at(loop.site().span());
      Expr number =
          here.type() instanceof Type.Word word
              ? new Expr.Convert(here, Type.INT, word.isSigned())
              : here;
      Term at = expressions.value(number);
      Expr element = space.elementAt(number);
      set(path, space.element(), expressions.number(element.type(), element));
      Term first = word(path, low);
      int bits = Math.max(at.bits(), first.bits()) + 8;
      space
          .index()
          .ifPresent(
              index -> set(path, index, at.resize(bits, true).subtract(first.resize(bits, true))));
      space.slot().ifPresent(slot -> set(path, slot, at));
    }

    private void set(Path path, Place.Var variable, Term number) {
      expressions(path)
          .places
          .write(
              variable,
              variable.type() instanceof Type.Word word
                  ? number.resize(word.bits(), true)
                  : number);
    }

    /** With its sign. */
    private BigInteger step(Expressions expressions) {
      BigInteger size = constant(expressions.value(space.step()));
      if (size.signum() <= 0) {
        throw new Unproved(Origin.of(loop.site()), "comes from a loop whose step is not positive");
      }
      return space.down() ? size.negate() : size;
    }

    private BigInteger constant(Term number) {
      if (!number.isConstant()) {
        throw new Unproved(
            Origin.of(loop.site()), "comes from a loop whose head should be constant");
      }
      return number.value(true);
    }

    private Term word(Path path, Location ghost) {
      return path.get(ghost).orElseThrow().term();
    }

    private Expressions expressions(Path path) {
      return new Expressions(scope, path, loop.site());
    }
  }
}
