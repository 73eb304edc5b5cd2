package org.loops.dsl.validator.logic;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.logic.Prover.Effort;

/** Finds {@link Sample}s that pass a guard and the assumptions. Not trusted. */
final class Sampling {
  private static final int COUNT = 4;
  private static final int MOST_PREMISES = 200;
  private static final int NEAREST = 24;

  /** So many sets of samples keep the values that they have worked out. */
  private static final int KEPT = 8;

  private final Logic logic;
  private final Relevance relevance;
  private final List<Sample> random;
  private final Map<List<Term>, Samples> byPremises = new LinkedHashMap<>(KEPT, 1, true);

  Sampling(Logic logic, Relevance relevance) {
    this.logic = logic;
    this.relevance = relevance;
    this.random = samples(Map.of());
  }

  /** Samples that need not satisfy the premises which bear on two terms. */
  Samples random(Deduction deduction, Term one, Term other) {
    return new Samples(premises(deduction, one, other), random, false);
  }

  /** Samples that do satisfy them. For a guess, any will do in which the terms agree. */
  Samples of(Deduction deduction, Term one, Term other, Effort effort) {
    if (effort == Effort.GUESS
        && random.stream().allMatch(each -> each.value(one).equals(each.value(other)))) {
      return random(deduction, one, other);
    }
    List<Term> premises = premises(deduction, one, other);
    Samples samples =
        byPremises.computeIfAbsent(premises, key -> find(premises, deduction, Effort.GUESS));
    if (byPremises.size() > KEPT) {
      byPremises.remove(byPremises.keySet().iterator().next());
    }
    return samples;
  }

  /** Samples that meet the nearest premises on some terms if they can, and half a condition too. */
  List<Sample> examples(Deduction deduction, List<Term> terms, Term condition) {
    List<Term> premises = new ArrayList<>(relevance.premises(deduction, parts(terms), 2, NEAREST));
    Map<Term, BigInteger> any = deduction.model(premises, false, Effort.GUESS).orElse(Map.of());
    premises.add(condition);
    Map<Term, BigInteger> special =
        condition.is(1) ? any : deduction.model(premises, false, Effort.GUESS).orElse(any);
    return IntStream.range(0, COUNT)
        .mapToObj(number -> Sample.ordinary(number % 2 == 0 ? any : special, number, logic))
        .toList();
  }

  /** A sample that passes the whole guard, and in which the claim fails. */
  Optional<Sample> against(Deduction deduction, Term claim) {
    List<Term> premises =
        relevance.premises(deduction, parts(List.of(claim)), Integer.MAX_VALUE, Integer.MAX_VALUE);
    List<Term> all = new ArrayList<>(premises);
    all.add(claim.not());
    return Optional.of(find(premises, deduction, Effort.FULL))
        .flatMap(samples -> first(samples, all))
        .or(() -> first(find(all, deduction, Effort.FULL), all));
  }

  private static Optional<Sample> first(Samples samples, List<Term> conditions) {
    return samples.first().stream().filter(sample -> sample.satisfies(conditions)).findFirst();
  }

  private List<Term> premises(Deduction deduction, Term one, Term other) {
    return relevance.premises(deduction, parts(List.of(one, other)), 0, MOST_PREMISES);
  }

  private Set<Term> parts(List<Term> terms) {
    Set<Term> parts = new LinkedHashSet<>();
    terms.forEach(term -> parts.addAll(Cones.nearest(term, 40 * Relevance.REACH)));
    logic.budget().spend(parts.size() / 4);
    return parts;
  }

  private Samples find(List<Term> premises, Deduction deduction, Effort effort) {
    List<Sample> lucky = random.stream().filter(sample -> sample.satisfies(premises)).toList();
    if (2 * lucky.size() >= COUNT) {
      return new Samples(premises, lucky, true);
    }
    for (boolean opened : List.of(false, true)) {
      List<Sample> lawful = new ArrayList<>(lucky);
      deduction.model(premises, opened, effort).ifPresent(model -> lawful.addAll(samples(model)));
      lawful.removeIf(sample -> !sample.satisfies(premises));
      if (!lawful.isEmpty()) {
        return new Samples(premises, lawful.subList(0, Math.min(lawful.size(), COUNT)), true);
      }
    }
    return new Samples(premises, random, false);
  }

  private List<Sample> samples(Map<Term, BigInteger> values) {
    return IntStream.range(0, COUNT).mapToObj(seed -> Sample.of(values, seed, logic)).toList();
  }
}
