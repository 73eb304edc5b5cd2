package org.loops.dsl.lowering.vector.legality;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.ir.Global;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.ir.analysis.Fragment;
import org.loops.dsl.lowering.vector.graph.Graph;
import org.loops.dsl.lowering.vector.graph.Node;
import org.loops.dsl.lowering.vector.graph.Node.Op;
import org.loops.dsl.term.WordRange;

/** Runs straight-line statements on symbols, one segment after another. */
final class SegmentReader {

  final Graph graph;
  final ArrayViews views;
  final IterationMemory memory;
  final PrivateVariables variables;
  final FilterFinder filters;
  final Map<Variable, Global> globals = new HashMap<>();

  /** What variables hold when the iteration begins, of those that it reads then. */
  final Map<Variable, Node> inputs = new LinkedHashMap<>();

  final Map<Variable, Site> lastWrites = new LinkedHashMap<>();
  final Set<Node> onStack = new HashSet<>();

  private final Fragment fragment;
  private final IterationReader.Setting setting;
  private final Set<Variable> scalars;

  /** By variable that is written, what each iteration adds to it, if that is all it does. */
  private final Map<Variable, Optional<Long>> steps;

  private final Set<Variable> indexed;
  private final Set<Variable> unknownFlags = new HashSet<>();
  private PrivateCells cells;
  private boolean keeps;
  private boolean hasFilter;
  private Consumer<Statement.If> branches;

  /** Under which the plain iteration comes to the statement at hand, if that is in a branch. */
  private Optional<Node> branch = Optional.empty();

  /** The {@code indexed} arrays are private, and stay in memory. */
  SegmentReader(
      Fragment fragment,
      IterationReader.Setting setting,
      Uniformity uniformity,
      Set<Variable> scalars,
      Map<Variable, Optional<Long>> steps,
      Set<Variable> indexed) {
    this.fragment = fragment;
    this.setting = setting;
    this.scalars = scalars;
    this.steps = steps;
    this.indexed = indexed;
    this.graph = new Graph(((Type.Word) setting.position().place().type()).bits(), setting.site());
    this.views = new ArrayViews(graph);
    this.memory = new IterationMemory(graph, views, globals);
    this.variables = new PrivateVariables(graph, uniformity);

    this.filters = new FilterFinder(graph, setting.declassifies());
    fragment.globals().forEach(global -> globals.put(global.variable(), global));
  }

  /** Gives the accesses to private arrays. Only the segment of a filter has branches. */
  PrivateCells read(List<Statement> segment, Consumer<Statement.If> ofBranch) {
    branches = ofBranch;
    hasFilter = segment.stream().anyMatch(Statement.If.class::isInstance);
    cells = new PrivateCells(graph);
    memory.beginSegment(variables.values().values());
    segment.forEach(this::statement);
    return cells;
  }

  /** Reads one side of a branch. */
  void readUnder(Node condition, List<Statement> block) {
    Optional<Node> outer = branch;
    branch = Optional.of(graph.apply(Op.AND, reached(), condition));
    memory.loadOnlyIf(reached());
    block.forEach(this::statement);
    branch = outer;
    memory.loadOnlyIf(reached());
  }

  private Node reached() {
    return branch.orElse(graph.constant(1, Node.CONDITION));
  }

  /** Whether a variable on the stack is set under {@code #[keep]}. */
  boolean keeps() {
    return keeps;
  }

  private void statement(Statement statement) {
    Site site = statement.site();
    graph.workOn(
        new Node.Origin(
            statement.effects().writes().stream().findFirst().map(Variable::wholeName),
            site.bare()));
    ExpressionNodes expressions = expressionsAt(site);
    if (statement instanceof Statement.If choice) {
      branches.accept(choice);
    } else if (statement instanceof Statement.Operation operation) {
      List<Optional<Node>> results = expressions.results(operation);
      for (int at = 0; at < results.size(); at++) {
        Place target = operation.targets().get(at);
        if (results.get(at).isPresent()) {
          write(target, results.get(at).get(), site);
        } else if (target instanceof Place.Var flag) {
          unknownFlags.add(flag.variable());
        }
      }
    } else if (statement.targets().get(0).type() instanceof Type.Array) {
      views.assign(
          (Place.Named) statement.targets().get(0),
          (Place.Named) statement.inputs().get(0),
          expressions,
          site);
    } else {
      write(statement.targets().get(0), expressions.of(statement.inputs().get(0)), site);
    }
  }

  ExpressionNodes expressionsAt(Site site) {
    return new ExpressionNodes(graph, this::value, site);
  }

