package org.loops.dsl.validator.tree;

import com.google.common.base.Equivalence;
import com.google.common.base.Suppliers;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.loops.dsl.ir.BitBuild;
import org.loops.dsl.ir.BitMatch;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.ForLoop;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.ir.analysis.Checkpoint;
import org.loops.dsl.ir.analysis.CutPoints;
import org.loops.dsl.ir.visitors.TypedVisitor;
import org.loops.dsl.validator.execution.Frontier;
import org.loops.dsl.validator.execution.HeldValue;
import org.loops.dsl.validator.execution.Origin;
import org.loops.dsl.validator.execution.Path;
import org.loops.dsl.validator.execution.Point;
import org.loops.dsl.validator.execution.Position;
import org.loops.dsl.validator.execution.Unproved;

/**
 * Makes the points of a function as paths come to them. A statement's points lie under its own
 * position, so in {@code s; if c { t; }} the test is at 1.0, and {@code t} at 1.1.0. Trusted.
 */
final class Control {
  /** Where each enclosing labelled block ends. */
  record Exits(Map<Statement.Label, Point> ends) {
    static final Exits NONE = new Exits(Map.of());

    Exits with(Statement.Label label, Point end) {
      Map<Statement.Label, Point> more = new HashMap<>(ends);
      more.put(label, end);
      return new Exits(more);
    }
  }

  final TreeScope scope;
  final CallPoints calls;
  final ConditionPoints conditions = new ConditionPoints(this);
  final ForLoops loops = new ForLoops(this);

  final CheckpointHints checkpoints;

  /** Where the vector loops stand, or the plain loops that follow their blocks. */
  final Set<Position> vectorLoops;

  private final LiveLocations live;
  private final Supplier<Set<Variable>> variables;

  /** Those of the functions that are inlined. */
  private final Map<String, Control> callees;

  Control(TreeScope scope, Function function) {
    this(scope, function, new CallPoints(scope), new HashMap<>(), new HashSet<>());
  }

  private Control(
      TreeScope scope,
      Function function,
      CallPoints calls,
      Map<String, Control> callees,
      Set<Position> vectorLoops) {
    this.scope = scope;
    this.vectorLoops = vectorLoops;
    this.calls = calls;
    this.callees = callees;
    this.checkpoints = new CheckpointHints(scope);
    this.live = new LiveLocations(scope, function);
    this.variables = Suppliers.memoize(function::variables);
  }

  Point block(List<Statement> block, Position position, Exits exits, Point after) {
    return rest(block, 0, position, exits, after);
  }

  private Point rest(
      List<Statement> block, int first, Position position, Exits exits, Point after) {
    if (first == block.size()) {
      return after;
    }
    return new Point.Code(
        position.child(first),
        (path, next) -> {
          for (int index = first; index < block.size(); index++) {
            scope.logic().budget().spend(1);
            int at = index;
            Supplier<Point> following = () -> rest(block, at + 1, position, exits, after);
            Optional<Point> jump =
                CutPoints.number(block.get(at))
                    .filter(number -> !scope.side().mirrors() && !position.isInside(vectorLoops))
                    .map(
                        number ->
                            live.cut(
                                block, at, number, position.child(at).child(0), following.get()))
                    .or(
                        () ->
                            block
                                .get(at)
                                .accept(
                                    new Cases(
                                        path, next, () -> position.child(at), exits, following)));
            if (jump.isPresent()) {
              next.add(jump.get(), path);
              return;
            }
          }
          next.add(after, path);
        });
  }

  /** Runs a statement, or gives the point at which the path is to go on with it. */
  private final class Cases implements TypedVisitor<Optional<Point>> {
    private final Path path;
    private final Frontier next;
    private final Supplier<Position> position;
    private final Exits exits;
    private final Supplier<Point> after;

    Cases(
        Path path, Frontier next, Supplier<Position> position, Exits exits, Supplier<Point> after) {
      this.path = path;
      this.next = next;
      this.position = position;
      this.exits = exits;
      this.after = after;
    }

