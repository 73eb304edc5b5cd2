package org.loops.dsl.checks.safety;

import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.loops.dsl.checks.safety.domain.AbstractState;
import org.loops.dsl.checks.safety.domain.Interval;
import org.loops.dsl.checks.safety.domain.LinearForm;
import org.loops.dsl.checks.safety.domain.LoopInvariant;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Effects;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Rewriter;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;

/**
 * Unrolls a loop while its condition is decided, and finds a {@link LoopInvariant} for the rest.
 *
 * <pre>
 * i = 0; while (i &lt; 24) { ...; i += 1; }   24 iterations, each with a constant i
 * i = 0; while (i &lt; n)  { ...; i += 1; }   the first test is open: invariant 0 &le; i &lt; n
 * </pre>
 *
 * <p>The head of a loop is the start of its body, after the test. A path that has set a bool to
 * stop is therefore never joined with those that go on.
 */
final class LoopSolver {
  private static final int MOST_ITERATIONS = 4096;

  /** An iteration that may exit costs a join, so an invariant takes over sooner. */
  private static final int MOST_ITERATIONS_WITH_EXITS = 64;

  /** How many iterations are unrolled that depend on data, as those of rejection sampling do. */
  private static final int MOST_DATA_DEPENDENT = 1;

  /** The budget for unrolling. After {@link #FEW_ITERATIONS} it is a tenth of this. */
  private static final long MOST_STEPS = 2_000_000;

  private static final long MOST_STEPS_IF_BOUNDED = 1_000_000;
  private static final int FEW_ITERATIONS = 32;
  private static final int STEPS_PER_GUESS = 500;

  /** Why a loop terminates. */
  enum Termination {
    /** It is unrolled at compile time, so all of its iterations are run. */
    UNROLLED,
    /** It counts, or is marked {@code #[no_termination_check]}. */
    GIVEN,
    TO_PROVE
  }

  /**
   * A loop of any kind.
   *
   * @param hidden what an iteration may write besides the statement's own variables
   * @param iteration runs the body, the step and the next test
   */
  record Loop(
      Statement statement,
      Termination termination,
      List<Variable> hidden,
      Function<AbstractState, Sides> iteration) {}

  /** The outcome of one iteration, which counts only once it is accepted. */
  private record Outcome(Sides sides, Map<Statement.Label, List<AbstractState>> jumps) {}

  private final Exploration exploration;
  private final Jumps jumps;

  /** Loops that have proved too long to run one iteration at a time. */
  private final Set<Statement> tooLong = Collections.newSetFromMap(new IdentityHashMap<>());

  LoopSolver(Exploration exploration) {
    this.exploration = exploration;
    this.jumps = exploration.jumps;
  }

  /** Runs the loop on from its first test, and gives the paths on which a test fails. */
  List<AbstractState> run(Loop loop, Sides first) {
    List<AbstractState> done = first.no();
    Sides latest = first;
    exploration.dead.dropAtIteration(loop.statement(), first.yes());
    long start = exploration.steps();
    int iterations = 0;
    int withExits = 0;
    int dataDependent = 0;
    while (!latest.yes().isEmpty()) {
      boolean dependsOnData = latest.yes().size() > 1 && !exploration.wasConstant();
      int firstOfJoin = exploration.unknowns.next();
      AbstractState head = exploration.merged(latest.yes()).get(0);
      exploration.dropDeadFacts(head);
      dataDependent += dependsOnData || fillsByData(List.of(head), firstOfJoin) ? 1 : 0;
      long spent = exploration.steps() - start;
      boolean isLong =
          ++iterations > MOST_ITERATIONS
              || spent > (iterations > FEW_ITERATIONS ? MOST_STEPS / 10 : MOST_STEPS);
      if (isLong) {
        tooLong.add(loop.statement());
      }
      boolean stopsUnrolling =
          withExits > MOST_ITERATIONS_WITH_EXITS
              || head.hasLongForm()
              || dataDependent > MOST_DATA_DEPENDENT
              || (withExits > 0 && isEndless(loop))
              || tooLong.contains(loop.statement());
      if (!latest.no().isEmpty()
          || (stopsUnrolling && loop.termination() != Termination.UNROLLED)) {
        return exploration.union(done, finish(loop, head));
      }
      AbstractState before = head.fork(head.facts());
      int firstOfIteration = exploration.unknowns.next();
      Outcome outcome = iterate(loop, head);
      if (loop.termination() != Termination.UNROLLED
          && fillsByData(outcome.sides().yes(), firstOfIteration)) {
        return exploration.union(done, finish(loop, before));
      }
      jumps.addAll(outcome.jumps());
      withExits += outcome.jumps().isEmpty() ? 0 : 1;
      latest = outcome.sides();
      done = latest.no().isEmpty() ? done : exploration.union(done, latest.no());
    }
    return done;
  }

