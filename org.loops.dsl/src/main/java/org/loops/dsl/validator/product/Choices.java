package org.loops.dsl.validator.product;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.loops.dsl.term.Op;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.logic.Guard;
import org.loops.dsl.validator.logic.Logic;

/**
 * Gives one term to each way of choosing among a few values, as {@code Sums} does for sums. Where
 * three paths meet, one side may join them at once and the other two at a time: whichever of {@code
 * a ? x : b ? y : x} and {@code !a && b ? y : x} is built first then stands for both. Trusted.
 */
final class Choices {
  /** A choice among more values than this stays as it is, so that each takes constant time. */
  private static final int MOST = 24;

  private final Logic logic;

  /** By the guard under which each value is chosen. */
  private final Map<Map<Term, Guard>, Term> terms = new HashMap<>();

  private final Set<Term> conditions = new HashSet<>();

  Choices(Logic logic) {
    this.logic = logic;
  }

  /** A term that equals the choice wherever the guard holds. */
  Term usual(Guard where, Term choice) {
    if (choice.op() == Op.SELECT) {
      conditions.add(choice.operand(0));
    }
    Map<Term, Guard> cases = new HashMap<>();
    return collect(where, choice, cases, MOST) < 0
        ? choice
        : terms.computeIfAbsent(cases, key -> choice);
  }

  /** Gives how much room is left, which is negative if it ran out. */
  private int collect(Guard where, Term term, Map<Term, Guard> cases, int room) {
    if (room < 0 || where.isNever()) {
      return room;
    }
    if (term.op() != Op.SELECT || !conditions.contains(term.operand(0))) {
      cases.merge(term, where, Guard::or);
      return room - 1;
    }
    Guard condition = logic.guard(term.operand(0));
    int left = collect(where.and(condition), term.operand(1), cases, room);
    return collect(where.andNot(condition), term.operand(2), cases, left);
  }
}
