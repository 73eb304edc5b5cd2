package org.loops.dsl.x86.vector;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.lowering.vector.graph.CodeBuffer;
import org.loops.dsl.lowering.vector.graph.Node;
import org.loops.dsl.lowering.vector.legality.Iteration;
import org.loops.dsl.lowering.vector.legality.Segment;
import org.loops.dsl.lowering.vector.legality.SegmentedBody;
import org.loops.dsl.lowering.vector.plan.BlockCode;
import org.loops.dsl.lowering.vector.plan.VectorUnit.Allocator;
import org.loops.dsl.validator.execution.Hits;

/**
 * Writes blocks segment by segment, inside their scalar control. Between segments, each private
 * variable is either always in its register or always in its slot. It has a register if it is a
 * {@code reg} variable, or if the busiest segment would end with it in one.
 */
final class SegmentedBlocks implements BlockCode {

  private final Avx2.Loop loop;

  /** With more values in registers than this, those that may go to the frame do. */
  private final int capacity;

  private final SegmentedBody body;
  private final Narrowing narrowing;
  private final BlockShape shape;
  private final VectorOps ops;
  private final PrivateLanes privates;
  private final Map<Statement.Label, List<Accumulator>> accumulators = new LinkedHashMap<>();

  /** The registers that live from block to block, and all that may never be spilled. */
  private final Set<Variable> lasting = new LinkedHashSet<>();

  private final Set<Variable> fixed = new HashSet<>();
  private final Set<Variable> ofStack = new HashSet<>();

  /** Those that hold their values between segments. */
  private final Set<Variable> resident = new HashSet<>();

  private final Set<Statement.Label> inSourceOrder = new HashSet<>();
  private final Map<Statement.Label, Spiller.Result> planned = new HashMap<>();
  private final Estimate estimate;

  /** For jasminc, more values wait in the frame until the others need no move. */
  static SegmentedBlocks of(
      Avx2.Loop loop, Narrowing narrowing, BlockShape shape, Allocator allocator) {
    SegmentedBlocks fullest = new SegmentedBlocks(loop, narrowing, shape, loop.free());
    if (allocator == Allocator.LOOPC || fullest.needsNoMove()) {
      return fullest;
    }
    return IntStream.iterate(loop.free() - 1, room -> 2 * room >= loop.free(), room -> room - 1)
        .mapToObj(room -> new SegmentedBlocks(loop, narrowing, shape, room))
        .filter(SegmentedBlocks::needsNoMove)
        .findFirst()
        .orElse(fullest);
  }

  private SegmentedBlocks(Avx2.Loop loop, Narrowing narrowing, BlockShape shape, int capacity) {
    this.loop = loop;
    this.capacity = capacity;
    this.body = loop.iteration().body();
    this.narrowing = narrowing;
    this.shape = shape;
    this.ops = new VectorOps(shape.bits());
    this.privates = new PrivateLanes(shape, loop.site().span());
    body.segments()
        .forEach(
            (label, segment) -> {
              accumulators.put(
                  label,
                  segment.reductions().stream()
                      .map(
                          each ->
                              new Accumulator(each, narrowing, shape, ops, 1, body.hasControl()))
                      .toList());
              segment
                  .results()
                  .keySet()
                  .forEach(
                      each ->
                          (each.storage() == Storage.STACK ? ofStack : fixed)
                              .addAll(privates.registers(each)));
            });
    allAccumulators().forEach(each -> lasting.add(each.registers.get(0).variable()));
    fixed.addAll(lasting);
    resident.addAll(fixed);
    this.estimate = plan();
  }

  /** What the segments store and hand on, narrowed. */
  static List<Node> roots(Iteration iteration, Narrowing narrowing) {
    List<Node> roots = new ArrayList<>();
    for (Segment segment : iteration.body().segments().values()) {
      Stream.concat(
              segment.results().values().stream(),
              segment.cellStores().stream().map(Segment.CellStore::value))
          .forEach(value -> roots.add(narrowing.low(value, value.bits)));
      segment.streams().forEach(stores -> roots.addAll(BlockStores.words(stores, narrowing)));
    }
    return roots;
  }

  private Stream<Accumulator> allAccumulators() {
    return accumulators.values().stream().flatMap(List::stream);
  }

