package org.loops.dsl.validator.logic;

import static com.google.common.truth.Truth.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.loops.dsl.term.Term;
import org.loops.dsl.tests.term.RuleProofs;

/** Guards on the six bits of two variables, against their truth tables. */
class GuardTest {
  private final Logic logic = new Logic(new Meanings(), new ProofBudget(Long.MAX_VALUE), Long.SIZE);
  private final Term x = logic.variable("x", 3);
  private final Term y = logic.variable("y", 3);
  private final RuleProofs tables = new RuleProofs(x, y);

  @Test
  void eachOperationHasItsTruthTable() {
    Random random = new Random(Long.getLong("seed", 1));
    List<Guard> guards = new ArrayList<>(List.of(Guard.ALWAYS, Guard.NEVER));
    IntStream.range(0, 6)
        .forEach(bit -> guards.add(logic.guard(Term.concat(List.of(x, y)).bit(bit))));
    Map<Long, Guard> byTable = new HashMap<>();
    for (int round = 0; round < 500; round++) {
      Guard one = guards.get(random.nextInt(guards.size()));
      Guard other = guards.get(random.nextInt(guards.size()));
      long left = table(one.term());
      long right = table(other.term());
      long apart = table(one.against(other.andNot(one)).term());

      assertThat(table(one.and(other).term())).isEqualTo(left & right);
      assertThat(table(one.or(other).term())).isEqualTo(left | right);
      assertThat(table(one.andNot(other).term())).isEqualTo(left & ~right);
      assertThat(table(one.not().term())).isEqualTo(~left);
      assertThat(one.implies(other)).isEqualTo((left & ~right) == 0);
      assertThat(apart & (left | right)).isEqualTo(left);
      assertThat(table(one.conjuncts().stream().reduce(Term.TRUE, Term::and))).isEqualTo(left);
      assertThat(byTable.computeIfAbsent(left, key -> one)).isSameInstanceAs(one);
      guards.add(
          List.of(one.and(other), one.or(other), one.andNot(other), one.not()).get(round % 4));
    }
  }

  private long table(Term condition) {
    List<Term> values = tables.values(condition);
    return IntStream.range(0, Long.SIZE)
        .mapToLong(at -> values.get(at).value().longValue() << at)
        .sum();
  }
}
