package org.loops.dsl.lowering.vector;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Variable;

/**
 * One turn of a loop that can be vectorised.
 *
 * @param streams those that a block of turns loads and stores
 * @param inductions the inputs that each turn advances, the position first
 * @param hit in a search, the condition under which the turn counts
 * @param renamed the array variables that name another array once a turn has run
 * @param reloaded the words and pointers on the stack that it reads first, and then sets
 * @param isLastTurnSeen whether later code reads something that only the last turn leaves behind
 * @param lookUps the places in the source that read the {@code tables}
 */
record Turn(
    Graph graph,
    Affine affine,
    List<StreamAccesses> streams,
    List<Node> inductions,
    List<Reduction> reductions,
    Optional<Node> hit,
    Map<Variable, Variable> renamed,
    List<Variable> reloaded,
    boolean isLastTurnSeen,
    List<AccessStream> tables,
    Set<Span> lookUps) {

  /** Whether it changes anything that a later turn or later code builds on. */
  boolean hasEffects() {
    return inductions.size() > 1 || !reductions.isEmpty() || stores();
  }

  boolean stores() {
    return streams.stream().anyMatch(StreamAccesses::writes);
  }

  /** The variables that vector code leaves as the plain loop would, if that writes them. */
  Set<Variable> upToDate() {
    Set<Variable> variables = new HashSet<>(renamed.keySet());
    inductions.forEach(each -> variables.add(((Node.Input) each.detail).place().variable()));
    reductions.forEach(each -> variables.add(each.variable().variable()));
    accessed().forEach(each -> each.array().ifPresent(variables::add));
    return variables;
  }

  List<AccessStream> accessed() {
    return Stream.concat(streams.stream().map(each -> each.stream), tables.stream()).toList();
  }

  /** Whether running it a second time changes nothing. */
  boolean isIdempotent() {
    return inductions.size() == 1
        && reductions.stream().allMatch(Reduction::isIdempotent)
        && streams.stream().filter(StreamAccesses::writes).noneMatch(this::meetsLoads);
  }

  boolean meetsLoads(StreamAccesses stores) {
    return streams.stream().anyMatch(each -> each.reads() && each.stream.mayMeet(stores.stream));
  }

  /** Whether its addresses go down. Then the lanes hold the turns last to first, as memory does. */
  boolean descends() {
    return streams.stream().mapToInt(each -> Integer.signum(each.stream.stride())).sum() < 0;
  }
}
