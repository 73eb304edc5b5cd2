package org.loops.dsl.validator.product;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.logic.Guard;
import org.loops.dsl.validator.logic.Logic;
import org.loops.dsl.validator.logic.Prover.Effort;

/**
 * What is yet to be shown of the target's safety: that it does not trap, and touches only the
 * memory that the source touches. The target runs ahead, so these wait until the source has caught
 * up, at the end of an iteration or of the function.
 */
final class Obligations {
  private record Claim(Guard guard, Term claim, Origin origin, String complaint) {}

  /** How much there was at some moment. */
  record Mark(int assumptions, int claims, int made, int allowed) {}

  private final Logic logic;
  private final List<Claim> claims = new ArrayList<>();
  private final List<Access> made = new ArrayList<>();
  private final List<Access> allowed = new ArrayList<>();
  private final ListMultimap<Term, Access> allowedAt = ArrayListMultimap.create();

  Obligations(Logic logic) {
    this.logic = logic;
  }

  void require(Guard guard, Term claim, Origin origin, String complaint) {
    claims.add(new Claim(guard, claim, origin, complaint));
  }

  void add(Access access, boolean bySource) {
    (bySource ? allowed : made).add(access);
    if (bySource) {
      allowedAt.put(access.address(), access);
    }
  }

  Mark mark() {
    return new Mark(logic.assumptions().size(), claims.size(), made.size(), allowed.size());
  }

  /** Forgets all that was assumed, required or allowed since. */
  void reset(Mark mark) {
    logic.assumptions().truncate(mark.assumptions());
    claims.subList(mark.claims(), claims.size()).clear();
    made.subList(mark.made(), made.size()).clear();
    while (allowed.size() > mark.allowed()) {
      List<Access> same = allowedAt.get(allowed.remove(allowed.size() - 1).address());
      same.remove(same.size() - 1);
    }
  }

  /** Proves all that was required since the mark, for the executions that pass the guard. */
  void prove(Mark since, Guard where) {
    for (Claim each : claims.subList(since.claims(), claims.size())) {
      if (!logic.prover().proves(each.guard().and(where), each.claim(), Effort.FULL)) {
        throw new Unproved(each.origin(), each.complaint());
      }
    }
    List<Access> candidates = allowed.subList(since.allowed(), allowed.size());
    for (Access access : made.subList(since.made(), made.size())) {
      Guard open = access.guard().and(where);
      for (Access same : allowedAt.get(access.address())) {
        boolean covers = same.writes() == access.writes() && same.bytes() >= access.bytes();
        open = covers ? open.andNot(same.guard()) : open;
      }
      if (!open.isNever() && !isCovered(access, open, candidates)) {
        String verb = access.writes() ? "write" : "read";
        throw new Unproved(
            access.origin(), "may %s memory that the source does not %s".formatted(verb, verb));
      }
    }
  }

  /** Tries the accesses at a constant distance first, since they leave only guards to compare. */
  private boolean isCovered(Access access, Guard where, List<Access> candidates) {
    List<Access> alike =
        candidates.stream().filter(each -> each.writes() == access.writes()).toList();
    Predicate<Access> isNear = each -> logic.distance(each.address(), access.address()).isPresent();
    return covers(alike.stream().filter(isNear).toList(), access, where)
        || covers(alike, access, where);
  }

  private boolean covers(List<Access> candidates, Access access, Guard where) {
    Term all = Term.TRUE;
    for (int at = 0; at < access.bytes(); at++) {
      Term some = Term.FALSE;
      for (Access each : candidates) {
        Term offset = access.address().add(at).subtract(each.address());
        Term inside = offset.lessThan(Term.constant(each.bytes(), offset.bits()), false);
        some = some.or(where.implies(each.guard()) ? inside : inside.and(each.guard().term()));
      }
      all = all.and(some);
    }
    return logic.prover().proves(where, all, Effort.FULL);
  }
}