    private Position part(int number) {
      return position.get().child(number);
    }

    private boolean isInVectorLoop(Statement control) {
      return (!scope.side().isSource() && Checkpoint.isInBlock(control))
          || position.get().isInside(vectorLoops);
    }

    private Point nested(List<Statement> block, int number, Point end) {
      return block(block, part(number), exits, end);
    }

    @Override
    public Optional<Point> visitAssign(Statement.Assign assign) {
      if (!assign.isQuantified()) {
        new OperationTerms(scope, path, assign).assign(assign);
        return Optional.empty();
      }
      Expr.Conditional answer = (Expr.Conditional) assign.value();
      List<Statement> yes =
          List.of(new Statement.Assign(assign.target(), answer.then(), assign.site()));
      List<Statement> no =
          List.of(new Statement.Assign(assign.target(), answer.otherwise(), assign.site()));
      return visitIf(new Statement.If(answer.condition(), yes, no, assign.site()));
    }

    @Override
    public Optional<Point> visitOperation(Statement.Operation operation) {
      if (CallPoints.isExternal(operation)) {
        return Optional.of(calls.external(operation, part(0), after.get()));
      }
      new OperationTerms(scope, path, operation).run(operation.operator());
      return Optional.empty();
    }

    @Override
    public Optional<Point> visitCall(Statement.Call call) {
      if (!calls.isInlined(call)) {
        return Optional.of(calls.call(call, part(0), after.get()));
      }
      Function callee = scope.functions().get(call.callee());
      List<Place> parameters =
          callee.parameters().stream().<Place>map(each -> each.at(each.declaration())).toList();
      move(path, call, call.inputs(), parameters, parameters.stream().map(Place::type).toList());
      Control inner =
          callees.computeIfAbsent(
              callee.name(), name -> new Control(scope, callee, calls, callees, vectorLoops));
      Point following = after.get();
      Point back =
          new Point.Code(
              part(1),
              (done, later) -> {
                List<Expr> results =
                    callee.results().stream().<Expr>map(Function.Result::value).toList();
                move(
                    done,
                    call,
                    results,
                    call.targets(),
                    callee.results().stream().map(Function.Result::type).toList());
                Places places = new Expressions(scope, done, call.site()).places;
                inner.variables.get().forEach(places::clear);
                later.add(following, done);
              });
      return Optional.of(inner.block(callee.body(), part(0), Exits.NONE, back));
    }

    @Override
    public Optional<Point> visitReset(Statement.Reset reset) {
      Variable variable = reset.target().variable();
      if (!variable.storage().isPointer()) {
        new Expressions(scope, path, reset.site()).places.clear(variable);
      }
      return Optional.empty();
    }

    /** An assertion leaves no code. */
    @Override
    public Optional<Point> visitAssert(Statement.Assert assertion) {
      return Optional.empty();
    }

    /** A program that fails one is not compiled. */
    @Override
    public Optional<Point> visitStaticCheck(Statement.StaticCheck check) {
      return Optional.empty();
    }

    @Override
    public Optional<Point> visitIf(Statement.If branch) {
      if (checkpoints.rewrites(branch, path)) {
        return Optional.empty();
      }
      Point end = after.get();
      Optional<Point.Checkpoint> hint = checkpoints.of(branch, part(0), end);
      if (hint.isPresent()) {

        return Optional.of(hint.get());
      }
      if (isInVectorLoop(branch) && !branch.isQuantified()) {
        Expressions values = new Expressions(scope, path.detached(), branch.site());
        scope.logic().keepChoices(values.value(branch.condition()));
      }
      return Optional.of(
          conditions.test(
              branch.condition(),
              part(0),
              branch.site(),
              nested(branch.then(), 1, end),
              nested(branch.otherwise(), 2, end)));
    }

