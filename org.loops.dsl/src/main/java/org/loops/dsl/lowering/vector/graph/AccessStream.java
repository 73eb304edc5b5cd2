package org.loops.dsl.lowering.vector.graph;

import java.util.Optional;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.ir.analysis.Sum;

/**
 * The accesses whose addresses differ only by constants.
 *
 * @param array none for raw memory
 * @param base what the addresses share, in bytes. It has no constant part, unless that is huge
 * @param stride how many bytes the base moves in each iteration
 */
public record AccessStream(Optional<Variable> array, Sum<Node> base, int stride) {
  /** Arrays are values, so only the accesses of one array, or those of raw memory, can meet. */
  public boolean mayMeet(AccessStream other) {
    return array.equals(other.array);
  }

  public int arrayBytes() {
    return ((Type.Array) array.orElseThrow().type()).bytes();
  }

  /** The most iterations that can stay in its array. */
  public int iterationsInArray() {
    return stride == 0 || array.isEmpty()
        ? Integer.MAX_VALUE
        : (arrayBytes() - 1) / Math.abs(stride) + 1;
  }

  public String describe() {
    return array.map(variable -> "`" + variable + "`").orElse("memory");
  }
}
