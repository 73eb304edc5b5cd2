package org.loops.dsl.lowering.vector.legality;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.lowering.vector.graph.Node;

/**
 * A stretch of straight-line code that all lanes run together.
 *
 * @param streams its loads and stores
 * @param cellLoads the cells of private arrays that it reads
 * @param cellStores those that it writes, in their order
 * @param results what it leaves in private variables for later segments
 * @param liveBefore the private variables that are live at its start
 */
public record Segment(
    List<StreamAccesses> streams,
    List<Reduction> reductions,
    List<Node> cellLoads,
    List<CellStore> cellStores,
    Map<Variable, Node> results,
    Set<Variable> liveBefore,
    Set<Variable> liveAfter) {

  /** The version of its cell is its own number in the segment, counted from 1. */
  public record CellStore(Node.PrivateCell cell, Node value, Site site) {}
}
