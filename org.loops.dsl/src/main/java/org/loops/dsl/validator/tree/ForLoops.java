package org.loops.dsl.validator.tree;

import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.ForLoop;
import org.loops.dsl.ir.IterationSpace;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.ir.analysis.CutPoints;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.execution.Course;
import org.loops.dsl.validator.execution.Location;
import org.loops.dsl.validator.execution.Origin;
import org.loops.dsl.validator.execution.Path;
import org.loops.dsl.validator.execution.Point;
import org.loops.dsl.validator.execution.Position;
import org.loops.dsl.validator.execution.Unproved;

/**
 * The points of a {@code for} of any form, from its {@link IterationSpace}. The position moves from
 * one end to the other, and each iteration sets the loop's variables from it. Trusted.
 */
final class ForLoops {
  /** Makes the points of one iteration under a position, given the point that comes after it. */
  interface Body extends BiFunction<Position, Point, Point> {}

  private final Control control;

  ForLoops(Control control) {
    this.control = control;
  }

  Point run(ForLoop loop, Position position, Control.Exits exits, Point after) {
    Body body = (at, goOn) -> control.block(loop.body(), at, exits, goOn);
    return run(loop, loop.site(), Optional.empty(), position, body, after);
  }

  /**
   * Runs the loop of that statement.
   *
   * @param tally where it counts its hits, if it is a quantified loop
   */
  Point run(
      ForLoop loop,
      Site statement,
      Optional<Location> tally,
      Position position,
      Body body,
      Point after) {
    Run run = new Run(loop, tally, position.child(1), body, after);
    if (loop.isUnrolled()) {
      return run.unrolled();
    }
    if (followsBlocks(loop)) {
      control.vectorLoops.add(position.child(1));
    }
    boolean mayBeVector =
        statement.has(KnownAnnotation.VECTOR)
            || loop.body().stream()
                .anyMatch(
                    each -> each instanceof ForLoop && each.site().has(KnownAnnotation.VECTOR));
    if (!control.scope.side().isSource()
        || !mayBeVector
        || position.isInside(control.vectorLoops)) {
      return run.rolled();
    }
    Supplier<Point> steps =
        () -> {
          control.vectorLoops.add(position.child(2));
          Point start = new Run(loop, tally, position.child(2), body, after).new Steps().start();
          return gate(loop, position.child(2).child(-1), Set.of(), start);
        };
    // From its entrance it runs as any loop does, unless the target asks for its steps.
    Course.Entrance entrance = new Course.Entrance(loop.site().span(), steps);
    return gate(loop, position.child(0), Set.of(entrance), run.rolled());
  }

  /** Only some copies of the loop around a short one have blocks. The others keep their cuts. */
  private boolean followsBlocks(ForLoop loop) {
    return control.checkpoints.followsBlocks(loop)
        && loop.body().stream().noneMatch(CutPoints::isCut);
  }

  /** Where executions wait before a loop, which tells one run of it from the end of the last. */
  private static Point gate(ForLoop loop, Position position, Set<Object> names, Point start) {
    return new Point.Head(
        position,
        Origin.of(loop.site()),
        position,
        (path, next) -> next.add(start, path),
        names,
        state -> List.of(),
        Optional.empty(),
        location -> true);
  }

  /** One execution of a loop. */
  private final class Run {
    private final TreeScope scope = control.scope;
    private final ForLoop loop;
    private final IterationSpace space;
    private final Position position;
    private final Body body;
    private final Point after;

    /** Stands for the position in the expressions of the space. */
    private final Variable current;

    private final Location low;
    private final Location first;
    private final Location end;

    private final Optional<Location> tally;

