package org.loops.dsl.checks.safety;

import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.loops.dsl.checks.safety.domain.AbstractState;
import org.loops.dsl.checks.safety.domain.Interval;
import org.loops.dsl.checks.safety.domain.LinearForm;
import org.loops.dsl.checks.safety.domain.LoopInvariant;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Rewriter;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;

/**
 * Runs a loop turn by turn while its condition is decided, and from there on finds an invariant.
 * The head of a loop is the start of its body, so a path that has set a flag to stop is never
 * joined with those that go on.
 */
final class LoopSolver {
  private static final int MOST_TURNS = 4096;

  /** Each of these turns costs a join, and an invariant does about as well. */
  private static final int MOST_TURNS_WITH_EXITS = 64;

  /**
   * Of those that end in a join, and in a test that only ranges decide, as in rejection sampling.
   */
  private static final int MOST_VAGUE_TURNS = 1;

  /** For a loop of few turns. One of many is more regular, and gets less. */
  private static final long MOST_STEPS = 2_000_000;

  private static final long MOST_STEPS_IF_BOUNDED = 1_000_000;
  private static final int FEW_TURNS = 32;
  private static final int STEPS_PER_GUESS = 500;

  /** How a loop comes to its end. */
  enum Ending {
    /** It is unrolled at compile time, so all of its turns are run. */
    UNROLLED,
    /** By its form, or on the programmer's word. */
    GIVEN,
    TO_PROVE
  }

  /** One turn: the body, the step and the next test. */
  interface Turn {
    Sides from(AbstractState head);
  }

  /**
   * A loop of any kind.
   *
   * @param written gives the variables that a turn may write
   */
  record Loop(Statement statement, Ending ending, Supplier<Set<Variable>> written, Turn turn) {}

  /** The outcome of one turn, which counts only once it is accepted. */
  private record Round(Sides sides, Map<Statement.Label, List<AbstractState>> jumps) {}

  private final Exploration exploration;
  private final Jumps jumps;

  /** Loops that have proved too long to run turn by turn. */
  private final Set<Statement> tooLong = Collections.newSetFromMap(new IdentityHashMap<>());

  LoopSolver(Exploration exploration, Jumps jumps) {
    this.exploration = exploration;
    this.jumps = jumps;
  }

  /** Goes on from the first test, and gives the paths on which a test has failed. */
  List<AbstractState> run(Loop loop, Sides first) {
    List<AbstractState> done = first.no();
    Sides latest = first;
    exploration.dead.dropAtTurn(loop.statement(), first.yes());
    long start = exploration.steps();
    int turns = 0;
    int turnsWithExits = 0;
    int vagueTurns = 0;
    while (!latest.yes().isEmpty()) {
      boolean isVague = latest.yes().size() > 1 && !exploration.wasConstant();
      int firstOfJoin = exploration.unknowns.next();
      AbstractState head = exploration.merged(latest.yes()).get(0);
      exploration.tidy(head);
      vagueTurns += isVague || fillsByData(List.of(head), firstOfJoin) ? 1 : 0;
      long spent = exploration.steps() - start;
      boolean isLong =
          ++turns > MOST_TURNS || spent > (turns > FEW_TURNS ? MOST_STEPS / 10 : MOST_STEPS);
      if (isLong) {
        tooLong.add(loop.statement());
      }
      boolean isWeary =
          turnsWithExits > MOST_TURNS_WITH_EXITS
              || head.hasLongForm()
              || vagueTurns > MOST_VAGUE_TURNS
              || (turnsWithExits > 0 && isEndless(loop))
              || tooLong.contains(loop.statement());
      if (!latest.no().isEmpty() || (isWeary && loop.ending() != Ending.UNROLLED)) {
        return exploration.either(done, finish(loop, head));
      }
      AbstractState before = head.fork(head.facts());
      int firstOfTurn = exploration.unknowns.next();
      Round round = round(loop, head);
      if (loop.ending() != Ending.UNROLLED && fillsByData(round.sides().yes(), firstOfTurn)) {
        return exploration.either(done, finish(loop, before));
      }
      jumps.addAll(round.jumps());
      turnsWithExits += round.jumps().isEmpty() ? 0 : 1;
      latest = round.sides();
      done = latest.no().isEmpty() ? done : exploration.either(done, latest.no());
    }
    return done;
  }

