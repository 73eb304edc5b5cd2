package org.loops.dsl.tests.term;

import static com.google.common.truth.Truth.assertWithMessage;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.loops.dsl.term.Op;
import org.loops.dsl.term.Term;
import org.loops.dsl.term.TermPool;

/**
 * A pool with two narrow variables, which proves each use of a rule by trying all their values. It
 * does the same for each term's range and known bits.
 */
public final class RuleProofs {
  private final int bits;
  private final Term x;
  private final Term y;
  private final Map<Term, List<Term>> tables = new HashMap<>();
  private final Multiset<TermPool.Rule> uses = HashMultiset.create();

  public RuleProofs(int bits, List<? extends TermPool.Rule> rules) {
    List<TermPool.Rule> watched = new ArrayList<>(List.of(this::checkFacts));
    rules.forEach(rule -> watched.add(term -> proved(rule, term)));
    TermPool pool = new TermPool(watched);
    this.bits = bits;
    this.x = pool.variable("x", bits);
    this.y = pool.variable("y", bits);
  }

  /** Only the tables of values, for two variables of another pool. */
  public RuleProofs(Term x, Term y) {
    this.bits = x.bits();
    this.x = x;
    this.y = y;
  }

  /** Whether some values of the variables make all these conditions true. */
  public boolean canHold(List<Term> conditions) {
    return IntStream.range(0, 1 << (2 * bits))
        .anyMatch(pair -> conditions.stream().allMatch(each -> values(each).get(pair).is(1)));
  }

  public List<Term> variables() {
    return List.of(x, y);
  }

  public int uses(TermPool.Rule rule) {
    return uses.count(rule);
  }

  private Optional<Term> proved(TermPool.Rule rule, Term term) {
    Optional<Term> result = rule.apply(term);
    if (result.isPresent()) {
      uses.add(rule);
      assertWithMessage("%s makes %s of %s", rule, result.get(), term)
          .that(values(result.get()))
          .isEqualTo(values(term));
    }
    return result;
  }

  private Optional<Term> checkFacts(Term term) {
    for (Term value : values(term)) {
      boolean holds =
          Term.constant(value.value().subtract(term.range().min()), term.bits())
                      .value()
                      .compareTo(term.range().max().subtract(term.range().min()))
                  <= 0
              && value.value().and(term.known().zeros()).signum() == 0
              && term.known().ones().andNot(value.value()).signum() == 0;
      if (!holds) {
        throw new AssertionError(
            "%s can be %s, against %s and %s".formatted(term, value, term.range(), term.known()));
      }
    }
    return Optional.empty();
  }

  /** Its value for each pair of values of the variables. */
  public List<Term> values(Term term) {
    List<Term> values = tables.get(term);
    if (values == null) {
      List<List<Term>> operands = term.operands().stream().map(this::values).toList();
      values = new ArrayList<>();
      for (int pair = 0; pair < 1 << (2 * bits); pair++) {
        List<Term> constants = new ArrayList<>();
        for (List<Term> operand : operands) {
          constants.add(operand.get(pair));
        }
        values.add(
            term.op() == Op.VARIABLE
                ? Term.constant(term.equals(x) ? pair : pair >> bits, bits)
                : term.with(constants));
      }
      tables.put(term, values);
    }
    return values;
  }
}
