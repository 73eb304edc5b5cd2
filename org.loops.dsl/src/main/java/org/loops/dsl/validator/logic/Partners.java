package org.loops.dsl.validator.logic;

import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.loops.dsl.term.Term;

/**
 * Guesses which lane of vector code goes with an iteration, among the words that a reduction joins.
 * Not trusted.
 */
record Partners(Samples samples, Deduction deduction) {
  private static final int MOST = 2;

  /** The likeliest few of the candidates. */
  List<Term> of(Term word, Collection<Term> candidates) {
    List<Term> alike = new ArrayList<>(candidates);
    samples.first().forEach(sample -> keepAlike(word, alike, sample));
    if (alike.size() > 1) {
      // A condition that seldom holds looks like any other, until it is made to hold.
      Term usual = samples.first().get(0).value(word);
      deduction
          .example(word.equalTo(usual).not())
          .ifPresent(sample -> keepAlike(word, alike, sample));
    }
    Set<Term> loads = Cones.loads(word);
    alike.sort(
        Comparator.comparing(each -> Sets.symmetricDifference(loads, Cones.loads(each)).size()));
    return alike.subList(0, Math.min(MOST, alike.size()));
  }

  private static void keepAlike(Term word, List<Term> candidates, Sample sample) {
    candidates.removeIf(each -> !sample.value(each).equals(sample.value(word)));
  }
}
