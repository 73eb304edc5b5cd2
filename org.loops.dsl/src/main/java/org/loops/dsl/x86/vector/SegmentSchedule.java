package org.loops.dsl.x86.vector;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.lowering.vector.graph.CodeBuffer;
import org.loops.dsl.lowering.vector.graph.Node;
import org.loops.dsl.lowering.vector.graph.Node.Op;
import org.loops.dsl.lowering.vector.legality.Segment;
import org.loops.dsl.lowering.vector.legality.StreamAccesses;
import org.loops.dsl.x86.vector.Vec.Computed;

/**
 * Orders the steps of one segment. A value is computed when it is first needed, or else in the
 * order of the source, and each store follows as soon as its value is there. Before it come only
 * those loads whose bytes it may overwrite.
 */
final class SegmentSchedule {

  private final Segment segment;
  private final LaneValues values;
  private final Narrowing narrowing;

  /** The narrowed nodes that its steps need. */
  private final List<Node> roots = new ArrayList<>();

  private final List<Effect> cellStores = new ArrayList<>();
  private final List<Effect> others = new ArrayList<>();
  private final Map<Variable, Vec> results = new LinkedHashMap<>();

  /** What the steps compute, and those of them that read memory themselves. */
  private final Set<Vec> needed;

  private final List<Computed> loads;

  /** By load of a private cell, how many of the {@code cellStores} must come before it. */
  private final Map<Vec, Integer> versions = new HashMap<>();

  SegmentSchedule(
      Segment segment, LaneValues values, Narrowing narrowing, List<Accumulator> accumulators) {
    this.segment = segment;
    this.values = values;
    this.narrowing = narrowing;
    List<Integer> storesUpTo = new ArrayList<>(List.of(0));
    for (Segment.CellStore store : segment.cellStores()) {
      List<Vec> parts = parts(store.value());
      for (int part = 0; part < parts.size(); part++) {
        cellStores.add(
            Effect.copy(values.privates.cell(store.cell(), part), parts.get(part))
                .at(store.site()));
      }
      storesUpTo.add(cellStores.size());
    }
    for (Node load : segment.cellLoads()) {
      values
          .parts(load)
          .forEach(
              part ->
                  versions.put(part, storesUpTo.get(((Node.PrivateCell) load.detail).version())));
    }
    for (Accumulator accumulator : accumulators) {
      roots.addAll(accumulator.operands);
      others.add(accumulator.add(values, 0));
    }
    segment.streams().stream().filter(StreamAccesses::writes).forEach(this::addStores);
    segment
        .results()
        .forEach(
            (variable, value) ->
                Streams.forEachPair(
                    values.privates.registers(variable).stream(),
                    parts(value).stream(),
                    results::put));
    Stream<Vec> inputs =
        Stream.concat(cellStores.stream(), others.stream()).flatMap(each -> each.inputs().stream());
    needed =
        Sets.newLinkedHashSet(
            Traverser.forGraph(Vec::operands)
                .breadthFirst(Stream.concat(inputs, results.values().stream()).toList()));
    loads =
        Streams.stream(Iterables.filter(needed, Computed.class))
            .filter(each -> each.inputs.stream().anyMatch(Vec.InMemory.class::isInstance))
            .toList();
  }

  private List<Vec> parts(Node value) {
    roots.add(narrowing.low(value, value.bits));
    return values.parts(Iterables.getLast(roots));
  }

  /** The same fields of all iterations go together, since they share one transposition. */
  private void addStores(StreamAccesses accesses) {
    roots.addAll(BlockStores.words(accesses, narrowing));
    List<Effect> stores = new ArrayList<>(BlockStores.of(values, narrowing, accesses));
    int record = Math.abs(accesses.stream.stride());
    if (record > BlockShape.HALF_BYTES) {
      stores.sort(
          Comparator.comparingInt(
              each ->
                  Math.floorMod(
                      each.memory().orElseThrow().offset() - accesses.stored.firstKey(), record)));
    }
    others.addAll(stores);
  }

  List<Node> roots() {
    return roots;
  }

  /** Straight-line code, and those of its variables that hold what the source has on the stack. */
  record Code(List<Statement> statements, Set<Variable> onStack) {}

