package org.loops.dsl.checks.safety;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.loops.dsl.checks.safety.LoopSolver.Termination;
import org.loops.dsl.checks.safety.domain.AbstractState;
import org.loops.dsl.checks.safety.domain.Facts;
import org.loops.dsl.checks.safety.domain.Formula;
import org.loops.dsl.checks.safety.domain.Interval;
import org.loops.dsl.checks.safety.domain.LinearForm;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.ir.Domain;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.ForLoop;
import org.loops.dsl.ir.IterationSpace;
import org.loops.dsl.ir.IterationSpace.Binding;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Quantified;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.ir.Variable;

/**
 * Hands each loop to the {@link LoopSolver}. A {@code for} is followed by its {@link
 * IterationSpace}: the position is a hidden {@code int}, which cannot wrap, so the loop is sure to
 * end.
 */
final class LoopEffects {
  private final Exploration exploration;
  private final Jumps jumps;
  private final StatementEffects statements;
  private final LoopSolver solver;

  /** For each quantified loop, a statement that has just that loop in it. */
  private final IdentityHashMap<Quantified, Statement> owners = new IdentityHashMap<>();

  LoopEffects(Exploration exploration, StatementEffects statements) {
    this.exploration = exploration;
    this.jumps = exploration.jumps;
    this.statements = statements;
    this.solver = new LoopSolver(exploration);
  }

  List<AbstractState> run(Statement.While loop, List<AbstractState> paths) {
    boolean isVouchedFor =
        loop.site().has(KnownAnnotation.NO_TERMINATION_CHECK)
            && !loop.site().has(KnownAnnotation.ENSURE_TERMINATION);
    Termination termination = isVouchedFor ? Termination.GIVEN : Termination.TO_PROVE;
    Function<AbstractState, Sides> iteration =
        head -> test(loop, statements.run(loop.body(), List.of(head)));
    return solver.run(
        new LoopSolver.Loop(loop, termination, List.of(), iteration), test(loop, paths));
  }

  private Sides test(Statement.While loop, List<AbstractState> paths) {
    List<AbstractState> ready = statements.run(loop.before(), paths);
    exploration.at(loop.site());
    return statements.test(loop.condition(), ready);
  }

  List<AbstractState> run(ForLoop loop, AbstractState path) {
    return run(loop, loop, UnaryOperator.identity(), path);
  }

  /**
   * Runs the body at each position, and then {@code afterBody}.
   *
   * @param owner the statement that contains all that those two write, apart from the tallies
   */
  private List<AbstractState> run(
      ForLoop loop,
      Statement owner,
      UnaryOperator<List<AbstractState>> afterBody,
      AbstractState path,
      Variable... tallies) {
    List<Variable> hidden = new ArrayList<>();
    IterationSpace space =
        loop.space().withEnds(end -> end.with(frozen(end.type(), end.value(), path, hidden)));
    BigInteger step = step(space, loop.site(), path);
    LinearForm start = exploration.on(path).form(space.start());
    LinearForm bound = exploration.on(path).form(space.bound());
    Variable position = hidden(start, path);
    hidden.add(position);
    if (!space.counted()) {
      erase(space, path); // Unlike a counter, an element keeps no old value if the loop is empty.
    }

    BiFunction<LinearForm, AbstractState, Sides> test =
        (next, at) ->
            exploration.split(
                Formula.isNonNegative(bound.minus(next).times(step.signum()).plus(-1)), at);
    List<Binding> bindings = space.bindings(position.at(position.declaration()));
    Function<AbstractState, Sides> iteration =
        head -> {
          bind(space, bindings, head);
          Sides sides = new Sides();
          for (AbstractState end : afterBody.apply(statements.run(loop.body(), List.of(head)))) {
            LinearForm next = valueOf(position, end).plus(step);
            end.set(position, next);
            sides.addAll(test.apply(next, end));
          }
          return sides;
        };
    Termination termination = loop.isUnrolled() ? Termination.UNROLLED : Termination.GIVEN;
    LoopSolver.Loop whole =
        new LoopSolver.Loop(owner, termination, Lists.asList(position, tallies), iteration);

    List<AbstractState> done = new ArrayList<>();
    Map<Statement.Label, List<AbstractState>> exits =
        jumps.isolated(() -> done.addAll(solver.run(whole, test.apply(start, path))));
    if (space.stepsPast()) {
      done.forEach(end -> leaveCounter(space.element(), valueOf(position, end), bound, end));
    }
    Iterables.concat(done, Iterables.concat(exits.values()))
        .forEach(end -> hidden.forEach(end::erase));
    jumps.addAll(exits);
    return done;
  }

  /** A new one of the {@code hidden} variables, which keeps the value that an end has now. */
  private Expr frozen(Type type, Expr end, AbstractState path, List<Variable> hidden) {
    Variable value = hidden(exploration.on(path).numberAt(type, end), path);
    hidden.add(value);
    return value.at(value.declaration());
  }

