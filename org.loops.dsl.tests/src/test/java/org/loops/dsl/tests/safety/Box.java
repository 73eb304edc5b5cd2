package org.loops.dsl.tests.safety;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.loops.dsl.checks.safety.domain.Facts;
import org.loops.dsl.checks.safety.domain.Interval;
import org.loops.dsl.checks.safety.domain.LinearForm;
import org.loops.dsl.checks.safety.domain.Unknown;
import org.loops.dsl.checks.safety.domain.Unknowns;
import org.loops.dsl.ir.safety.ArgumentAlignments.Argument;
import org.loops.dsl.tests.harness.Dice;

/** Three unknowns and a few facts on them, with every point that meets those. */
final class Box {
  final Unknowns unknowns = new Unknowns(steps -> {}, Long.SIZE);
  final Dice dice;
  final List<LinearForm> axes = new ArrayList<>();
  final List<Map<Unknown, LinearForm>> points = new ArrayList<>();
  Facts facts = Facts.none();

  Box(long seed) {
    dice = new Dice(seed * 0x9E3779B97F4A7C15L);
    points.add(Map.of());
    for (String name : List.of("x", "y", "z")) {
      int low = dice.between(-3, 2);
      int high = low + dice.between(1, 4);
      LinearForm axis =
          unknowns.argument(new Argument(name, OptionalInt.empty()), Interval.of(low, high));
      axes.add(axis);
      List<Map<Unknown, LinearForm>> earlier = List.copyOf(points);
      points.clear();
      for (Map<Unknown, LinearForm> point : earlier) {
        for (int value = low; value <= high; value++) {
          Map<Unknown, LinearForm> longer = new HashMap<>(point);
          longer.put(axis.unknowns().get(0), LinearForm.of(value));
          points.add(longer);
        }
      }
    }
    for (int count = dice.below(4); count > 0; count--) {
      LinearForm fact = form(3);
      if (points.stream().anyMatch(point -> value(fact, point) >= 0)) {
        facts = facts.assume(fact).orElseThrow();
        points.removeIf(point -> value(fact, point) < 0);
      }
    }
  }

  /** With factors up to that size. */
  LinearForm form(int size) {
    LinearForm form = LinearForm.of(dice.between(-2 * size, 2 * size));
    for (LinearForm axis : axes) {
      form = dice.toss() ? form : form.plus(axis.times(dice.between(-size, size)));
    }
    return form;
  }

  static int value(LinearForm form, Map<Unknown, LinearForm> point) {
    LinearForm number = form.substitute(point);
    assertThat(number.isConstant()).isTrue();
    return number.constant().intValueExact();
  }

  /** Fails the test if the facts rule the value out. */
  static Facts pinned(Facts facts, LinearForm form, int value) {
    LinearForm excess = form.plus(-value);
    Optional<Facts> result = facts.assume(excess).flatMap(each -> each.assume(excess.negated()));
    assertWithMessage("%s = %s where %s", form, value, facts).that(result).isPresent();
    return result.orElseThrow();
  }

  Facts at(Facts given, Map<Unknown, LinearForm> point) {
    Facts result = given;
    for (LinearForm axis : axes) {
      result = pinned(result, axis, value(axis, point));
    }
    return result;
  }
}