  private void write(Place target, Node given, Site site) {
    Node value = graph.resize(given, expressionsAt(site).bits(target.type()), false);
    if (target instanceof Place.Var whole) {
      variables.values().put(whole.variable(), value);
      lastWrites.put(whole.variable(), site);
      unknownFlags.remove(whole.variable());
      if (whole.hasStorage(Storage.STACK)) {
        onStack.add(value);
      }
      if (site.has(KnownAnnotation.KEEP)) {
        keep(whole.variable(), site);
      }
      if (standsFor(whole.variable(), setting.reached())) {
        memory.loadOnlyIf(graph.apply(Op.AND, reached(), graph.isSet(value)));
      }
    } else if (target instanceof Place.Element cell && isAppend(cell, site)) {
      Node index = expressionsAt(site).of(cell.index());
      filters.append(views.of(cell.variable(), site), cell, index, value, reached(), site);
      views.noteStore(cell.variable(), site);
    } else if (target instanceof Place.Memory cell && isAppend(cell, site)) {
      throw Refusals.access(
          site,
          "a filter cannot append to raw memory, since it stores whole vectors and needs to know the end",
          "append to an array");
    } else if (branch.isPresent() && !(target instanceof Place.Discard)) {
      throw Refusals.unsupported(
          site,
          "both a filter and a store in a branch that appends to no array",
          "append as in `r[n] = x; n += 1;`, and make any other store in every iteration");
    } else if (target instanceof Place.Element cell && indexed.contains(cell.variable())) {
      cells.store(views.of(cell.variable(), site), cell, value, expressionsAt(site));
      views.noteStore(cell.variable(), site);
      onStack.add(value);
      keeps |= site.has(KnownAnnotation.KEEP);
    } else if (!(target instanceof Place.Discard)) {
      memory.store(target, value, expressionsAt(site), site);
    }
  }

  private boolean isAppend(Place cell, Site site) {
    return hasFilter
        && cell.operands().stream()
            .anyMatch(index -> !expressionsAt(site).of(index).carried.isEmpty());
  }

  /** Of the kept stores to one place, only the last matters. A kept load has no vector form. */
  private void keep(Variable variable, Site site) {
    if (variable.storage() != Storage.STACK) {
      throw Refusals.unsupported(
          site, "`#[keep]` on a statement that stores nothing", "leave it to a plain loop");
    }
    keeps = true;
  }

  boolean standsFor(Variable variable, Variable source) {
    Place.Named origin = fragment.origins().get(variable);
    return origin != null && origin.variable().equals(source);
  }

  private Node value(Place place, Site site) {
    if (place instanceof Place.Element cell && indexed.contains(cell.variable())) {
      Node word = cells.load(views.of(cell.variable(), site), cell, expressionsAt(site));
      onStack.add(word);
      return word;
    }
    if (!(place instanceof Place.Var whole)) {
      return memory.load(place, expressionsAt(site), site);
    }
    Variable variable = whole.variable();
    int bits = expressionsAt(site).bits(variable.type());
    if (unknownFlags.contains(variable)
        || (bits == Node.CONDITION && !variables.values().containsKey(variable))) {
      throw Refusals.unsupported(
          site,
          "the flag `%s`, which no comparison in it sets".formatted(variable),
          "compare the words, as in `x = y if a < b;`");
    }
    if (globals.containsKey(variable)) {
      return graph.constant(globals.get(variable).cells().get(0).longValue(), bits);
    }
    return scalars.contains(variable)
        ? input(variable.at(setting.site().span()), Optional.of(0L), bits)
        : variables.get(variable).orElseGet(() -> atStart(variable, site));
  }

  /** What a variable holds when the iteration begins. */
  Node atStart(Variable variable, Site site) {
    Place.Named origin = fragment.origins().get(variable);
    if (origin == null) {
      throw Refusals.unsupported(
          site, "a read of `%s` before it has a value".formatted(variable), "set it first");
    }
    if (origin.variable().storage() == Storage.INLINE
        && setting.written().contains(origin.variable())) {
      String message = "this needs the `%s` of the iteration before".formatted(variable);
      throw new Refusal(
          Refusals.carried(
              site, message, "set an `inline` variable before the iteration reads it"));
    }
    int bits = expressionsAt(site).bits(variable.type());
    return inputs.computeIfAbsent(
        variable, absent -> input(origin, steps.getOrDefault(variable, Optional.of(0L)), bits));
  }

  private Node input(Place.Named origin, Optional<Long> step, int bits) {
    return origin.variable().equals(setting.position().place().variable())
        ? position()
        : graph.node(
            Op.INPUT,
            bits,
            new Node.Input(origin, WordRange.whole(bits, false), step.orElse(0L), step.isEmpty()));
  }

  Node position() {
    return graph.node(Op.INPUT, graph.addressBits, setting.position());
  }
}
