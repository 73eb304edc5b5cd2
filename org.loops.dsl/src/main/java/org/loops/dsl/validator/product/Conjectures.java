package org.loops.dsl.validator.product;

import java.util.ArrayList;
import java.util.List;
import org.loops.dsl.ir.analysis.Checkpoint.Trait;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.logic.ByteArrays;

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
    if (target.checkpoint().isPresent()) {
      Point.Checkpoint hint = target.checkpoint().get();
      all.addAll(hint.facts().apply(state.target().detached()));
      Course course = source.course().orElseThrow();
      all.add(course.has(state.source(), hint.sure()));
      all.add(
          course.covers(
              state.source(),
              hint.left().apply(state.target().detached()),
              hint.traits().contains(Trait.COUNTS_ALL)));
      all.addAll(ofCarried(hint, state));
      return all;
    }
    if (counts) {
      all.addAll(source.conjectures().apply(state.source().detached()));
    }
    all.addAll(target.conjectures().apply(state.target().detached()));
    source.counter().ifPresent(each -> all.addAll(ofCounter(each, state, count)));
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

  /** A reduction of the source is what the target's accumulators would be folded to. */
  private List<Term> ofCarried(Point.Checkpoint hint, PathPair state) {
    List<Term> all = new ArrayList<>();
    hint.carried()
        .apply(state.target().detached())
        .forEach(
            (own, value) ->
                CatchUp.counterpart(source.course().orElseThrow(), state.source().side(), own)
                    .filter(
                        each -> entry.get(each).isPresent() && !ByteArrays.isArray(value.term()))
                    .flatMap(state::get)
                    .map(each -> each.term().resize(value.term().bits(), false))
                    .ifPresent(term -> all.add(term.equalTo(value.term()))));
    return all;
  }
}