  Code write(boolean inSourceOrder, Set<Node> onStack, VectorLiterals literals, CodeBuffer around) {
    List<Effect> steps =
        new Order(inSourceOrder ? valuesOf(Node.reachable(roots)) : List.of()).steps();
    Map<Variable, Variable> sources = new LinkedHashMap<>();
    results.forEach(
        (variable, value) ->
            steps.add(Effect.take(value, register -> sources.put(variable, register.variable()))));
    Map<Vec, Place.Var> registers = new HashMap<>();
    List<Statement> code =
        around.block(out -> registers.putAll(InstructionWriter.reloading(steps, literals, out)));
    Set<Variable> spillable =
        inMemory(onStack)
            .filter(registers::containsKey)
            .map(each -> registers.get(each).variable())
            .collect(toSet());
    results.forEach(
        (variable, value) -> {
          if (value.isRepeatable()) {
            spillable.add(sources.get(variable));
          }
        });
    return new Code(
        ParallelCopy.after(
            code, sources, values.privates.registers(segment.liveBefore().stream()), around.site()),
        spillable);
  }

  /**
   * What the source has on the stack. If there is any, so may be what it loads and stores, on its
   * way into lanes and out of them.
   */
  private Stream<Vec> inMemory(Set<Node> onStack) {
    if (onStack.isEmpty()) {
      return Stream.empty();
    }
    Set<Node> nodes = Node.reachable(roots);
    Set<Vec> inLanes = lanesOf(nodes.stream()).collect(toSet());
    List<Vec> stored =
        others.stream()
            .filter(each -> each.memory().isPresent())
            .flatMap(each -> each.inputs().stream())
            .toList();
    List<Vec> loaded = lanesOf(nodes.stream().filter(node -> node.op == Op.LOAD)).toList();
    return Streams.concat(
        lanesOf(narrowing.formsOf(onStack).stream()),
        Streams.stream(Traverser.forGraph(Vec::operands).breadthFirst(loaded)),
        Streams.stream(
            Traverser.<Vec>forGraph(each -> inLanes.contains(each) ? List.of() : each.operands())
                .breadthFirst(stored)));
  }

  private Stream<Vec> lanesOf(Stream<Node> nodes) {
    return nodes.flatMap(node -> values.known(node).stream());
  }

  private List<Vec> valuesOf(Set<Node> nodes) {
    return lanesOf(narrowing.inSourceOrder(nodes).stream().filter(node -> !node.operands.isEmpty()))
        .filter(needed::contains)
        .distinct()
        .toList();
  }

  /** Merges the stores into a list of values. */
  private final class Order {
    private final List<Vec> ordered;
    private final Map<Vec, Integer> places = new HashMap<>();
    private final Map<Vec, Integer> lastPlaces = new HashMap<>();
    private final Map<Vec, Integer> lastVersions = new HashMap<>();
    private final List<Effect> steps = new ArrayList<>();
    private int stored;

    Order(List<Vec> ordered) {
      this.ordered = ordered;
      ordered.forEach(value -> places.put(value, places.size() + 1));
    }

    List<Effect> steps() {
      Map<Integer, List<Effect>> ready =
          others.stream()
              .collect(Collectors.groupingBy(each -> last(each.inputs(), places, lastPlaces)));
      for (int place = 0; place <= ordered.size(); place++) {
        if (place > 0) {
          add(Effect.compute(ordered.get(place - 1)));
        }
        while (stored < cellStores.size()
            && last(cellStores.get(stored).inputs(), places, lastPlaces) <= place) {
          add(cellStores.get(stored++));
        }
        ready.getOrDefault(place, List.of()).forEach(this::add);
      }
      return steps;
    }

    private void add(Effect step) {
      while (stored < last(step.inputs(), versions, lastVersions)) {
        add(cellStores.get(stored++));
      }
      step.memory()
          .ifPresent(
              target ->
                  loads.stream()
                      .filter(load -> mustPrecede(load, target))
                      .forEach(load -> steps.add(Effect.pin(load))));
      steps.add(step);
    }

    private boolean mustPrecede(Computed load, Vec.InMemory target) {
      return versions.getOrDefault(load, -1) < stored
          && Streams.stream(Iterables.filter(load.inputs, Vec.InMemory.class))
              .anyMatch(target::mayOverlap);
    }
  }

  /** The greatest number that any of the values has, or anything that they are computed from. */
  private static int last(List<Vec> values, Map<Vec, Integer> numbers, Map<Vec, Integer> done) {
    int last = 0;
    for (Vec value : values) {
      if (!done.containsKey(value)) {
        done.put(
            value, Math.max(numbers.getOrDefault(value, 0), last(value.operands(), numbers, done)));
      }
      last = Math.max(last, done.get(value));
    }
    return last;
  }
}
