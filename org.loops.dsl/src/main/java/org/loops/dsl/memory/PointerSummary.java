package org.loops.dsl.memory;

import java.util.List;
import java.util.Map;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;

/**
 * What a caller must know of a function.
 *
 * @param parameters the region of each pointer parameter, by its place in the signature
 * @param returned for each pointer result, the place of the parameter that it points to
 */
record PointerSummary(
    Map<Integer, Region> parameters, Map<Integer, Integer> returned, int callDepth) {

  /** For each array target of a statement, the place of the input whose bytes it takes over. */
  static Map<Integer, Integer> aliasedInputs(
      Statement statement, Map<String, PointerSummary> summaries) {
    if (statement instanceof Statement.Call call) {
      return summaries.get(call.callee()).returned();
    }
    List<Expr> inputs = statement.inputs();
    return !inputs.isEmpty() && inputs.get(0).type() instanceof Type.Array
        ? Map.of(0, 0)
        : Map.of();
  }
}