  /** A vector loop may read past its deciding element, so all of its iterations must be safe. */
  Sides test(Quantified quantified, AbstractState path) {
    if (quantified.stopsEarly() && exploration.site().has(KnownAnnotation.VECTOR)) {
      test(quantified, eager(quantified.condition()), false, path.fork(path.facts()));
    }
    return test(quantified, quantified.condition(), quantified.stopsEarly(), path);
  }

  /**
   * Runs a quantified loop as a {@code for} that counts down the elements still missing, and exits
   * at 0. Unless it stops early, it visits every element, and its answer may be either.
   */
  private Sides test(
      Quantified quantified, Expr condition, boolean stopsEarly, AbstractState path) {
    Expr count = quantified.atLeast().orElse(Values.ONE);
    LinearForm needed = exploration.on(path).numberAt(count.type(), count);
    Variable missing = hidden(needed, path);
    Statement.Label decided = new Statement.Label();
    Site site = exploration.site();
    UnaryOperator<List<AbstractState>> afterBody =
        paths -> {
          exploration.at(site);
          Sides answers = statements.test(condition, paths);
          if (!stopsEarly) {
            return answers.both();
          }
          Sides goesOn = new Sides();
          for (AbstractState found : answers.on(quantified.sought())) {
            LinearForm left = valueOf(missing, found).plus(-1);
            found.set(missing, left);
            goesOn.addAll(exploration.split(Formula.isNonNegative(left.plus(-1)), found));
          }
          jumps.add(decided, goesOn.no());
          return exploration.union(answers.on(!quantified.sought()), goesOn.yes());
        };
    Statement owner =
        owners.computeIfAbsent(
            quantified, loop -> new Statement.If(loop, List.of(), List.of(), site));
    Sides start =
        stopsEarly
            ? exploration.split(Formula.isNonNegative(needed.plus(-1)), path)
            : new Sides(List.of(path), List.of());
    Sides result = new Sides();
    for (AbstractState each : start.yes()) {
      result.no().addAll(run(quantified.loop(), owner, afterBody, each, missing));
    }
    result.yes().addAll(start.no());
    result.both().forEach(each -> erase(quantified.loop().space(), each));
    result.yes().addAll(jumps.arrive(decided));
    if (!stopsEarly) {
      result.no().forEach(each -> result.yes().add(each.fork(each.facts())));
    }
    result.both().forEach(each -> each.erase(missing));
    exploration.at(site);
    return quantified.earlyAnswer() ? result : result.negated();
  }

  /** Whether this is an {@code &&} or an {@code ||} that is still lazy at run time. */
  boolean isBranch(Expr part) {
    return part instanceof Expr.ShortCircuit lazy && !exploration.compileTime.contains(lazy.left());
  }

  /** The condition as vector code evaluates it, without branches. */
  private Expr eager(Expr condition) {
    Expr node = isBranch(condition) ? ((Expr.ShortCircuit) condition).eager() : condition;
    return node instanceof Quantified ? node : node.mapOperands(this::eager);
  }

  /** Negative in a loop that counts down. */
  private BigInteger step(IterationSpace space, Site site, AbstractState path) {
    LinearForm size = exploration.on(path).numberAt(Type.INT, space.step());
    if (!size.isConstant() || size.constant().signum() <= 0) {
      String message =
          "the step must be a positive constant, but it may be " + path.facts().range(size);
      throw new Refusal(exploration.diagnostic(Code.BAD_STEP, site.span(), message));
    }
    return space.down() ? size.constant().negate() : size.constant();
  }

  private void bind(IterationSpace space, List<Binding> bindings, AbstractState path) {
    ExpressionEffects values = exploration.on(path);
    if (space.sequence().orElse(null) instanceof Domain.Cells cells
        && cells.array() instanceof Place.Slice slice) {
      values.places().read(slice); // All of it must lie in the array, however early the loop stops.
    }
    List<LinearForm> numbers =
        bindings.stream().map(each -> values.numberAt(each.value().type(), each.value())).toList();
    values.places().write(Lists.transform(bindings, Binding::variable), numbers);
  }

  /** A word holds the first value that failed the test, or the bound if that one does not fit. */
  private void leaveCounter(
      Place.Var counter, LinearForm last, LinearForm bound, AbstractState path) {
    Type.Word word = (Type.Word) counter.type();
    Facts facts = path.facts();
    Interval range = Interval.ofWord(word.bits(), word.isSigned());
    if (!facts.provesWithin(last, range)) {
      last = exploration.unknowns.data(facts.range(last).hull(facts.range(bound)).meet(range));
    }
    path.set(counter.variable(), last);
  }

  /** An {@code int} that the program cannot see. While a path holds it, its facts are kept. */
  private Variable hidden(LinearForm value, AbstractState path) {
    Variable variable = Variable.of("hidden", Type.INT, Storage.INLINE, exploration.site().span());
    path.set(variable, value);
    return variable;
  }

  private static LinearForm valueOf(Variable hidden, AbstractState path) {
    return (LinearForm) path.get(hidden).orElseThrow();
  }

  private static void erase(IterationSpace space, AbstractState path) {
    path.erase(space.element().variable());
    space.index().ifPresent(index -> path.erase(index.variable()));
  }
}
