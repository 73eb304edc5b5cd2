package org.loops.dsl.checks.safety.domain;

import com.google.common.collect.Lists;
import java.util.List;

/** Takes an unknown out of the facts, by Fourier and Motzkin's elimination. */
final class Projection {
  /** At most so many inequalities replace those of the unknown. */
  private static final int MOST_COMBINATIONS = 9;

  private Projection() {}

  /** From {@code a <= dead <= b} it keeps {@code a <= b}, unless there are too many such pairs. */
  static Facts forgetting(Unknown dead, Facts given) {
    List<LinearForm> touching = given.about(dead);
    List<LinearForm> below = touching.stream().filter(f -> f.factor(dead).signum() > 0).toList();
    List<LinearForm> above = touching.stream().filter(f -> f.factor(dead).signum() < 0).toList();
    Facts facts = given.without(dead);
    for (LinearForm floor : below) {
      // An equality gives the unknown's value, which can simply be put in.
      if (above.contains(floor.negated())) {
        return facts.withAll(Lists.transform(touching, each -> each.eliminating(dead, floor)));
      }
    }
    if (below.size() * above.size() > MOST_COMBINATIONS) {
      return facts;
    }
    for (LinearForm floor : below) {
      facts = facts.withAll(Lists.transform(above, ceiling -> floor.eliminating(dead, ceiling)));
    }
    return facts;
  }
}
