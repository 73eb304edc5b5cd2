package org.loops.dsl.term;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Makes variables, and keeps one copy of each term that is built on them. A new term goes through
 * the pool's rules, and the first that applies replaces it. Terms of two pools must not meet.
 */
public final class TermPool {
  /** A rewrite to an equal term. It sees a term whose operands are simplified already. */
  public interface Rule {
    Optional<Term> apply(Term term);
  }

  private final List<Rule> rules;
  private final Map<Term, Term> simplified = new HashMap<>();
  private int size;

  public TermPool() {
    this(List.of(Simplification.values()));
  }

  public TermPool(List<Rule> rules) {
    this.rules = rules;
  }

  /** A new variable, whose name is only for printing. */
  public Term variable(String name, int bits) {
    return variable(name, bits, WordRange.whole(bits, false));
  }

  public Term variable(String name, int bits, WordRange range) {
    Term variable = new Term(Op.VARIABLE, bits, name, List.of());
    variable.range = range;
    variable.known = KnownBits.of(variable);
    return adopted(variable);
  }

  Term simplified(Term term) {
    Term result = simplified.get(term);
    if (result == null) {
      term.range = WordRange.of(term);
      term.known = KnownBits.of(term);
      result = rewritten(term);
      simplified.put(term, result);
    }
    return result;
  }

  private Term rewritten(Term term) {
    for (Rule rule : rules) {
      Optional<Term> simpler = rule.apply(term);
      if (simpler.isPresent()) {
        return simpler.get();
      }
    }
    return adopted(term);
  }

  private Term adopted(Term term) {
    term.pool = this;
    term.id = ++size;
    return term;
  }
}
