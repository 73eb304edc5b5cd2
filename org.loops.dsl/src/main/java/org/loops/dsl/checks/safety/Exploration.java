package org.loops.dsl.checks.safety;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import org.loops.dsl.checks.safety.domain.AbstractArray;
import org.loops.dsl.checks.safety.domain.AbstractState;
import org.loops.dsl.checks.safety.domain.AbstractValue;
import org.loops.dsl.checks.safety.domain.Facts;
import org.loops.dsl.checks.safety.domain.Formula;
import org.loops.dsl.checks.safety.domain.Guards;
import org.loops.dsl.checks.safety.domain.Interval;
import org.loops.dsl.checks.safety.domain.LinearForm;
import org.loops.dsl.checks.safety.domain.Modular;
import org.loops.dsl.checks.safety.domain.StateJoin;
import org.loops.dsl.checks.safety.domain.Unknowns;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Global;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.ir.analysis.CompileTimeValues;
import org.loops.dsl.term.Outcome;

/**
 * The state that all parts of one analysis share: the current statement and call stack, the
 * findings, and the budget of steps. It also splits paths at conditions, and joins them when they
 * are too many.
 */
final class Exploration {
  /** The budget for one export function. A step is a statement, or as much other work. */
  private static final long MOST_STEPS = 20_000_000;

  private static final int MOST_PATHS = 8;
  private static final int STEPS_PER_JOIN = 100;
  private static final int STEPS_BETWEEN_POLLS = 10_000;
  private static final int CALLS_SHOWN = 4;

  final Unknowns unknowns;
  final Modular modular;
  final Guards guards;

  final Jumps jumps = new Jumps(this);
  final DeadValues dead;
  final CompileTimeValues compileTime;
  final boolean needsAlignment;

  /** The word of an address. */
  final Type.Word pointer;

  /** Meanings on variables are kept, since that of a vector instruction has hundreds of terms. */
  final Map<OperationEffects.Use, Outcome> outcomes = new HashMap<>();

  private final Map<Variable, Global> globals = new HashMap<>();
  private final Map<Variable, AbstractValue> globalValues = new HashMap<>();
  private final List<Diagnostic> faults;
  private final boolean wantsRanges;
  private final BooleanSupplier isCancelled;
  private final Deque<Span> calls = new ArrayDeque<>();
  private Findings findings = new Findings();
  private Pointers pointers;
  private Site site;
  private long steps;
  private long nextPoll;
  private boolean wasConstant;

  /** The serial number of the first unknown that no caller and no outer loop can hold. */
  private int firstLocal;

  Exploration(
      Program program,
      List<Diagnostic> faults,
      boolean wantsRanges,
      boolean needsAlignment,
      BooleanSupplier isCancelled) {
    this.unknowns = new Unknowns(this::spend, program.pointer().bits());
    this.modular = new Modular(unknowns);
    this.guards = new Guards(modular, form -> findings.tested(form));
    this.needsAlignment = needsAlignment;
    this.wantsRanges = wantsRanges;
    this.faults = faults;
    this.pointer = program.pointer();
    this.compileTime = new CompileTimeValues(program);
    this.dead = new DeadValues(program);
    program.globals().forEach(global -> globals.put(global.variable(), global));
    this.isCancelled = isCancelled;
  }

  /** Starts on an export function, whose arguments were just made. */
  void begin(Site function, Pointers arguments) {
    pointers = arguments;
    findings = new Findings();
    site = function;
    calls.clear();
    jumps.clear();
    steps = 0;
    nextPoll = 0;
    firstLocal = unknowns.next();
  }

  Optional<AbstractValue> global(Variable variable) {
    return Optional.ofNullable(globals.get(variable))
        .map(global -> globalValues.computeIfAbsent(variable, absent -> valueOf(global)));
  }

  private static AbstractValue valueOf(Global global) {
    List<LinearForm> cells = global.cells().stream().map(LinearForm::of).toList();
    return global.variable().type() instanceof Type.Array type
        ? AbstractArray.of(type, cells, Facts.none())
        : cells.get(0);
  }

  ExpressionEffects on(AbstractState path) {
    return new ExpressionEffects(this, path);
  }

  Pointers pointers() {
    return pointers;
  }

  Findings findings() {
    return findings;
  }

  /** Runs the work and returns its findings, which count only if the caller adds them. */
  Findings isolated(Runnable work) {
    Findings outer = findings;
    int outerFirst = firstLocal;
    Findings inner = new Findings();
    findings = inner;
    firstLocal = unknowns.next();
    try {
      work.run();
    } finally {
      findings = outer;
      firstLocal = outerFirst;
    }
    return inner;
  }

  /** Like {@link #isolated}, for a callee. Its alarms point to the current call. */
  Findings inCall(Runnable work) {
    Site call = site;
    calls.push(call.span());
    Findings inner = isolated(work);
    calls.pop();
    site = call;
    return inner;
  }

  /** The site of the current statement. */
  Site site() {
    return site;
  }

