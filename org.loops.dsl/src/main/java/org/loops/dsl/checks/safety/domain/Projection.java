package org.loops.dsl.checks.safety.domain;

import java.util.List;

/** Takes an unknown out of the facts, by Fourier and Motzkin's elimination. */
final class Projection {
  /** Of the inequalities that may replace those of the unknown. */
  private static final int MOST_COMBINATIONS = 9;

  private Projection() {}

  /** What it implied for the others stays, where that is little. */
  static Facts forgetting(Unknown dead, Facts given) {
    List<LinearForm> touching = given.about(dead);
    List<LinearForm> below = touching.stream().filter(f -> f.factor(dead).signum() > 0).toList();
    List<LinearForm> above = touching.stream().filter(f -> f.factor(dead).signum() < 0).toList();
    Facts facts = given.without(dead);
    if (below.size() * above.size() <= MOST_COMBINATIONS) {
      for (LinearForm floor : below) {
        for (LinearForm ceiling : above) {
          LinearForm implied = floor.eliminating(dead, ceiling);
          facts = facts.proves(implied) ? facts : facts.with(implied);
        }
      }
    }
    return facts;
  }
}
