package org.loops.dsl.checks.secrets.hazards;

import com.google.common.collect.Streams;
import java.math.BigInteger;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import org.loops.dsl.checks.msf.BranchPoints;
import org.loops.dsl.checks.secrets.hazards.HazardAnalysis.Outcome;
import org.loops.dsl.checks.secrets.hazards.Hazards.Boundary;
import org.loops.dsl.checks.secrets.levels.HiddenVariables;
import org.loops.dsl.flow.Dataflow;
import org.loops.dsl.flow.FlowAnalysis;
import org.loops.dsl.flow.FlowEvent;
import org.loops.dsl.ir.Effects;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.ForLoop;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.IterationSpace;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Quantified;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.term.WordRange;

/**
 * Finds the {@link Hazards} of one function for one kind of call. It follows the slices that may
 * have left their array, and the bytes that no store has surely written since an {@code ArrayInit}.
 *
 * <pre>
 * if (n < 8) { row = a[n:1]; } // A misprediction skips the test, so `row` strays.
 * k = row[0];                  // This may read any byte, although its index is a constant.
 * </pre>
 */
public final class HazardFlow implements FlowAnalysis<HazardState> {
  /** After so many in all, an unrolled loop counts as a run-time one, which may write nothing. */
  private static final int MOST_ITERATIONS = 1 << 14;

  private final HazardAnalysis callees;
  private final BranchPoints branches;
  private final Hazards found = Hazards.none();
  private final IdentityHashMap<Statement, Boolean> isUnrolled = new IdentityHashMap<>();
  private final HiddenVariables hidden;
  private final List<Variable> pointersInMemory;
  private boolean storesOutOfBounds;
  private int iterationsLeft = MOST_ITERATIONS;

  private HazardFlow(Function function, HazardAnalysis callees) {
    this.callees = callees;
    branches = new BranchPoints(function);
    hidden = new HiddenVariables(function);
    pointersInMemory =
        hidden.withNamed().stream().filter(each -> each.storage() == Storage.STACK_PTR).toList();
  }

  static Outcome of(Function function, Boundary entry, HazardAnalysis callees) {
    HazardState start = new HazardState(callees.constants);
    Streams.forEachPair(function.parameters().stream(), entry.values().stream(), start::set);
    if (entry.isFenced()) {
      start.fence();
    }
    HazardFlow flow = new HazardFlow(function, callees);
    HazardState end = Dataflow.forward(flow, function.body(), start);
    List<Hazard> results =
        function.results().stream().map(each -> flow.move(each.value(), end)).toList();
    return new Outcome(flow.found, new Boundary(end.isFenced(), results), flow.storesOutOfBounds);
  }

  @Override
  public HazardState copy(HazardState state) {
    return state.copy();
  }

  @Override
  public void join(HazardState state, HazardState other, Statement at) {
    state.join(other, !(at instanceof Statement.If || at instanceof Statement.Labelled));
  }

  @Override
  public void transfer(FlowEvent event, HazardState state) {
    if (!state.isReached() || BranchPoints.isNeverTaken(event)) {
      state.cutOff();
      return;
    }
    if (event instanceof FlowEvent.Read read) {
      read(read.value(), state);
    } else if (event instanceof FlowEvent.LoopStart start && countsInInts(start.loop())) {
      isUnrolled.put(start.loop(), unrolls(start.loop(), state));
    } else if (event instanceof FlowEvent.Iteration iteration) {
      iterate(iteration.loop(), state);
    } else if (event instanceof FlowEvent.Match outcome && outcome.succeeds()) {
      outcome.match().targets().forEach(target -> store(target, state));
    }
    branches.at(event).ifPresent(unused -> state.branch());
  }

  /** Runs an unrolled loop one iteration at a time if it may fill something, and says if it has. */
  private boolean unrolls(ForLoop loop, HazardState state) {
    IterationSpace space = loop.space();
    ValueRanges ranges = state.ranges();
    Optional<BigInteger> start = ranges.valueOf(space.start());
    BigInteger most = BigInteger.valueOf(iterationsLeft);
    Optional<BigInteger> count =
        ranges
            .valueOf(space.count())
            .filter(each -> each.signum() > 0 && each.compareTo(most) <= 0);
    if (start.isEmpty()
        || count.isEmpty()
        || !space.step().equals(Values.ONE)
        || !Statement.exits(loop.body()).isEmpty()
        || Effects.within(loop.body()).writes().stream()
            .noneMatch(each -> state.of(each).hasUnwritten())) {
      return false;
    }
    iterationsLeft -= count.get().intValue();
    for (int iteration = 0; iteration < count.get().intValue(); iteration++) {
      Expr position = space.advanced(Values.integer(start.get()), Expr.integer(iteration));
      loop.targets().forEach(target -> store(target, state));
      state.ranges().set(space.element().variable(), state.ranges().of(position));
      state.become(Dataflow.forward(this, loop.body(), state));
    }
    return true;
  }

  /** Such a loop is always unrolled, so no misprediction moves its counter. */
  private static boolean countsInInts(ForLoop loop) {
    IterationSpace space = loop.space();
    return space.sequence().isEmpty() && space.element().type() instanceof Type.Int;
  }

  private void iterate(ForLoop loop, HazardState state) {
    if (isUnrolled.getOrDefault(loop, false)) {
      state.cutOff();
      return;
    }
    loop.targets().forEach(target -> store(target, state));
    if (countsInInts(loop)) {
      IterationSpace space = loop.space();
      ValueRanges ranges = state.ranges();
      Expr last = space.advanced(space.bound(), Expr.integer(-1));
      Optional<WordRange> low = ranges.of(space.down() ? last : space.start());
      Optional<WordRange> high = ranges.of(space.down() ? space.start() : last);
      if (low.isPresent() && high.isPresent()) {
        BigInteger min = low.get().min();
        ranges.set(
            space.element().variable(), Optional.of(new WordRange(min, high.get().max().max(min))));
      }
    }
  }