  void at(Site statement) {
    site = statement;
    spend(1);
    for (Diagnostic fault : faults) {
      if (statement.span().contains(fault.span())) {
        alarm(fault.code(), fault.span(), fault::message);
      }
    }
  }

  long steps() {
    return steps;
  }

  void spend(int count) {
    steps += count;
    if (steps < nextPoll) {
      return;
    }
    nextPoll = steps + STEPS_BETWEEN_POLLS;
    if (isCancelled.getAsBoolean()) {
      throw new CancellationException();
    }
    if (steps > MOST_STEPS) {
      String message = "the safety check goes past the limit of " + MOST_STEPS + " steps here";
      throw new Refusal(diagnostic(Code.LIMIT_EXCEEDED, site.span(), message));
    }
  }

  /** Joins the paths into one, if there are any. */
  List<AbstractState> merged(List<AbstractState> paths) {
    if (paths.size() <= 1) {
      return paths;
    }
    spend(STEPS_PER_JOIN * paths.size());
    return List.of(StateJoin.of(paths, unknowns, firstLocal));
  }

  /** The paths from both sides of a branch. If they are too many, each side is joined by itself. */
  List<AbstractState> union(List<AbstractState> first, List<AbstractState> second) {
    boolean areMany = first.size() + second.size() > MOST_PATHS;
    List<AbstractState> all = new ArrayList<>(areMany ? mergedByBools(first) : first);
    all.addAll(areMany ? mergedByBools(second) : second);
    return all;
  }

  List<AbstractState> limitPaths(List<AbstractState> paths) {
    return paths.size() > MOST_PATHS ? mergedByBools(paths) : paths;
  }

  /** Joins only paths whose known bools agree, since a later branch is likely to test those. */
  List<AbstractState> mergedByBools(List<AbstractState> paths) {
    if (paths.size() <= 1) {
      return paths;
    }
    Collection<List<AbstractState>> groups = AbstractState.groupedByBools(paths);
    return groups.size() > MOST_PATHS / 2
        ? merged(paths)
        : groups.stream().flatMap(group -> merged(group).stream()).toList();
  }

  /** Forks the path on a condition. The caller must not use that path again. */
  Sides split(Formula condition, AbstractState path) {
    Sides sides = new Sides();
    wasConstant = condition instanceof Formula.Known;
    List<Facts> holding = guards.assume(path.facts(), condition, true);
    List<Facts> failing = guards.assume(path.facts(), condition, false);
    boolean isDecided = holding.size() + failing.size() == 1;
    holding.forEach(facts -> sides.yes().add(isDecided ? path : path.fork(facts)));
    failing.forEach(facts -> sides.no().add(isDecided ? path : path.fork(facts)));
    if (!wasConstant) {
      sides.yes().forEach(side -> side.settle(condition));
      sides.no().forEach(side -> side.settle(condition.not()));
    }
    return sides;
  }

  /** Whether the last condition that was split on compared mere constants. */
  boolean wasConstant() {
    return wasConstant;
  }

  void dropDeadFacts(AbstractState path) {
    path.dropDeadFacts(firstLocal);
  }

  void note(Place.Var mention, AbstractValue value, AbstractState path) {
    if (wantsRanges && value instanceof LinearForm form) {
      findings.ranges.note(mention, form, path.facts());
    }
  }

  void alarm(Code code, Span span, Supplier<String> message) {
    findings.alarm(code, span, () -> diagnostic(code, span, message.get()));
  }

  Diagnostic diagnostic(Code code, Span span, String message) {
    Diagnostic diagnostic = Diagnostic.of(code, span, message);
    for (Span call : calls.stream().limit(CALLS_SHOWN).toList()) {
      diagnostic = diagnostic.label(call, "in this call");
    }
    return diagnostic;
  }

  /** Raises an alarm unless the formula is false, and goes on as if it were. */
  void forbid(Formula failure, Code code, String message, AbstractState path) {
    if (!guards.assume(path.facts(), failure, true).isEmpty()) {
      alarm(code, site.span(), () -> message);
      List<Facts> survivors = guards.assume(path.facts(), failure, false);
      if (survivors.size() == 1) {
        path.learn(survivors.get(0));
      }
    }
  }

  /**
   * Demands that a number lie in a range, and else raises an alarm on the values outside it. The
   * path goes on as if it did, so that one mistake gets one message.
   */
  boolean require(
      AbstractState path,
      LinearForm number,
      Interval range,
      Code code,
      Span span,
      Function<Interval, String> message) {
    if (number.isConstant() && range.contains(number.constant())) {
      return true;
    }
    boolean holds = true;
    for (LinearForm margin :
        List.of(number.negated().plus(range.max()), number.plus(range.min().negate()))) {
      findings.tested(margin);
      Facts facts = path.facts();
      Optional<Facts> failure =
          facts.proves(margin) ? Optional.empty() : facts.assume(margin.complement());
      if (failure.isPresent()) {
        alarm(code, span, () -> message.apply(failure.get().range(number)));
        facts.assume(margin).ifPresent(path::learn);
        holds = false;
      }
    }
    return holds;
  }
}
