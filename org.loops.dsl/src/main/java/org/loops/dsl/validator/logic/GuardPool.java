package org.loops.dsl.validator.logic;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.loops.dsl.term.Op;
import org.loops.dsl.term.Term;

/** Makes the {@link Guard}s of one proof, each once. Trusted. */
final class GuardPool {
  private record Node(int level, Guard high, Guard low) {}

  private record Choice(Guard condition, Guard then, Guard otherwise) {}

  private final ProofBudget budget;
  private final List<Term> conditions = new ArrayList<>();
  private final Map<Term, Guard> byTerm = new HashMap<>();
  private final Map<Node, Guard> nodes = new HashMap<>();
  private final Map<Choice, Guard> choices = new HashMap<>();
  private final Map<List<Guard>, Guard> separations = new HashMap<>();

  GuardPool(ProofBudget budget) {
    this.budget = budget;
    byTerm.put(Term.TRUE, Guard.ALWAYS);
    byTerm.put(Term.FALSE, Guard.NEVER);
  }

  Guard of(Term condition) {
    if (condition.op() == Op.NOT) {
      return of(condition.operand(0)).not();
    }
    Guard guard = byTerm.get(condition);
    if (guard == null) {
      conditions.add(condition);
      guard = node(conditions.size(), Guard.ALWAYS, Guard.NEVER);
      byTerm.put(condition, guard);
    }
    return guard;
  }

  /** The guard of a condition that some path has branched on. */
  Optional<Guard> find(Term condition) {
    return condition.op() == Op.NOT
        ? find(condition.operand(0)).map(Guard::not)
        : Optional.ofNullable(byTerm.get(condition));
  }

  Term term(Guard guard) {
    Term term = conditions.get(guard.level - 1).select(guard.high.term(), guard.low.term());
    boolean negated = term.op() == Op.NOT;
    byTerm.putIfAbsent(negated ? term.operand(0) : term, negated ? guard.not() : guard);
    return term;
  }

  Guard choose(Guard condition, Guard then, Guard otherwise) {
    Choice key = new Choice(condition, then, otherwise);
    Guard result = choices.get(key);
    if (result == null) {
      budget.spend(1);
      int top = Math.max(condition.level, Math.max(then.level, otherwise.level));
      result =
          node(
              top,
              condition.given(top, true).choose(then.given(top, true), otherwise.given(top, true)),
              condition
                  .given(top, false)
                  .choose(then.given(top, false), otherwise.given(top, false)));
      choices.put(key, result);
    }
    return result;
  }

  /** Leaves out each condition without which the two guards still exclude each other. */
  Guard separate(Guard in, Guard out) {
    Guard result = separations.get(List.of(in, out));
    if (result == null) {
      int top = Math.max(in.level, out.level);
      Guard anyIn = in.given(top, true).or(in.given(top, false));
      Guard anyOut = out.given(top, true).or(out.given(top, false));
      result =
          anyIn.and(anyOut).isNever()
              ? anyIn.against(anyOut)
              : node(
                  top,
                  in.given(top, true).against(out.given(top, true)),
                  in.given(top, false).against(out.given(top, false)));
      separations.put(List.of(in, out), result);
    }
    return result;
  }

  private Guard node(int level, Guard high, Guard low) {
    return high == low
        ? high
        : nodes.computeIfAbsent(
            new Node(level, high, low),
            key -> new Guard(this, nodes.size() + 2, level, high, low, null));
  }
}