  @Override
  public void transfer(Statement statement, HazardState state) {
    if (!state.isReached() || statement.is(Operator.Kind.DECLASSIFY)) {
      return;
    }
    if (statement.is(Operator.Kind.SPILL)) {
      statement.effects().reads().forEach(each -> state.set(hidden.slotOf(each), state.of(each)));
    } else if (statement.is(Operator.Kind.UNSPILL)) {
      statement.effects().writes().forEach(each -> state.set(each, state.of(hidden.slotOf(each))));
    } else if (statement instanceof Statement.Reset reset) {
      Variable variable = reset.target().variable();
      state.set(variable, state.of(variable).join(Hazard.unwritten(variable.type())));
    } else if (statement instanceof Statement.Assign assign) {
      assign(assign, state);
    } else if (statement instanceof Statement.Call call) {
      call(call, state);
    } else {
      operate(statement, state);
    }
  }

  private void assign(Statement.Assign assign, HazardState state) {
    Optional<WordRange> range = state.ranges().of(assign.value());
    Hazard value = move(assign.value(), state);
    if (!(assign.value().type() instanceof Type.Array) || isRegisterArray(assign.value())) {
      noteStore(assign.target(), state);
    }
    write(List.of(assign.target()), List.of(value), state);
    if (assign.target() instanceof Place.Var whole && whole.type().equals(assign.value().type())) {
      state.ranges().set(whole.variable(), range);
    }
  }

  /** Such an array moves by loads and stores, and any other without code. */
  public static boolean isRegisterArray(Expr value) {
    return value.type() instanceof Type.Array
        && value instanceof Place.Named named
        && named.variable().isRegisterArray();
  }

  private void call(Statement.Call call, HazardState state) {
    List<Hazard> passed = call.inputs().stream().map(input -> move(input, state)).toList();
    Boundary entry = new Boundary(state.isFenced(), passed);
    found.calls().merge(call, entry, Boundary::join);
    Outcome outcome = callees.of(new HazardAnalysis.Variant(call.callee(), entry));
    if (outcome.storesOutOfBounds()) {
      storeOutOfBounds(state);
    }
    if (outcome.exit().isFenced()) {
      state.fence();
    } else {
      state.branch();
    }
    call.targets().stream()
        .filter(each -> !(each.type() instanceof Type.Array))
        .forEach(each -> noteStore(each, state));
    write(call.targets(), outcome.exit().values(), state);
  }

  private void operate(Statement statement, HazardState state) {
    List<Expr> inputs = statement.inputs();
    List<Place> targets = statement.targets();
    if (statement.is(Operator.Kind.SWAP)) {
      Hazard first = move(inputs.get(0), state);
      write(targets, List.of(move(inputs.get(1), state), first), state);
    } else if (statement.is(Operator.Kind.PROTECT_PTR)) {
      write(targets, List.of(move(inputs.get(0), state).straying(false)), state);
    } else if (statement.is(Operator.Kind.RANDOMBYTES)) {
      boolean strays = move(inputs.get(0), state).strays();
      noteStore(inputs.get(0), state);
      write(targets, List.of(Hazard.NONE.straying(strays)), state);
      state.branch();
    } else {
      inputs.forEach(input -> read(input, state));
      targets.forEach(target -> store(target, state));
    }
    if (statement.is(Operator.Kind.INIT_MSF)) {
      state.fence();
    }
  }

  /** An array moves without being read, and takes its hazard along. */
  private Hazard move(Expr value, HazardState state) {
    if (value.type() instanceof Type.Array && value instanceof Place array) {
      locate(array, state);
    } else {
      read(value, state);
    }
    return value.type() instanceof Type.Array ? state.of(value) : Hazard.NONE;
  }

  private void read(Expr value, HazardState state) {
    if (value instanceof Quantified) {
      return; // Its parts come as events.
    }
    if (!(value instanceof Place place)) {
      value.operands().forEach(operand -> read(operand, state));
      return;
    }
    locate(place, state);
    if (!state.isFenced() && state.of(place).hasUnwritten()) {
      found.stale().add(place);
    }
  }

  private void locate(Place place, HazardState state) {
    place.operands().forEach(index -> read(index, state));
    if (state.strays(place)) {
      found.stray().add(place);
    }
  }

  private void write(List<Place> targets, List<Hazard> values, HazardState state) {
    for (int index = 0; index < targets.size(); index++) {
      locate(targets.get(index), state);
      if (targets.get(index) instanceof Place.Named named) {
        state.write(named, values.get(index));
      }
    }
  }

  /** Notes a store of bytes to the place. */
  private void noteStore(Expr target, HazardState state) {
    if (state.mayBeOutOfBounds(target)) {
      storeOutOfBounds(state);
    }
  }

  /**
   * The store may overwrite a pointer in memory, which then strays, even if no secret is stored.
   */
  private void storeOutOfBounds(HazardState state) {
    storesOutOfBounds = true;
    pointersInMemory.forEach(each -> state.set(each, state.of(each).straying(true)));
  }

  /** A pointer whose cells are written stays where it is. */
  private void store(Place target, HazardState state) {
    noteStore(target, state);
    boolean strays = target.type() instanceof Type.Array && state.of(target).strays();
    write(List.of(target), List.of(Hazard.NONE.straying(strays)), state);
  }
}
