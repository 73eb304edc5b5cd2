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
   * Ways to say with new unknowns what a form says with old ones. Each is the form, or a multiple
   * of it, where the identities are 0.
   */
  static List<LinearForm> restatements(
      LinearForm form, List<LinearForm> identities, Predicate<Unknown> lasts) {
    List<LinearForm> all = new ArrayList<>(List.of(form));
    LinearForm thorough = form;
    for (LinearForm identity : identities) {
      for (Unknown unknown : identity.unknowns()) {
        if (form.has(unknown)) {
          all.add(form.eliminating(unknown, identity));
        }
      }
      thorough = withoutOne(thorough, identity, lasts);
    }
    all.add(thorough);
    return all;
  }

  private static LinearForm withoutOne(
      LinearForm form, LinearForm identity, Predicate<Unknown> lasts) {
    return identity.unknowns().stream()
        .filter(unknown -> form.has(unknown) && !lasts.test(unknown))
        .findFirst()
        .map(unknown -> form.eliminating(unknown, identity))
        .orElse(form);
  }
}
