package org.loops.dsl.validator.execution;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.loops.dsl.term.Op;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.logic.Guard;
import org.loops.dsl.validator.logic.Logic;
import org.loops.dsl.validator.logic.Prover.Effort;

/**
 * Gives a branch of the source the condition of the target's, where the compiler has written it in
 * another way. Both sides then keep the same guards. Trusted.
 */
public final class Branches {
  /** So many of the target's conditions are tried. */
  private static final int MOST = 4;

  private final Logic logic;

  /** The target's conditions that the source has yet to come to, with the guards before them. */
  private final Map<Term, Guard> open = new LinkedHashMap<>();

  /**
   * What each of the source's was found to equal. It may run a branch twice, to try a back edge.
   */
  private final Map<Term, Term> partners = new HashMap<>();

  public Branches(Logic logic) {
    this.logic = logic;
  }

  /** A condition that equals this one wherever the guard holds. */
  Term usual(Guard where, Term condition, boolean bySource) {
    if (condition.op() == Op.NOT) {
      return usual(where, condition.operand(0), bySource).not();
    }
    if (logic.findGuard(condition).isPresent() && !(bySource && partners.containsKey(condition))) {
      open.remove(bySource ? condition : Term.TRUE);
      return condition;
    }
    if (!bySource) {
      open.put(condition, where);
      return condition;
    }
    Optional<Term> same =
        Stream.concat(
                Stream.ofNullable(partners.get(condition)),
                open.keySet().stream()
                    .filter(each -> !open.get(each).and(where).isNever())
                    .limit(MOST)
                    .flatMap(each -> Stream.of(each, each.not())))
            .filter(each -> logic.prover().provesSame(where, condition, each, 0, Effort.GUESS))
            .findFirst();
    same.ifPresent(each -> partners.put(condition, each));
    same.ifPresent(each -> open.remove(each.op() == Op.NOT ? each.operand(0) : each));
    return same.or(() -> constant(where, condition)).orElse(condition);
  }

  /** The target may have no branch here, as where it tests the same flags twice. */
  private Optional<Term> constant(Guard where, Term condition) {
    return Stream.of(Term.TRUE, Term.FALSE)
        .filter(
            each ->
                logic.prover().refutes(where.and(logic.guard(condition.xor(each))), Effort.GUESS))
        .findFirst();
  }

  /** At the head of a loop, the source has caught up. */
  void forget() {
    open.clear();
  }
}
