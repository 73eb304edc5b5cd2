package org.loops.dsl.validator.product;

import java.util.List;
import java.util.Set;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.execution.HeldValue;
import org.loops.dsl.validator.execution.Location;
import org.loops.dsl.validator.execution.PathPair;
import org.loops.dsl.validator.execution.Point;
import org.loops.dsl.validator.logic.Guard;
import org.loops.dsl.validator.logic.Prover.Effort;

/**
 * Makes one term of what the two sides hold at a cut point, wherever it can prove the values equal.
 * What was just computed becomes a new unknown on both, so that no later question has to look
 * behind this point. A value that it cannot prove stays as it is. Trusted.
 */
record CutProof(Lockstep lockstep, PathPair state) {
  void run(Point.Cut cut) {
    Set<Location> computed = cut.computed().get();
    cut.live().get().forEach(location -> unite(location, computed.contains(location)));
  }

  private void unite(Location own, boolean forgets) {
    Location twin = lockstep.target().location(own.key());
    HeldValue wanted = state.get(own).orElse(null);
    HeldValue found = state.get(twin).orElse(null);
    if (wanted == null || found == null || own.isUnbounded()) {
      return;
    }
    boolean isKnown =
        (wanted.term().isConstant() || lockstep.logic().arrays().isTable(wanted.term()))
            && state.defines(own);
    boolean isSettled = wanted.term().equals(found.term()) && (isKnown || !forgets);
    if (!isSettled && agree(state.guard().and(wanted.defined()), wanted, found)) {
      Term term =
          isKnown
              ? wanted.term()
              : forgets
                  ? lockstep.logic().variable(own.toString(), found.term().bits())
                  : found.term();
      state.source().set(own, wanted.with(term));
      state.target().set(twin, found.with(term));
    }
  }

  /** Where paths have met, each is compared by itself. */
  private boolean agree(Guard where, HeldValue wanted, HeldValue found) {
    Term mine = lockstep.logic().under(where, wanted.term());
    Term theirs = lockstep.logic().under(where, found.term());
    if (lockstep.logic().prover().isEvidentlySame(where, mine, theirs)) {
      return true;
    }
    return lockstep
        .cases(where, List.of(theirs, mine))
        .map(
            cases ->
                lockstep.logic().prover().refutesQuickly(where)
                    || cases.stream().allMatch(each -> agree(each, wanted, found)))
        .orElseGet(
            () -> lockstep.isVoid(where) || lockstep.isSame(where, wanted, found, Effort.FULL));
  }
}
