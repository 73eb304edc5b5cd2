package org.loops.dsl.lowering.vector.legality;

import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.ir.Global;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Rewriter;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.ir.analysis.Fragment;
import org.loops.dsl.lowering.vector.graph.AccessStream;
import org.loops.dsl.lowering.vector.graph.Graph;
import org.loops.dsl.lowering.vector.graph.Node;
import org.loops.dsl.lowering.vector.graph.Node.Op;
import org.loops.dsl.term.WordRange;

/**
 * Executes the inlined body of a loop once, on symbols, and refuses what has no vector form. For
 * {@code x = a[i]; s += x; p += 4;} it finds a load from {@code a}, a reduction {@code s} and an
 * induction variable {@code p}. Any other variable that is read before it is written is refused.
 */
public final class IterationReader {
  /**
   * What is known of the loop around the body.
   *
   * @param position the address-sized variable from which the body takes its counter
   * @param isReadLater says of a variable whether code after the loop may read it
   * @param hit in a search, is set to whether the iteration is a hit
   * @param reached is set to whether the plain loop makes the loads that follow
   * @param written the variables that the body writes in the source
   */
  public record Setting(
      Node.Input position,
      Predicate<Variable> isReadLater,
      Optional<Search> search,
      Variable hit,
      Variable reached,
      Set<Variable> written) {}

  private final Fragment fragment;
  private final Setting setting;
  private final Graph graph;

  private final ArrayViews views;
  private final Map<Variable, Global> globals = new HashMap<>();
  private final IterationMemory memory;

  /** By variable that is written, what each iteration adds to it, if that is all it does. */
  private final Map<Variable, Optional<Long>> steps;

  private final Map<Variable, Node> inputs = new LinkedHashMap<>();
  private final Map<Variable, Node> values = new LinkedHashMap<>();
  private final Map<Variable, Site> lastWrites = new HashMap<>();
  private final Set<Variable> unknownFlags = new HashSet<>();
  private boolean isLastIterationSeen;

  private IterationReader(Fragment fragment, Setting setting, Map<Variable, Optional<Long>> steps) {
    this.steps = steps;
    this.fragment = fragment;
    this.setting = setting;
    this.graph = new Graph(((Type.Word) setting.position().place().type()).bits());

    this.views = new ArrayViews(graph);
    this.memory = new IterationMemory(graph, views, globals);
    fragment.globals().forEach(global -> globals.put(global.variable(), global));
  }

  public static Iteration read(Fragment fragment, Setting setting) {
    List<Statement> straight = StraightLine.of(fragment.block());
    IterationReader reader = new IterationReader(fragment, setting, StraightLine.steps(straight));
    Rewriter sourceArrays =
        new Rewriter() {
          @Override
          public Variable variable(Variable variable) {
            return variable.isArray() && fragment.origins().containsKey(variable)
                ? fragment.origins().get(variable).variable()
                : variable;
          }
        };
    sourceArrays.block(straight).forEach(reader::statement);
    return reader.finish();
  }

