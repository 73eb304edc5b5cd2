package org.loops.dsl.validator.product;

import java.util.ArrayList;
import java.util.List;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.execution.Location;
import org.loops.dsl.validator.execution.PathPair;
import org.loops.dsl.validator.execution.Point;

/**
 * Conditions that may hold at the head of a loop in every iteration. {@link LoopProof} keeps those
 * that it can prove, so this is not trusted, except that each is a function of the state.
 */
record Conjectures(
    Point.Head source,
    Point.Head target,
    PathPair entry,
    CouplingInvariant invariant,
    boolean counts) {
  List<Term> at(PathPair state, Term count) {
    List<Term> all = new ArrayList<>();

    if (counts) {
      all.addAll(source.conjectures().apply(state.source().detached()));
    }
    all.addAll(target.conjectures().apply(state.target().detached()));
    source.counter().ifPresent(each -> all.addAll(ofCounter(each, state, count)));
    List<Location> counters =
        invariant.relations().keySet().stream()
            .filter(
                each ->
                    !each.side().isSource()
                        && invariant.relations().get(each) instanceof Relation.Counter)
            .toList();
    for (Location each : counters) {
      // Beside its counter, a loop may count down what is left.
      if (counts
          && counters.size() > 1
          && invariant.relations().get(each).equals(new Relation.Counter(-1))) {
        entry
            .get(each)
            .ifPresent(
                first -> all.add(count.lessThan(first.term().resize(count.bits(), false), false)));
      }
    }
    return all;
  }

  private List<Term> ofCounter(Location counter, PathPair state, Term count) {
    if (!(invariant.relations().get(counter) instanceof Relation.Counter moves)
        || state.get(counter).isEmpty()) {
      return List.of();
    }
    // With this, the counter has not wrapped on its way.
    int bits = entry.get(counter).orElseThrow().term().bits();
    long steps = Long.divideUnsigned(-1L >>> (Long.SIZE - bits), Math.abs(moves.step()));
    return List.of(Term.constant(steps, Long.SIZE).lessThan(count, false).not());
  }
}
