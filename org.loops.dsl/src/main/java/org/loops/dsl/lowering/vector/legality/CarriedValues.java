package org.loops.dsl.lowering.vector.legality;

import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.lowering.vector.graph.Node;

/** Finds the reductions of each segment, and refuses any other value that an iteration hands on. */
final class CarriedValues {

  private final SegmentReader reader;
  private final Map<Variable, Node> values;
  private final Segmentation control;

  /** Those that the body may read before it sets them, and that are no cursors. */
  private final Set<Variable> exposed;

  private final Map<Variable, Reduction> found = new HashMap<>();

  CarriedValues(SegmentReader reader, Segmentation control, Set<Variable> exposed) {
    this.reader = reader;
    this.values = reader.variables.values();
    this.control = control;
    this.exposed = exposed;
  }

  /** Whether it is a reduction, or the count of a filter. */
  boolean isUpToDate(Variable variable) {
    return found.containsKey(variable) || reader.filters.counts(reader.inputs.get(variable));
  }

  /** Those of the segment that was just read. The next one finds their variables unchanged. */
  List<Reduction> ofSegment(PrivateCells cells) {
    reader.inputs.forEach(
        (variable, input) -> {
          if (reader.filters.counts(input)) {
            reader.filters.requireCounted(
                input, values.remove(variable), reader.lastWrites.get(variable));
          }
        });
    List<Variable> carried =
        values.keySet().stream().filter(each -> isCarried(each, cells)).toList();
    List<Reduction> reductions = carried.stream().map(this::reduction).toList();
    carried.forEach(values::remove);
    for (StreamAccesses each : reader.memory.ofSegment()) {
      each.stored.forEach(
          (at, stored) -> requireIndependence(stored.word(), each.storeSites.get(at)));
    }
    cells.stores().forEach(store -> requireIndependence(store.value(), store.site()));
    return reductions;
  }

  /** In straight-line code, folding may have dropped every use of a value that the body reads. */
  private boolean isCarried(Variable variable, PrivateCells cells) {
    if (control.hasControl() || !exposed.contains(variable)) {
      return exposed.contains(variable);
    }
    return Streams.concat(
            values.values().stream(),
            reader.memory.ofSegment().stream()
                .flatMap(each -> each.stored.values().stream())
                .map(StreamAccesses.ByteOf::word),
            cells.stores().stream().map(Segment.CellStore::value))
        .anyMatch(value -> value.carried.contains(reader.inputs.get(variable)));
  }

  private Reduction reduction(Variable variable) {
    String message = "each iteration needs the `%s` of the iteration before".formatted(variable);
    String cure =
        "carry only a reduction by `+`, `^`, `&`, `|`, minimum or maximum, and set every other"
            + " variable before the iteration reads it";
    Site site = reader.lastWrites.get(variable);
    Reduction reduction =
        ReductionFinder.find(reader.graph, reader.atStart(variable, site), values.get(variable))
            .filter(each -> commutes(each, found.get(variable)))
            .orElseThrow(() -> new Refusal(Refusals.carried(site, message, cure)));
    found.put(variable, reduction);
    return reduction;
  }

  /** Whether it may take effect after the loop, and before or after that of an earlier segment. */
  private boolean commutes(Reduction reduction, Reduction earlier) {
    if (reduction instanceof Reduction.AnyOf anyOf) {
      return earlier == null
          && !(control.hasControl()
              && (anyOf.value().readsMemory || anyOf.value().reads(control.scalars())));
    }
    return earlier == null
        || (earlier instanceof Reduction.Fold fold
            && fold.op() == ((Reduction.Fold) reduction).op());
  }

  /** Until the loop ends, no lane holds the running value of a reduction. */
  void requireIndependence(Node value, Site site) {
    for (Node input : value.carried) {
      Variable variable =
          Iterables.find(reader.inputs.keySet(), each -> reader.inputs.get(each).equals(input));
      String message = "this needs the running value of `%s`".formatted(variable);
      Diagnostic complaint =
          Refusals.carried(site, message, "use `%s` only after the loop".formatted(variable));
      Site change = reader.lastWrites.get(variable);
      throw new Refusal(
          change == null
              ? complaint
              : complaint.label(change.span(), "each iteration changes it here"));
    }
  }
}
