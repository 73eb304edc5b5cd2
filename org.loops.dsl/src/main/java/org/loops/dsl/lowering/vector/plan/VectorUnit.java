package org.loops.dsl.lowering.vector.plan;

import java.util.Collection;
import java.util.List;
import java.util.function.IntFunction;
import org.loops.dsl.ir.Global;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.lowering.vector.graph.CodeBuffer;
import org.loops.dsl.lowering.vector.graph.Node;
import org.loops.dsl.lowering.vector.legality.Iteration;

/**
 * A target's vector instructions, as the planner and the loop code see them. An instance serves one
 * program, and collects its constants.
 */
public interface VectorUnit {
  /** One way to place the iterations of a block, and their values, in registers. */
  interface Layout {
    BlockCode code(BlockCode.Tuning tuning);
  }

  /** Who gives the code its registers. jasminc never moves a value to another one. */
  enum Allocator {
    LOOPC,
    JASMINC
  }

  /** The width of its widest registers. */
  int registerBits();

  /** The iterations of its largest block. */
  default int mostIterations() {
    return registerBits() / Byte.SIZE;
  }

  /** The same for one loop. It is 1 if the loop is better left plain. */
  int mostIterations(Iteration iteration);

  /** For a loop that may use {@code free} registers: the layouts of a block of each length. */
  IntFunction<List<Layout>> layouts(Iteration iteration, int free, Site site);

  /** Adds code for one {@code LOOKUP} node, in which no address depends on the index. */
  Place.Var lookUp(Iteration iteration, Node lookUp, CodeBuffer out);

  /** Whether an export function must clean up after using registers of that width. */
  boolean needsCleanup(int registerBits);

  /** The globals that the code written so far reads. */
  Collection<Global> constants();
}