    @Override
    public Optional<Point> visitWhile(Statement.While loop) {
      Point end = after.get();

      Point[] head = new Point[1];
      Point latch = new Point.Code(part(5), (back, later) -> later.add(head[0], back));
      Point body = doubtful(part(3), nested(loop.body(), 4, latch));
      Point start =
          nested(
              loop.before(), 1, conditions.test(loop.condition(), part(2), loop.site(), body, end));
      Optional<Point.Checkpoint> hint = checkpoints.atHeadOf(loop, part(0), start);
      head[0] =
          new Point.Head(
              part(0),
              Origin.of(loop.site()),
              latch.position(),
              (entered, later) -> later.add(start, entered),
              hint.map(each -> Set.of(each.loop()))
                  .orElseGet(() -> Set.of(loop.site().span(), Equivalence.identity().wrap(loop))),
              state -> List.of(),
              Optional.empty(),
              location -> live.isLiveAtHead(loop, location),
              Optional.empty(),
              hint);
      if (isInVectorLoop(loop)) {
        head[0] = inner((Point.Head) head[0], path, List.of(loop.condition()), loop.site());
      }
      boolean isSkipped =
          !scope.residence().hasAddresses()
              && loop.before().isEmpty()
              && fails(loop, path.detached());
      return Optional.of(isSkipped ? start : head[0]);
    }

    @Override
    public Optional<Point> visitForLoop(ForLoop loop) {
      return Optional.of(loops.run(loop, position.get(), exits, after.get()));
    }

    @Override
    public Optional<Point> visitLabelled(Statement.Labelled block) {
      Point end = after.get();
      return Optional.of(block(block.body(), part(0), exits.with(block.label(), end), end));
    }

    @Override
    public Optional<Point> visitExit(Statement.Exit exit) {
      return Optional.of(exits.ends().get(exit.label()));
    }

    @Override
    public Optional<Point> visitBitMatch(BitMatch match) {
      List<Path> failures = new PatternTerms(scope, path, match.site()).match(match);
      if (match.branches().isEmpty() && failures.isEmpty()) {
        return Optional.empty();
      }
      Point end = after.get();
      Point otherwise =
          nested(match.branches().map(BitMatch.Branches::otherwise).orElse(List.of()), 1, end);
      failures.forEach(failure -> next.add(otherwise, failure));
      return Optional.of(
          nested(match.branches().map(BitMatch.Branches::then).orElse(List.of()), 0, end));
    }

    @Override
    public Optional<Point> visitBitBuild(BitBuild build) {
      new PatternTerms(scope, path, build.site()).build(build);
      return Optional.empty();
    }
  }

  /** Reads all the values, at those types, and then writes them in order. */
  private void move(
      Path path, Statement.Call call, List<Expr> values, List<Place> targets, List<Type> types) {
    List<HeldValue> moved = new ArrayList<>();
    for (Expr value : values) {
      moved.addAll(calls.values(path, value, types.get(moved.size()), false, call.site()));
    }
    Places places = new Expressions(scope, path, call.site()).places;
    for (int index = 0; index < targets.size(); index++) {
      places.write(targets.get(index), moved.get(index).term(), moved.get(index).defined().term());
    }
  }

  /**
   * The head of a loop inside a vector loop. If only constants decide its count, it is mere code,
   * and the loop is run out. The budget ends one that does not end by itself.
   */
  Point inner(Point.Head head, Path entry, List<Expr> ends, Site site) {
    Expressions values = new Expressions(scope, entry.detached(), site);
    Predicate<Expr> isUnknown =
        part ->
            part instanceof Place
                && !(part.type() instanceof Type.Array)
                && !values.value(part).isConstant();
    return ends.stream().anyMatch(end -> end.contains(isUnknown))
        ? head
        : new Point.Code(head.position(), head.step());
  }

  static Point doubtful(Position position, Point next) {
    return new Point.Code(position, true, (path, later) -> later.add(next, path));
  }

  private boolean fails(Statement.While loop, Path state) {
    try {
      return new Expressions(scope, state, loop.site()).value(loop.condition()).is(0);
    } catch (Unproved notYet) {
      return false;
    }
  }
}
