package org.loops.dsl.validator.logic;

import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Sets;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.function.Function;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.logic.solver.Suitability;

/**
 * Guesses the distances between addresses that two terms make from different counters, such as a
 * pointer that walks and an index. Not trusted.
 */
final class Cursors {
  /** With more streams than this, the addresses depend on data. */
  private static final int MOST_STREAMS = 12;

  /** A distance of more bits than this in a sample is taken for no constant. */
  private static final int NEAR_BITS = 12;

  private final ListMultimap<Map<Term, BigInteger>, Term> first = LinkedListMultimap.create();
  private final ListMultimap<Map<Term, BigInteger>, Term> second = LinkedListMultimap.create();

  Cursors(Logic logic, Term one, Term other) {
    Cones.owners(one, other)
        .forEach(
            (part, owner) -> {
              boolean accesses =
                  ByteArrays.is(ByteArrays.LOAD, part) || ByteArrays.is(ByteArrays.STORE, part);
              if (accesses && owner != Cones.Owner.BOTH && isCounted(part.operand(1))) {
                Term address = part.operand(1);
                (owner == Cones.Owner.FIRST ? first : second)
                    .put(logic.sum(address).factors(), address);
              }
            });
    Set<Map<Term, BigInteger>> common =
        Set.copyOf(Sets.intersection(first.keySet(), second.keySet()));
    first.keySet().removeAll(common);
    second.keySet().removeAll(common);
  }

  /** Whether it is near to being a sum of variables, and so loads nothing. */
  private static boolean isCounted(Term address) {
    return Cones.nearest(address, Relevance.REACH / 4).stream().allMatch(Suitability::isLinear);
  }

  /** Offers each address of the first term one of the second, plus a constant. */
  void offer(BiFunction<Term, Term, Sample> sampler, BiPredicate<Term, Term> isAccepted) {
    if (first.keySet().size() > MOST_STREAMS || second.keySet().size() > MOST_STREAMS) {
      return;
    }
    for (List<Term> stream : Multimaps.asMap(first).values()) {
      for (List<Term> others : Multimaps.asMap(second).values()) {
        Term other = others.get(0);
        Sample sample = sampler.apply(stream.get(0), other);
        Function<Term, Term> distance = each -> sample.value(each).subtract(sample.value(other));
        if (distance.apply(stream.get(0)).value(true).bitLength() <= NEAR_BITS
            && stream.stream()
                .allMatch(each -> isAccepted.test(each, other.add(distance.apply(each))))) {
          break;
        }
      }
    }
  }
}
