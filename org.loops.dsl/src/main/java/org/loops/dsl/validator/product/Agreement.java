package org.loops.dsl.validator.product;

import java.util.Optional;
import java.util.function.BiPredicate;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.execution.HeldValue;
import org.loops.dsl.validator.execution.Location;
import org.loops.dsl.validator.execution.PathPair;
import org.loops.dsl.validator.logic.Logic;

/** Tries a guess that one location copies another, on one state. Nothing here is trusted. */
record Agreement(PathPair state, Location location, Relation.Copy copy) {
  boolean isEvident(Logic logic) {
    return holds(
        (mine, wanted) ->
            logic
                .prover()
                .isEvidentlySame(state.guard().and(mine.defined()), mine.term(), wanted.term()));
  }

  /** A source that has no value yet agrees with anything. */
  boolean holds(BiPredicate<HeldValue, HeldValue> isSame) {
    Optional<HeldValue> own = state.get(location);
    Optional<HeldValue> leader = state.get(copy.leader());
    if (own.isEmpty() || leader.isEmpty()) {
      return own.isEmpty() && location.side().isSource();
    }
    if (own.get().term().bits() != copy.width() || leader.get().term().bits() < copy.bits()) {
      return false;
    }
    HeldValue mine = own.get().with(own.get().term().extract(0, copy.bits()));
    Term theirs = leader.get().term().extract(0, copy.bits());
    return isSame.test(mine, leader.get().with(copy.negated() ? theirs.not() : theirs));
  }
}
