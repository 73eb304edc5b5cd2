package org.loops.dsl.ir.safety;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.loops.dsl.diagnostics.Diagnostic;

/**
 * What the safety check needs of the source, and the tree does not show.
 *
 * @param contracts by the names of the export functions that have one
 * @param faults each is an error if its statement is reached, as a constant is that was cut to fit
 *     a {@code ui} or an {@code si}
 */
public record SafetyDemands(Map<String, SafetyContract> contracts, List<Diagnostic> faults) {
  public SafetyDemands with(List<Diagnostic> more) {
    return new SafetyDemands(contracts, Stream.concat(faults.stream(), more.stream()).toList());
  }
}
