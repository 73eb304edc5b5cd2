package org.loops.dsl.lowering.vector.legality;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Effects;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.lowering.vector.graph.AccessStream;
import org.loops.dsl.lowering.vector.graph.Graph;
import org.loops.dsl.lowering.vector.graph.Node;
import org.loops.dsl.lowering.vector.graph.Node.Op;
import org.loops.dsl.lowering.vector.graph.ScalarCode;
import org.loops.dsl.term.WordRange;

/**
 * Gathers the stores at a carried index, and checks that they make {@link Filter}s. For each count
 * it follows the node that this must be if it has gone up by one after each such store.
 */
final class FilterFinder {

  private static final String SHAPE = "append as in `if x < q && n < 256 { r[n] = x; n += 1; }`";

  private final Graph graph;
  private final boolean declassifies;

  /** By the input of each count. */
  private final Map<Node, Filter> filters = new LinkedHashMap<>();

  private Map<Node, Node> counts = new LinkedHashMap<>();

  FilterFinder(Graph graph, boolean declassifies) {
    this.graph = graph;
    this.declassifies = declassifies;
  }

  /**
   * Whether a branch stores at an index that it sets too, and that depends on data or is carried.
   */
  static boolean isIn(List<Statement> body, Uniformity uniformity, Set<Variable> carried) {
    Uniformity ofCarried = new Uniformity(body, List.of(), carried);
    return Statement.flatten(body).stream()
        .anyMatch(
            each ->
                each instanceof Statement.If branch
                    && appends(
                        branch,
                        variable ->
                            !ofCarried.isUniform(variable)
                                || !uniformity.isUniform(branch.condition())));
  }

  static boolean appends(Statement.If branch, Predicate<Variable> mayCount) {
    Set<Variable> written = Sets.filter(Effects.within(branch).writes(), mayCount::test);
    return Statement.flatten(List.of(branch)).stream()
        .flatMap(each -> each.targets().stream())
        .flatMap(target -> target.operands().stream())
        .anyMatch(index -> written.stream().anyMatch(index::mentions));
  }

  /** Reads the two sides of a branch. */
  void branch(Node condition, Runnable then, Runnable otherwise) {
    Map<Node, Node> before = new LinkedHashMap<>(counts);
    then.run();
    Map<Node, Node> taken = counts;
    counts = before;
    otherwise.run();
    for (Node input : Sets.union(taken.keySet(), counts.keySet()).immutableCopy()) {
      counts.put(input, graph.select(condition, taken.getOrDefault(input, input), now(input)));
    }
  }

  private Node now(Node input) {
    return counts.getOrDefault(input, input);
  }

  /** A store that is reached under a condition, and whose index is carried. */
  void append(
      ArrayViews.View view, Place.Element cell, Node index, Node value, Node reached, Site site) {
    Node input = index.carried.iterator().next();
    Place.Named count = ((Node.Input) input.detail).place();
    if (!isCount(index, input) || cell.scale() != cell.bytes()) {
      throw Refusals.access(
          site,
          "this store is not at the end of what `%s` counts".formatted(count.variable()),
          SHAPE);
    }
    if (!view.offset().is(0) || view.bytes() != ((Type.Array) view.root().type()).bytes()) {
      throw Refusals.access(
          site, "a filter cannot append to a slice that its loop takes", "take it before the loop");
    }
    Filter filter =
        new Filter(view.root(), count, cell.type(), new LinkedHashSet<>(), List.of(), declassifies);
    Node condition = graph.constant(1, Node.CONDITION);
    for (Node part : graph.conjuncts(reached)) {
      if (part.carried.contains(input)) {
        filter.limits().add(limit(part, input, site));
      } else {
        condition = graph.apply(Op.AND, condition, part);
      }
    }
    requireRoom(filter, input, index.op == Op.SIGN_EXTEND, site);
    filter.limits().removeIf(limit -> isPastTheEnd(limit, filter));
    // A condition that has folded to false has taken its limit with it.
    if (!reached.is(0)) {
      add(input, filter, new Filter.Append(condition, value, site));
    }
    counts.put(input, graph.apply(Op.ADD, now(input), 1));
  }

  private boolean isCount(Node word, Node input) {
    return word.bits >= input.bits
        && Stream.of(false, true)
            .anyMatch(signed -> graph.resize(now(input), word.bits, signed).equals(word));
  }

