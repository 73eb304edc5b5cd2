package org.loops.dsl.arch;

import java.util.List;
import java.util.Set;

/**
 * The addresses that one access can compute: {@code base + index * scale + displacement}.
 *
 * @param scales none, if the processor takes no index
 * @param indexesGlobals whether a global can be the base beside an index
 * @param shortReach the displacements below this have a shorter encoding than the others
 */
public record AddressModes(Set<Long> scales, boolean indexesGlobals, int shortReach) {
  /** Whether one access adds up registers with these factors, as 1 and 8 in {@code p + 8 * i}. */
  public boolean takes(List<Long> factors) {
    return factors.equals(List.of(1L))
        || (scales.containsAll(factors)
            && (factors.size() < 2 || (factors.size() == 2 && factors.contains(1L))));
  }
}
