package org.loops.dsl.lowering.vector.legality;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.ir.analysis.Sum;
import org.loops.dsl.lowering.vector.graph.Affine;
import org.loops.dsl.lowering.vector.graph.Graph;
import org.loops.dsl.lowering.vector.graph.Node;
import org.loops.dsl.lowering.vector.graph.Node.Op;
import org.loops.dsl.lowering.vector.graph.ScalarCode;

/**
 * The accesses of one segment to private arrays at uniform indices. A load of what the segment has
 * surely just stored gives the stored value. Any other names the last store that it may see.
 */
final class PrivateCells {

  private final Graph graph;
  private final Affine affine;
  private final List<Node> loads = new ArrayList<>();
  private final List<Segment.CellStore> stores = new ArrayList<>();

  PrivateCells(Graph graph) {
    this.graph = graph;
    this.affine = new Affine(graph);
  }

  List<Node> loads() {
    return loads;
  }

  List<Segment.CellStore> stores() {
    return stores;
  }

  Node load(ArrayViews.View view, Place.Element place, ExpressionNodes expressions) {
    Node.PrivateCell cell = cell(view, place, expressions, 0);
    for (Segment.CellStore store : Lists.reverse(stores)) {
      if (store.cell().mayBe(cell)) {
        if (store.cell().offset().equals(cell.offset())) {
          return store.value();
        }
        cell = cell(view, place, expressions, store.cell().version());
        break;
      }
    }
    loads.add(graph.node(Op.PRIVATE, 8 * place.bytes(), cell));
    return Iterables.getLast(loads);
  }

  void store(ArrayViews.View view, Place.Element place, Node value, ExpressionNodes expressions) {
    stores.add(
        new Segment.CellStore(
            cell(view, place, expressions, stores.size() + 1), value, expressions.site()));
  }

  private Node.PrivateCell cell(
      ArrayViews.View view, Place.Element place, ExpressionNodes expressions, int version) {
    Sum<Node> offset =
        affine
            .of(view.offset())
            .plus(affine.of(expressions.of(place.index())).times(place.scale()));
    if (!offset.terms().keySet().stream()
            .allMatch(term -> !term.varies && ScalarCode.canCompute(term))
        || !offset.isMultipleOf(place.bytes())) {
      throw Refusals.access(
          expressions.site(),
          "this index into `%s` is too involved for a vector loop".formatted(place.variable()),
          "index a private array with sums of the counters of inner loops");
    }
    return new Node.PrivateCell(view.root(), offset, place.bytes(), version);
  }

  /** Refuses a body that may read, in one of these arrays, what an earlier iteration has left. */
  static void requireWrittenFirst(SegmentedBody body, Set<Variable> arrays) {
    Map<List<Integer>, Map<Variable, BitSet>> byScope = new HashMap<>();
    for (SegmentedBody.Visit visit :
        arrays.isEmpty() ? List.<SegmentedBody.Visit>of() : body.visits()) {
      Segment segment = body.segments().get(visit.segment());
      Map<Variable, BitSet> written =
          byScope.computeIfAbsent(
              visit.scope(),
              scope ->
                  copy(
                      byScope.getOrDefault(
                          scope.subList(0, Math.max(0, scope.size() - 1)), Map.of())));
      for (int version = 0; version <= segment.cellStores().size(); version++) {
        if (version > 0) {
          Segment.CellStore store = segment.cellStores().get(version - 1);
          BitSet cells = written.computeIfAbsent(store.cell().array(), array -> new BitSet());
          index(store.cell(), visit, store.site()).ifPresent(cells::set);
        }
        for (Node load : segment.cellLoads()) {
          Node.PrivateCell cell = (Node.PrivateCell) load.detail;
          if (cell.version() == version && arrays.contains(cell.array())) {
            requireWritten(load, visit, written.getOrDefault(cell.array(), new BitSet()));
          }
        }
      }
    }
  }

  private static Map<Variable, BitSet> copy(Map<Variable, BitSet> written) {
    return new HashMap<>(Maps.transformValues(written, cells -> (BitSet) cells.clone()));
  }

  private static void requireWritten(Node load, SegmentedBody.Visit visit, BitSet written) {
    Node.PrivateCell cell = (Node.PrivateCell) load.detail;
    OptionalInt index = index(cell, visit, load.origin.site());
    if (index.isPresent() ? !written.get(index.getAsInt()) : written.cardinality() < cell.count()) {
      throw new Refusal(
          Refusals.carried(
              load.origin.site(),
              "this may read what the iteration before has left in `%s`".formatted(cell.array()),
              "if each iteration writes the cells that it reads, begin it with `ArrayInit(%s);`"
                  .formatted(cell.array())));
    }
  }

  private static OptionalInt index(Node.PrivateCell cell, SegmentedBody.Visit visit, Site site) {
    long offset = cell.offset().constant();
    for (Map.Entry<Node, Long> term : cell.offset().terms().entrySet()) {
      OptionalLong value = visit.value(term.getKey(), site);
      if (value.isEmpty()) {
        return OptionalInt.empty();
      }
      offset += value.getAsLong() * term.getValue();
    }
    long index = offset / cell.bytes();
    return index >= 0 && index < cell.count() ? OptionalInt.of((int) index) : OptionalInt.empty();
  }
}