  private Filter.Limit limit(Node condition, Node input, Site site) {
    boolean isNegated = condition.isNegation();
    Node test = isNegated ? condition.left() : condition;
    if (test.op.isComparison() && (isNegated || test.op != Op.EQUAL)) {
      Node bound = isNegated ? test.right() : test.left();
      if (isCount(isNegated ? test.left() : test.right(), input)
          && !bound.varies
          && !bound.readsMemory
          && ScalarCode.canCompute(bound)) {
        BinaryOp op = isNegated ? BinaryOp.LESS_OR_EQUAL : BinaryOp.LESS;
        return new Filter.Limit(
            test.op == Op.EQUAL ? BinaryOp.NOT_EQUAL : op, bound, test.op.isSigned());
      }
    }
    Variable count = ((Node.Input) input.detail).place().variable();
    throw new Refusal(
        Refusals.carried(
            site,
            "whether this appends depends on `%s`, and not just through a limit".formatted(count),
            "test `%s < limit` anew for each append, with a constant or a variable that the loop leaves alone"
                .formatted(count)));
  }

  /** Vector code takes the count for a number, so it must not wrap or turn negative. */
  private static void requireRoom(Filter filter, Node input, boolean isSigned, Site site) {
    boolean signed = isSigned || filter.limits().stream().anyMatch(Filter.Limit::signed);
    BigInteger most = WordRange.whole(input.bits, signed).max();
    if (most.compareTo(BigInteger.valueOf(filter.capacity())) < 0) {
      throw Refusals.access(
          site,
          "`%s` is too narrow to count the %d cells of `%s`"
              .formatted(filter.count().variable(), filter.capacity(), filter.array()),
          "count in a `u64`");
    }
  }

  /** A safe loop stops there in any case. */
  private static boolean isPastTheEnd(Filter.Limit limit, Filter filter) {
    int last = filter.capacity() - (limit.op() == BinaryOp.LESS_OR_EQUAL ? 1 : 0);
    return limit.bound().range(limit.signed()).min().compareTo(BigInteger.valueOf(last)) >= 0;
  }

  private void add(Node input, Filter filter, Filter.Append append) {
    Filter earlier = filters.getOrDefault(input, filter);
    if (!earlier.array().equals(filter.array()) || !earlier.cell().equals(filter.cell())) {
      throw Refusals.access(
          append.site(),
          "`%s` already counts the `%s` cells of `%s`"
              .formatted(filter.count().variable(), earlier.cell(), earlier.array()),
          "give each filter an array and a count of its own");
    }
    if (!earlier.limits().equals(filter.limits())) {
      throw Refusals.unsupported(
          append.site(),
          "appends to `%s` that have different limits".formatted(filter.array()),
          "test the same limit for each");
    }
    List<Filter.Append> appends = new ArrayList<>(earlier.appends());
    Filter.Append last = Iterables.getLast(appends, null);
    if (last != null && areExclusive(last.condition(), append.condition())) {
      // The two sides of a branch share their lanes.
      Node either = graph.apply(Op.OR, last.condition(), append.condition());
      Node value = graph.select(last.condition(), last.value(), append.value());
      appends.set(appends.size() - 1, new Filter.Append(either, value, append.site()));
    } else {
      appends.add(append);
    }
    filters.put(
        input,
        new Filter(
            filter.array(), filter.count(), filter.cell(), filter.limits(), appends, declassifies));
  }

  private boolean areExclusive(Node one, Node other) {
    Set<Node> given = graph.conjuncts(one);
    return graph.conjuncts(other).stream()
            .anyMatch(each -> given.containsAll(graph.conjuncts(graph.not(each))))
        || graph.conjuncts(other).containsAll(graph.conjuncts(graph.not(one)));
  }

  /** Whether it is the input of a filter's count. */
  boolean counts(Node input) {
    return filters.containsKey(input);
  }

  /** Checks what the iteration leaves in a count. */
  void requireCounted(Node input, Node value, Site site) {
    if (!value.equals(now(input))) {
      Filter filter = filters.get(input);
      throw new Refusal(
          Refusals.carried(
              site,
              "`%s` does not go up by one just where `%s` gets a cell"
                  .formatted(filter.count().variable(), filter.array()),
              SHAPE));
    }
  }

  /** Refuses a filter whose array is among those that the loop uses in other ways. */
  List<Filter> finish(Stream<AccessStream> others) {
    Set<Variable> used = others.flatMap(each -> each.array().stream()).collect(toSet());
    for (Filter filter : filters.values()) {
      if (!used.add(filter.array())) {
        throw Refusals.access(
            filter.appends().get(0).site(),
            "this appends to `%s`, which the loop also uses in another way"
                .formatted(filter.array()),
            "give each filter an array and a count of its own");
      }
    }
    return List.copyOf(filters.values());
  }
}