  /** Takes an operation or an assignment, which is all that {@link StraightLine} gives. */
  private void statement(Statement statement) {
    Site site = statement.site();
    ExpressionNodes expressions = expressionsAt(site);
    if (statement instanceof Statement.Operation operation) {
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

  private ExpressionNodes expressionsAt(Site site) {
    return new ExpressionNodes(graph, this::value, site);
  }

  private void write(Place target, Node given, Site site) {
    Node value = graph.resize(given, expressionsAt(site).bits(target.type()), false);
    if (target instanceof Place.Var whole) {
      values.put(whole.variable(), value);
      lastWrites.put(whole.variable(), site);
      unknownFlags.remove(whole.variable());
      if (site.has(KnownAnnotation.KEEP)) {
        keep(whole.variable(), site);
      }
      if (standsFor(whole.variable(), setting.reached())) {
        memory.loadOnlyIf(graph.isSet(value));
      }
    } else if (!(target instanceof Place.Discard)) {
      memory.store(target, value, expressionsAt(site), site);
    }
  }

  /** Of the kept stores to one place, only the last matters. A kept load has no vector form. */
  private void keep(Variable variable, Site site) {
    if (variable.storage() != Storage.STACK) {
      throw Refusals.unsupported(
          site, "`#[keep]` on a statement that stores nothing", "leave it to a plain loop");
    }
    isLastIterationSeen = true;
  }

  private boolean standsFor(Variable variable, Variable source) {
    Place.Named origin = fragment.origins().get(variable);
    return origin != null && origin.variable().equals(source);
  }

  private Node value(Place place, Site site) {
    if (!(place instanceof Place.Var whole)) {
      return memory.load(place, expressionsAt(site), site);
    }
    Variable variable = whole.variable();
    int bits = expressionsAt(site).bits(variable.type());
    if (unknownFlags.contains(variable)
        || (bits == Node.CONDITION && !values.containsKey(variable))) {
      throw Refusals.unsupported(
          site,
          "the flag `%s`, which no comparison in it sets".formatted(variable),
          "compare the words, as in `x = y if a < b;`");
    }
    if (values.containsKey(variable)) {
      return values.get(variable);
    }
    if (globals.containsKey(variable)) {
      return graph.constant(globals.get(variable).cells().get(0).longValue(), bits);
    }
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

  private Node position() {
    return graph.node(Op.INPUT, graph.addressBits, setting.position());
  }

  private Iteration finish() {
    List<Node> inductions = new ArrayList<>(List.of(position()));

    Set<Variable> carried = new LinkedHashSet<>();
    for (Map.Entry<Variable, Node> last : values.entrySet()) {
      Place.Named origin = fragment.origins().get(last.getKey());
      Node before = inputs.get(last.getKey());
      if (before == null || (!before.carried.isEmpty() && !isUsed(before))) {
        isLastIterationSeen |= origin != null && setting.isReadLater().test(origin.variable());
      } else if (!before.carried.isEmpty()) {
        carried.add(last.getKey());
      } else if (before.varies) {
        inductions.add(before);
      }
    }
    List<Reduction> reductions = carried.stream().map(this::reduction).toList();
    for (StreamAccesses each : memory.accesses()) {
      each.stored.forEach(
          (at, stored) -> requireIndependence(stored.word(), each.storeSites.get(at), carried));
    }
    Optional<Variable> hit =
        values.keySet().stream().filter(each -> standsFor(each, setting.hit())).findAny();
    hit.ifPresent(each -> requireIndependence(values.get(each), lastWrites.get(each), carried));
    Set<Variable> own =
        fragment.origins().values().stream().map(Place.Named::variable).collect(toSet());
    Predicate<Variable> isOwn = array -> own.contains(array) || globals.containsKey(array);
    Map<Variable, Variable> renamed =
        views.finish(isOwn, array -> own.contains(array) && setting.isReadLater().test(array));
    List<AccessStream> tables = memory.tables(isOwn);
    List<StreamAccesses> streams = new ArrayList<>();
    for (StreamAccesses accesses : memory.accesses()) {
      if (!Dependences.isScratch(accesses, memory.accesses(), isOwn)) {
        streams.add(accesses);
      } else if (accesses.isKept
          || accesses.stream.array().filter(isOwn.and(setting.isReadLater())).isPresent()) {
        isLastIterationSeen = true;
      }
    }
    return new Iteration(
        graph,
        streams,
        inductions,
        reductions,
        setting.search(),
        hit.map(values::get).map(graph::isSet),
        renamed,
        setting.written().stream().filter(each -> isReloaded(each, streams)).toList(),
        isLastIterationSeen,
        tables,
        memory.lookUps());
  }

  private boolean isReloaded(Variable source, List<StreamAccesses> streams) {
    return source.storage() == Storage.STACK_PTR
        ? streams.stream().anyMatch(each -> each.stream.array().equals(Optional.of(source)))
        : source.storage() == Storage.STACK
            && inputs.keySet().stream().anyMatch(each -> standsFor(each, source));
  }

  /** Folding may have dropped every use of a value that the body reads. */
  private boolean isUsed(Node input) {
    Stream<Node> stored =
        memory.accesses().stream()
            .flatMap(each -> each.stored.values().stream())
            .map(StreamAccesses.ByteOf::word);
    return Stream.concat(values.values().stream(), stored)
        .anyMatch(value -> value.carried.contains(input));
  }

  private Reduction reduction(Variable variable) {
    String message = "each iteration needs the `%s` of the iteration before".formatted(variable);
    String cure =
        "carry only a reduction by `+`, `^`, `&`, `|`, minimum or maximum, and set every other variable before the iteration reads it";
    return ReductionFinder.find(graph, inputs.get(variable), values.get(variable))
        .orElseThrow(() -> new Refusal(Refusals.carried(lastWrites.get(variable), message, cure)));
  }

  /** Until the loop ends, no lane holds the running value of a reduction. */
  private void requireIndependence(Node value, Site site, Set<Variable> reductions) {
    for (Variable variable : reductions) {
      if (value.carried.contains(inputs.get(variable))) {
        String message = "this needs the running value of `%s`".formatted(variable);
        throw new Refusal(
            Refusals.carried(site, message, "use `%s` only after the loop".formatted(variable))
                .label(lastWrites.get(variable).span(), "each iteration changes it here"));
      }
    }
  }
}
