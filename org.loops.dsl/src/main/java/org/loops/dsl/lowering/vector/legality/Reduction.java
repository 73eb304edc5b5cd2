package org.loops.dsl.lowering.vector.legality;

import org.loops.dsl.ir.Place;
import org.loops.dsl.lowering.vector.graph.Node;
import org.loops.dsl.lowering.vector.graph.Node.Op;

/** A variable that each iteration changes in a way that lets the iterations come in any order. */
public sealed interface Reduction {
  Place.Named variable();

  /** {@code variable = variable op contribution}. */
  record Fold(Place.Named variable, Op op, Node contribution) implements Reduction {}

  /** {@code variable = value if condition}, with one value for all iterations. */
  record AnyOf(Place.Named variable, Node condition, Node value) implements Reduction {}

  /** Whether an iteration may count twice. */
  default boolean isIdempotent() {
    return this instanceof AnyOf
        || (this instanceof Fold fold && fold.op != Op.ADD && fold.op != Op.XOR);
  }

  /** What changes nothing under that operation. */
  static long identity(Op op, int bits) {
    return switch (op) {
      case AND, MIN -> -1;
      case SIGNED_MIN -> Node.mask(bits) >>> 1;
      case SIGNED_MAX -> 1L << (bits - 1);
      default -> 0;
    };
  }
}
