package org.loops.dsl.ir;

import java.util.List;
import java.util.Map;
import org.loops.dsl.diagnostics.Diagnostic;

/**
 * What the safety check needs of the source, and the tree does not show.
 *
 * @param contracts by the names of the export functions that have one
 * @param overflows the constants that were cut to fit a {@code ui} or an {@code si}. Each is an
 *     error if its statement is reached
 */
public record SafetyDemands(Map<String, SafetyContract> contracts, List<Diagnostic> overflows) {}
