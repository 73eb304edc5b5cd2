package org.loops.dsl.lowering.vector.legality;

import com.google.common.collect.Streams;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.lowering.vector.graph.AccessStream;
import org.loops.dsl.lowering.vector.graph.Graph;
import org.loops.dsl.lowering.vector.graph.Node;

/**
 * One iteration of a loop that can be vectorised.
 *
 * @param isSegmented whether its blocks run segment by segment, and each store as early as it can.
 *     No two iterations of a block may then meet
 * @param streams those that a block of iterations loads and stores
 * @param inductions the inputs that each iteration advances, the position first
 * @param hit in a search, the condition under which the iteration is a hit
 * @param renamed the array variables that name another array once an iteration has run
 * @param reloaded the words and pointers on the stack that it reads first, and then sets
 * @param isLastIterationSeen whether later code reads something that only the last iteration sets
 * @param lookUps the places in the source that read the {@code tables}
 */
public record Iteration(
    Graph graph,
    SegmentedBody body,
    boolean isSegmented,
    List<StreamAccesses> streams,
    List<Node> inductions,
    List<Reduction> reductions,
    List<Filter> filters,
    Optional<Search> search,
    Optional<Node> hit,
    Map<Variable, Variable> renamed,
    List<Variable> reloaded,
    boolean isLastIterationSeen,
    List<AccessStream> tables,
    Set<Span> lookUps) {

  public Iteration segmented() {
    return new Iteration(
        graph,
        body,
        true,
        streams,
        inductions,
        reductions,
        filters,
        search,
        hit,
        renamed,
        reloaded,
        isLastIterationSeen,
        tables,
        lookUps);
  }

  /** Whether it searches and changes nothing, so that it may be skipped or repeated at will. */
  public boolean isPureSearch() {
    return search.filter(each -> each.missing().isEmpty()).isPresent()
        && inductions.size() == 1
        && reductions.isEmpty()
        && !stores();
  }

  /** Whether it searches, but each iteration before the deciding one must take effect. */
  public boolean isImpureSearch() {
    return search.isPresent() && !isPureSearch();
  }

  /** Whether the plain iteration may skip one of the loads. */
  public boolean skipsLoads() {
    return streams.stream().anyMatch(each -> !each.guards.isEmpty());
  }

  public boolean stores() {
    return !filters.isEmpty() || streams.stream().anyMatch(StreamAccesses::writes);
  }

  /** The variables that vector code leaves as the plain loop would, if that writes them. */
  public Set<Variable> upToDate() {
    Set<Variable> variables = new HashSet<>(renamed.keySet());
    inductions.forEach(each -> variables.add(((Node.Input) each.detail).place().variable()));
    reductions.forEach(each -> variables.add(each.variable().variable()));
    filters.forEach(each -> variables.add(each.count().variable()));
    accessed().forEach(each -> each.array().ifPresent(variables::add));
    return variables;
  }

  public List<Variable> storedArrays() {
    return Streams.concat(
            streams.stream()
                .filter(StreamAccesses::writes)
                .flatMap(each -> each.stream.array().stream()),
            filters.stream().map(Filter::array))
        .distinct()
        .toList();
  }

  public List<AccessStream> accessed() {
    return Streams.concat(
            streams.stream().map(each -> each.stream),
            tables.stream(),
            filters.stream().map(Filter::stream))
        .toList();
  }

  /** Whether running it a second time changes nothing. */
  public boolean isIdempotent() {
    return isIdempotentApart()
        && streams.stream().filter(StreamAccesses::writes).noneMatch(this::meetsLoads);
  }

  /** The same, where different streams do not meet. */
  public boolean isIdempotentApart() {
    return inductions.size() == 1
        && filters.isEmpty()
        && reductions.stream().allMatch(Reduction::isIdempotent)
        && streams.stream().noneMatch(each -> each.writes() && each.reads());
  }

  public boolean meetsLoads(StreamAccesses stores) {
    return streams.stream().anyMatch(each -> each.reads() && each.stream.mayMeet(stores.stream));
  }

  /** Whether its addresses go down, so that the lanes hold the iterations last to first. */
  public boolean descends() {
    return filters.isEmpty()
        && streams.stream().mapToInt(each -> Integer.signum(each.stream.stride())).sum() < 0;
  }
}