  /** Where no invariant proves a {@code #[bounded]} loop, it is unrolled, decided or not. */
  private List<AbstractState> finish(Loop loop, AbstractState head) {
    if (!loop.statement().site().has(KnownAnnotation.BOUNDED) || isProvedByInvariant(loop, head)) {
      return solve(loop, head);
    }
    List<AbstractState> done = List.of();
    List<AbstractState> heads = List.of(head);
    long start = exploration.steps();
    while (!heads.isEmpty() && exploration.steps() - start < MOST_STEPS_IF_BOUNDED) {
      exploration.dropDeadFacts(heads.get(0));
      Outcome outcome = iterate(loop, heads.get(0));
      jumps.addAll(outcome.jumps());
      done = exploration.union(done, outcome.sides().no());
      heads = exploration.merged(outcome.sides().yes());
    }
    return heads.isEmpty() ? done : exploration.union(done, solve(loop, heads.get(0)));
  }

  private boolean isProvedByInvariant(Loop loop, AbstractState head) {
    Runnable trial = () -> jumps.isolated(() -> solve(loop, head.fork(head.facts())));
    return exploration.isolated(trial).alarms().isEmpty();
  }

  /** Whether data decides how far an array is filled: each iteration would add an unknown. */
  private static boolean fillsByData(List<AbstractState> paths, int firstNew) {
    return paths.stream()
        .flatMap(path -> path.unknownsOfExtents().stream())
        .anyMatch(unknown -> unknown.serial() >= firstNew);
  }

  /** Whether only an exit can end it. */
  private static boolean isEndless(Loop loop) {
    return loop.statement() instanceof Statement.While plain
        && plain.condition() instanceof Expr.Truth;
  }

  private Outcome iterate(Loop loop, AbstractState head) {
    Sides sides = new Sides();
    exploration.at(loop.statement().site());
    Outcome outcome =
        new Outcome(sides, jumps.isolated(() -> sides.addAll(loop.iteration().apply(head))));
    exploration.dead.dropAtIteration(loop.statement(), sides.yes());
    return outcome;
  }

  private List<AbstractState> solve(Loop loop, AbstractState entry) {
    Set<Variable> written = Effects.within(loop.statement()).writes();
    written.addAll(loop.hidden());
    if (loop.statement() instanceof Statement.While plain) {
      Sets.intersection(counters(plain), written).forEach(counter -> unwrap(counter, entry));
    }
    LoopInvariant invariant = new LoopInvariant(exploration.unknowns, entry, written);
    while (true) {
      exploration.spend(STEPS_PER_GUESS);
      List<Outcome> result = new ArrayList<>();
      Findings findings = exploration.isolated(() -> result.add(iterate(loop, invariant.state())));
      Outcome outcome = result.get(0);
      if (invariant.survives(outcome.sides().yes(), findings.tests())) {
        exploration.findings().addAll(findings);
        jumps.addAll(outcome.jumps());
        if (loop.termination() == Termination.TO_PROVE && !invariant.ends()) {
          mayNotEnd(loop.statement().site().span());
        }
        outcome.sides().no().forEach(invariant::leave);
        return outcome.sides().no();
      }
    }
  }

  /** The variables that the condition reads, except pointers. */
  private static Set<Variable> counters(Statement.While loop) {
    Set<Variable> tested = loop.effects().reads();
    tested.addAll(Effects.within(loop.before()).reads());
    new Rewriter() {
      @Override
      public Expr expr(Expr expr) {
        if (expr instanceof Place.Memory word) {
          Pointers.headOf(word.address()).ifPresent(tested::remove);
        }
        return expr.map(this);
      }

      @Override
      public Place target(Place target) {
        return (Place) expr(target);
      }
    }.block(List.of(loop));
    return tested;
  }

  /**
   * Gives a counter such as {@code n - 1}, which may have wrapped around, a new unknown that lies
   * in the word's range. The invariant can bound that one.
   */
  private void unwrap(Variable counter, AbstractState path) {
    if (counter.type() instanceof Type.Word word
        && path.get(counter).orElse(null) instanceof LinearForm form) {
      int firstUntested = exploration.unknowns.next();
      LinearForm number =
          exploration.modular.read(form, word.bits(), word.isSigned(), path.facts());
      if (!number.direction().equals(form.direction())
          && !number.mentions(each -> each.serial() >= firstUntested)
          && !path.facts().provesWithin(form, Interval.ofWord(word.bits(), true))) {
        Interval all = Interval.ofWord(word.bits(), word.isSigned());
        LinearForm name = exploration.unknowns.count(path.facts().range(number).meet(all));
        path.learn(path.facts().with(name.minus(number)).with(number.minus(name)));
        path.set(counter, name);
      }
    }
  }

  private void mayNotEnd(Span loop) {
    String message =
        "this loop may not end: nothing was found that each iteration brings nearer to a bound";
    String cure = "write it as a `for`, or vouch for it with `#[no_termination_check]`";
    Diagnostic alarm = exploration.diagnostic(Code.MAY_NOT_END, loop, message).cure(cure);
    exploration.findings().alarm(Code.MAY_NOT_END, loop, () -> alarm);
  }
}
