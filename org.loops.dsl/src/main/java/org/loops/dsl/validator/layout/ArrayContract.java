package org.loops.dsl.validator.layout;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;

/**
 * What a function does with the arrays that it is handed, each known by its place among the
 * parameters. Its check finds this out, and its callers are checked against it.
 *
 * @param written these must not overlap any other argument
 * @param alignments what the start of each must be a multiple of
 * @param results where each array that it returns is, by its place among the results
 */
record ArrayContract(
    Set<Integer> written, Map<Integer, Integer> alignments, Map<Integer, Result> results) {
  /** In the parameter of that number, or in that global, at an offset that may be unknown. */
  record Result(Object region, OptionalLong offset) {}

  ArrayContract() {
    this(new HashSet<>(), new HashMap<>(), new HashMap<>());
  }
}