  /** Where no invariant proves a {@code #[bounded]} loop, it is unrolled, decided or not. */
  private List<AbstractState> finish(Loop loop, AbstractState head) {
    if (!loop.statement().site().has(KnownAnnotation.BOUNDED) || yieldsToInvariant(loop, head)) {
      return solve(loop, head);
    }
    List<AbstractState> done = List.of();
    List<AbstractState> heads = List.of(head);
    long start = exploration.steps();
    while (!heads.isEmpty() && exploration.steps() - start < MOST_STEPS_IF_BOUNDED) {
      exploration.tidy(heads.get(0));
      Round round = round(loop, heads.get(0));
      jumps.addAll(round.jumps());
      done = exploration.either(done, round.sides().no());
      heads = exploration.merged(round.sides().yes());
    }
    return heads.isEmpty() ? done : exploration.either(done, solve(loop, heads.get(0)));
  }

  private boolean yieldsToInvariant(Loop loop, AbstractState head) {
    return exploration
        .apart(() -> jumps.apart(() -> solve(loop, head.fork(head.facts()))))
        .alarms()
        .isEmpty();
  }

  /** Each further turn would add unknowns to the ends of what is initialised. */
  private static boolean fillsByData(List<AbstractState> paths, int firstNew) {
    return paths.stream()
        .flatMap(path -> path.frontier().stream())
        .anyMatch(unknown -> unknown.serial() >= firstNew);
  }

  /** Whether only an exit can end it. */
  private static boolean isEndless(Loop loop) {
    return loop.statement() instanceof Statement.While plain
        && plain.condition() instanceof Expr.Truth;
  }

  private Round round(Loop loop, AbstractState head) {
    Sides sides = new Sides();
    exploration.at(loop.statement().site());
    Round round = new Round(sides, jumps.apart(() -> sides.addAll(loop.turn().from(head))));
    exploration.dead.dropAtTurn(loop.statement(), sides.yes());
    return round;
  }

  private List<AbstractState> solve(Loop loop, AbstractState entry) {
    Set<Variable> written = loop.written().get();
    if (loop.statement() instanceof Statement.While plain) {
      Sets.intersection(counters(plain), written).forEach(counter -> unwrap(counter, entry));
    }
    LoopInvariant invariant = new LoopInvariant(exploration.unknowns, entry, written);
    while (true) {
      exploration.spend(STEPS_PER_GUESS);
      List<Round> result = new ArrayList<>();
      Findings seen = exploration.apart(() -> result.add(round(loop, invariant.state())));
      Round round = result.get(0);
      if (invariant.survives(round.sides().yes(), seen.tests())) {
        exploration.seen().addAll(seen);
        jumps.addAll(round.jumps());
        if (loop.ending() == Ending.TO_PROVE && !invariant.ends()) {
          mayNotEnd(loop.statement().site().span());
        }
        round.sides().no().forEach(invariant::leave);
        return round.sides().no();
      }
    }
  }

  /** What the loop tests, apart from pointers. */
  private static Set<Variable> counters(Statement.While loop) {
    Set<Variable> tested = new LinkedHashSet<>();
    loop.forEachRead(tested::add);
    Statement.walk(loop.before(), each -> each.forEachRead(tested::add));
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
   * No bound holds of a form that may have wrapped around, so a compared word gets its own name.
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
        LinearForm name =
            exploration.unknowns.count(
                path.facts().range(number).meet(Interval.ofWord(word.bits(), word.isSigned())));
        path.learn(path.facts().with(name.minus(number)).with(number.minus(name)));
        path.set(counter, name);
      }
    }
  }

  private void mayNotEnd(Span loop) {
    String message =
        "this loop may not end: nothing was found that each turn brings nearer to a bound";
    exploration
        .seen()
        .alarm(
            Code.MAY_NOT_END,
            loop,
            () ->
                exploration
                    .diagnostic(Code.MAY_NOT_END, loop, message)
                    .cure("write it as a `for`, or vouch for it with `#[no_termination_check]`"));
  }
}