  /** Chooses the order of each segment and the resident variables, the busiest segment first. */
  private Estimate plan() {
    CodeBuffer nowhere = new CodeBuffer(loop.site(), Type.Word.U64);
    Map<Statement.Label, Double> weights = new LinkedHashMap<>();
    Map<Statement.Label, SegmentSchedule> schedules =
        Maps.toMap(body.segments().keySet(), label -> schedule(label, 0));
    schedules.keySet().forEach(label -> weights.put(label, 0.0));
    body.visits().forEach(visit -> weights.merge(visit.segment(), visit.weight(), Double::sum));
    Map<Statement.Label, SegmentSchedule.Code> codes = new HashMap<>();
    Set<Variable> decided = new HashSet<>();
    int room = capacity - mostFixed();
    Comparator<Statement.Label> byWork =
        Comparator.comparingDouble(
            label -> -weights.get(label) * Node.reachable(schedules.get(label).roots()).size());
    for (Statement.Label label : weights.keySet().stream().sorted(byWork).toList()) {
      SegmentSchedule.Code lazy =
          schedules.get(label).write(false, body.onStack(), new VectorLiterals(), nowhere);
      SegmentSchedule.Code eager =
          schedules.get(label).write(true, body.onStack(), new VectorLiterals(), nowhere);
      Spiller.Result first = steady(label, lazy);
      Spiller.Result second = steady(label, eager);
      boolean isEager =
          Comparator.comparingInt(this::excess)
                  .thenComparingInt(SegmentedBlocks::cost)
                  .compare(second, first)
              <= 0;
      inSourceOrder.addAll(isEager ? Set.of(label) : Set.of());
      codes.put(label, isEager ? eager : lazy);
      for (Variable each : (isEager ? second : first).resident()) {
        if (!decided.contains(each) && Sets.difference(resident, fixed).size() < room) {
          resident.add(each);
        }
      }
      decided.addAll(liveAfter(label));
    }
    double cost = 0;
    List<Variable> fullest = List.of();
    for (Statement.Label label : weights.keySet()) {
      Spiller.Result done = spilled(label, codes.get(label));
      planned.put(label, done);
      cost += weights.get(label) * Hoisting.instructions(cost(done));
      fullest = done.fullest().size() > fullest.size() ? done.fullest() : fullest;
    }
    List<Node> roots = schedules.values().stream().flatMap(each -> each.roots().stream()).toList();
    int ends =
        Hoisting.fit(
                allAccumulators().map(Accumulator::finish).toList(),
                lasting,
                loop.free(),
                false,
                loop.site())
            .registers();
    return new Estimate(
        cost,
        Math.max(ends, fullest.size()),
        0,
        shape.bits(),
        Avx2Blocks.laneWidths(roots),
        VectorOps.sourceNames(fullest));
  }

  private boolean needsNoMove() {
    VectorLives graph = new VectorLives();
    planned.forEach((label, done) -> graph.add(done.code(), done.resident()));
    return graph.isColourable(loop.free());
  }

  private int mostFixed() {
    return body.segments().keySet().stream()
        .mapToInt(label -> Sets.intersection(liveAfter(label), fixed).size())
        .max()
        .orElseThrow();
  }

  private int excess(Spiller.Result result) {
    return Math.max(0, result.fullest().size() - loop.free());
  }

  private static int cost(Spiller.Result result) {
    return result.code().stream().mapToInt(Hoisting::cost).sum();
  }

  /** How a segment runs once it has run before. */
  private Spiller.Result steady(Statement.Label label, SegmentSchedule.Code code) {
    Set<Variable> atStart = Sets.intersection(liveBefore(label), resident);
    Set<Variable> left = spiller(code).repeated(atStart, liveAfter(label), loop.site()).resident();
    return spiller(code)
        .repeated(
            Sets.intersection(liveBefore(label), Sets.union(resident, left)),
            liveAfter(label),
            loop.site());
  }

  private Spiller.Result spilled(Statement.Label label, SegmentSchedule.Code code) {
    return spiller(code)
        .between(
            Sets.intersection(liveBefore(label), resident),
            Sets.intersection(liveAfter(label), resident),
            liveAfter(label),
            loop.site().bare());
  }

  private Spiller spiller(SegmentSchedule.Code code) {
    return new Spiller(
        code.statements(),
        capacity,
        each -> ofStack.contains(each) || code.onStack().contains(each),
        privates);
  }

  private Set<Variable> liveBefore(Statement.Label label) {
    return Sets.union(
        lasting, privates.registers(body.segments().get(label).liveBefore().stream()));
  }

  private Set<Variable> liveAfter(Statement.Label label) {
    return Sets.union(lasting, privates.registers(body.segments().get(label).liveAfter().stream()));
  }

  private SegmentSchedule schedule(Statement.Label label, int start) {
    Segment segment = body.segments().get(label);
    LaneValues values =
        new LaneValues(loop.iteration().graph(), segment.streams(), privates, ops, shape, start);
    return new SegmentSchedule(segment, values, narrowing, accumulators.get(label));
  }

  @Override
  public Estimate estimate() {
    return estimate;
  }

  @Override
  public Consumer<CodeBuffer> blocks(
      List<Integer> starts, Statement.Label decided, ObjIntConsumer<CodeBuffer> afterEach) {
    return out -> {
      for (int start : starts) {
        privates.reset(out);
        out.addAll(
            Statement.replaceEach(
                body.skeleton(),
                each ->
                    each instanceof Statement.Labelled segment
                        ? code(segment.label(), start, out)
                        : List.of(each)));
        afterEach.accept(out, start);
      }
    };
  }

  private List<Statement> code(Statement.Label label, int start, CodeBuffer out) {
    return spilled(
            label,
            schedule(label, start)
                .write(inSourceOrder.contains(label), body.onStack(), loop.literals(), out))
        .code();
  }

  @Override
  public void begin(boolean repeats, CodeBuffer out) {
    allAccumulators()
        .forEach(each -> InstructionWriter.write(each.start(), Map.of(), loop.literals(), out));
  }

  @Override
  public void finish(CodeBuffer out) {
    allAccumulators()
        .forEach(each -> InstructionWriter.write(each.finish(), Map.of(), loop.literals(), out));
  }

  @Override
  public void preview(CodeBuffer out) {
    allAccumulators()
        .forEach(
            each ->
                InstructionWriter.write(each.finish(), Map.of(), VectorLiterals.inPlace(), out));
  }

  @Override
  public Optional<Hits> hits() {
    return Optional.empty();
  }
}
