package org.loops.dsl.checks.secrets;

import java.util.Optional;
import java.util.Set;
import org.loops.dsl.diagnostics.Span;

/**
 * What a function needs and does as to misspeculation flags.
 *
 * @param parameters those that must be exact flags
 * @param results those that are exact flags
 * @param change the first statement in it that outdates the flags of its callers
 */
record FlagContract(Set<Integer> parameters, Set<Integer> results, Optional<Span> change) {}