    Run(ForLoop loop, Optional<Location> tally, Position position, Body body, Point after) {

      this.tally = tally;
      this.loop = loop;
      this.space = loop.space();
      this.position = position;
      this.body = body;
      this.after = after;
      this.current = scope.ghostVariable("position", positionType(), loop, loop.site().span());
      this.low = scope.ghost("low", loop);
      this.first = scope.ghost("first", loop);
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
            BigInteger start = constant(head.value(space.start()));
            BigInteger count = constant(head.value(space.count())).max(BigInteger.ZERO);
            path.set(low, head.value(space.low().number()));
            Optional<Term> last =
                space.stepsPast() ? Optional.of(head.value(space.finalValue())) : Optional.empty();
            Point done =
                Point.then(
                    position.child(2),
                    left -> last.ifPresent(value -> set(left, space.element(), value)),
                    after);
            next.add(copy(0, count, start, step(head), done), path);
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
      // The plain loop after vector code ends in an iteration, which sets what the blocks have not.
      // And a range inside a vector loop has the shape that it has in a block.
      boolean isInner = position.isInside(control.vectorLoops);
      boolean testsLast = !includesEnd && (followsBlocks(loop) || (isInner && !space.counted()));
      Point again =
          testsLast
              ? ConditionPoints.branch(position.child(7).child(0), this::isBeforeEnd, latch, after)
              : latch;
      Point wraps =
          Control.doubtful(
              position.child(6),
              Point.then(position.child(7), path -> move(path, word(path, end)), again));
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
                next.add(again, path);
              });
      Point iteration = Control.doubtful(position.child(2), iteration(advance));
      Point.Step test =
          (path, next) -> {
            next.add(
                after,
                path.branch(includesEnd || testsLast ? Term.FALSE : isBeforeEnd(path).not()));
            next.add(iteration, path);
          };
      Location counter = scope.location(current);
      Optional<Point.Checkpoint> hint =
          control
              .checkpoints
              .ofPlainLoop(
                  loop,
                  position.child(1),
                  path -> word(path, counter).resize(scope.pointerBits(), type.isSigned()),
                  this::isWithin,
                  iteration)
              .filter(any -> followsBlocks(loop));
      head[0] =
          new Point.Head(
              position.child(1),
              Origin.of(loop.site()),
              latch.position(),
              test,
              Set.of(loop.site().span()),
              this::conjectures,
              Optional.of(counter),
              location -> true,
              Optional.empty(),
              hint);
      return new Point.Code(
          position.child(0),
          (path, next) -> {
            Expressions ends = expressions(path);
            Term hasAny = ends.value(space.isShortOf(space.start(), space.bound()));
            if (isInner && head[0] instanceof Point.Head rolled) {
              head[0] = control.inner(rolled, path, List.of(space.count()), loop.site());
            }
            begin(path);
            Term isEmpty = includesEnd || space.sequence().isPresent() ? hasAny.not() : Term.FALSE;
            next.add(after, path.branch(testsLast ? isEmpty.or(isBeforeEnd(path).not()) : isEmpty));
            if (isInner && head[0] instanceof Point.Head && isWindow(path)) {
              head[0] =
                  new Point.Code(
                      position.child(1),
                      (at, later) ->
                          later.add(remaining(at).orElseThrow() == 0 ? after : iteration, at));
            }
            next.add(hasAny.is(0) ? after : head[0], path);
          });
    }

    /**
     * Whether it steps by 1 to a bound that lies a constant ahead, as in {@code j = k to k + 4}.
     */
    private boolean isWindow(Path path) {
      return space.counted()
          && step(expressions(path)).abs().equals(BigInteger.ONE)
          && remaining(path).isPresent()
          && scope.logic().prover().provesOfCounters(path.guard(), isBeforeEnd(path));
    }

    private OptionalLong remaining(Path path) {
      return scope.logic().distance(word(path, end), word(path, scope.location(current)));
    }

    /** The ends are evaluated once. */
    private void begin(Path path) {
      Expressions ends = expressions(path);
      int bits = Expressions.bits(current.type());
      path.set(first, ends.value(space.start()).resize(bits, true));
      path.set(low, ends.value(space.low().number()));
      path.set(end, ends.value(space.to().number()).resize(bits, true));
      move(path, word(path, first));
    }

    private List<Term> conjectures(Path state) {
      Term hasBegun = isShortOf(word(state, scope.location(current)), word(state, first)).not();
      return space.counted() ? List.of(hasBegun) : List.of(isWithin(state), hasBegun);
    }

    private Term isWithin(Path path) {
      return space.to().included()
          ? isShortOf(word(path, end), word(path, scope.location(current))).not()
          : isBeforeEnd(path);
    }

    private Point iteration(Point next) {
      return Point.then(position.child(3), this::bind, body.apply(position.child(4), next));
    }

    /**
     * A loop that vector code stands for. It comes back to its head even after its last iteration,
     * so that there is one place where it waits.
     */
    private final class Steps implements Course {

      private final Location exact = scope.ghost("exact position", loop);
      private final Location start = scope.ghost("start", loop);
      private final Location bound = scope.ghost("bound", loop);
      private final Location mark = scope.ghost("mark", loop);
      private final Type.Word type = (Type.Word) current.type();

      Point start() {
        Point[] head = new Point[1];
        Point latch = new Point.Code(position.child(8), (path, next) -> next.add(head[0], path));
        Point last =
            Point.then(
                position.child(5), path -> moveTo(path, after(path, position(path), 1)), latch);
        Point iteration = Control.doubtful(position.child(2), iteration(last));
        head[0] =
            new Point.Head(
                position.child(1),
                Origin.of(loop.site()),
                latch.position(),
                (path, next) -> {
                  next.add(after, path.branch(has(path, 1).not()));
                  next.add(iteration, path);
                },
                Set.of(loop.site().span()),
                state -> List.of(),
                Optional.empty(),
                location -> true,
                Optional.of(this),
                Optional.empty());
        return Point.then(position.child(0), this::enter, head[0]);
      }

      private void enter(Path path) {
        Expressions ends = expressions(path);
        Term from = ends.value(space.start()).resize(BITS, true);
        Term to = ends.value(space.to().number()).resize(BITS, true);
        path.set(bound, to.add(space.to().included() ? Long.signum(step(path)) : 0));
        begin(path);
        List.of(start, mark, exact).forEach(each -> path.set(each, from));
      }

      @Override
      public Term position(Path path) {
        return word(path, exact);
      }

      /** A counter that would wrap is left at the far end. */
      @Override
      public void moveTo(Path path, Term at) {
        Term counter = at.extract(0, type.bits());
        path.set(exact, at);
        move(path, counter);
        if (space.stepsPast() && Math.abs(step(path)) > 1) {
          Term fits = exact(counter).equalTo(at);
          path.set(
              scope.location(space.element().variable()), fits.select(counter, word(path, end)));
        }
      }

      @Override
      public Term exact(Term word) {
        return word.resize(type.bits(), false).resize(BITS, type.isSigned());
      }

      @Override
      public Term first(Path path) {
        return word(path, start);
      }

      @Override
      public Term bound(Path path) {
        return word(path, bound);
      }

      @Override
      public long step(Path path) {
        return Run.this.step(expressions(path)).longValueExact();
      }

      @Override
      public Location mark() {
        return mark;
      }

      @Override
      public Point iteration(Point next) {
        return Run.this.iteration(next);
      }

      @Override
      public Optional<Location> tally() {
        return tally;
      }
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
      Term least = word(path, low);
      int bits = Math.max(at.bits(), least.bits()) + 8;
      space
          .index()
          .ifPresent(
              index -> set(path, index, at.resize(bits, true).subtract(least.resize(bits, true))));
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
