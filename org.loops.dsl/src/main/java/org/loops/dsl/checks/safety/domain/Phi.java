package org.loops.dsl.checks.safety.domain;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** An unknown that is made where two paths meet, with its value on each. */
record Phi(Unknown unknown, LinearForm left, LinearForm right) {
  LinearForm form() {
    return LinearForm.of(unknown);
  }

  LinearForm on(boolean isLeft) {
    return isLeft ? left : right;
  }

  /**
   * Rewrites a fact of one path in terms of the phis. Each identity is a form that is 0 on that
   * path: with {@code i - phi}, the fact {@code n - i} becomes {@code n - phi}.
   */
  static List<LinearForm> restatements(
      LinearForm form, List<LinearForm> identities, Predicate<Unknown> isLive) {
    List<LinearForm> all = new ArrayList<>(List.of(form));
    LinearForm thorough = form;
    for (LinearForm identity : identities) {
      for (Unknown unknown : identity.unknowns()) {
        if (form.has(unknown)) {
          all.add(form.eliminating(unknown, identity));
        }
      }
      thorough = withoutOne(thorough, identity, isLive);
    }
    all.add(thorough);
    return all;
  }

  private static LinearForm withoutOne(
      LinearForm form, LinearForm identity, Predicate<Unknown> isLive) {
    return identity.unknowns().stream()
        .filter(unknown -> form.has(unknown) && !isLive.test(unknown))
        .findFirst()
        .map(unknown -> form.eliminating(unknown, identity))
        .orElse(form);
  }
}
