package org.loops.dsl.lowering.vector;

import java.util.List;
import java.util.Map;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Variable;

/**
 * One turn of a loop that can be vectorised.
 *
 * @param streams those that a block of turns loads and stores
 * @param scratch the streams of arrays that each turn overwrites at the same cells
 * @param inductions the inputs that each turn advances, the position first
 * @param finals what the turn leaves in the function's variables
 * @param renamed the array variables that name another array once a turn has run
 * @param isLastTurnSeen whether later code reads something that only the last turn leaves behind
 */
record Turn(
    Graph graph,
    Affine affine,
    List<Traffic> streams,
    List<Traffic> scratch,
    List<Node> inductions,
    List<Reduction> reductions,
    Map<Place.Named, Node> finals,
    Map<Variable, Variable> renamed,
    boolean isLastTurnSeen,
    List<AccessStream> tables) {

  /** Whether it changes anything that a later turn or later code builds on. */
  boolean hasEffects() {
    return inductions.size() > 1
        || !reductions.isEmpty()
        || streams.stream().anyMatch(Traffic::writes);
  }

  /** Whether running it a second time changes nothing. */
  boolean isIdempotent() {
    return inductions.size() == 1
        && reductions.stream().allMatch(Reduction::isIdempotent)
        && streams.stream().filter(Traffic::writes).noneMatch(this::meetsLoads);
  }

  boolean meetsLoads(Traffic stores) {
    return streams.stream().anyMatch(each -> each.reads() && each.stream.mayMeet(stores.stream));
  }

  /** Whether its addresses go down. Then the lanes hold the turns last to first, as memory does. */
  boolean descends() {
    return streams.stream().mapToInt(each -> Integer.signum(each.stream.stride())).sum() < 0;
  }
}
