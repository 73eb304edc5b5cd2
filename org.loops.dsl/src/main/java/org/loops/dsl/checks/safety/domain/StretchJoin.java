package org.loops.dsl.checks.safety.domain;
import java.util.Collections;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.loops.dsl.checks.safety.domain.Initialised.Stretch;

/**
 * Finds the bytes of an array that have values on both of two paths. Where one path has written
 * further, it looks for a new unknown that moves with the end.
 */
final class StretchJoin {
  /** Of the stretches with one start. */
  private static final int MOST_ENDS = 4;

  /** One of the paths. */
  private record Side(boolean isLeft, Initialised bytes, Facts facts) {}

  private final Facts leftFacts;
  private final Facts rightFacts;
  private final List<Phi> phis;
  private final Predicate<Unknown> lasts;

  StretchJoin(Facts leftFacts, Facts rightFacts, List<Phi> phis, Predicate<Unknown> lasts) {
    this.leftFacts = leftFacts;
    this.rightFacts = rightFacts;
    this.phis = phis;
    this.lasts = lasts;
  }

  Initialised join(Initialised left, Initialised right) {
    Initialised first = settled(left, leftFacts);
    Initialised second = settled(right, rightFacts);
    Initialised joined =
        new Initialised(left.size(), first.exact().intersection(second.exact()), List.of());
    if (joined.isAll()) {
      return joined;
    }
    Set<Stretch> found = new LinkedHashSet<>();
    growing(first.mirrored(), second.mirrored()).forEach(each -> found.add(joined.mirrored(each)));
    found.addAll(growing(first, second));
    Initialised result = joined;
    for (Stretch stretch : found) {
      result = result.noting(stretch, Facts.NONE);
    }
    return result;
  }

  /** With all that the path's facts make sure in the exact set. */
  private static Initialised settled(Initialised bytes, Facts facts) {
    Initialised result = bytes;
    for (Stretch stretch : bytes.stretches()) {
      result = result.noting(stretch, facts);
    }
    return result;
  }

  /** The stretches that start at the same place on both paths. */
  private List<Stretch> growing(Initialised first, Initialised second) {
    Side left = new Side(true, first, leftFacts);
    Side right = new Side(false, second, rightFacts);
    Set<LinearForm> starts = new LinkedHashSet<>();
    first.allStretches().forEach(stretch -> starts.add(stretch.from()));
    second.allStretches().forEach(stretch -> starts.add(stretch.from()));
    starts.removeIf(start -> start.mentions(lasts.negate()));
    List<Stretch> found = new ArrayList<>();
    for (LinearForm start : starts) {
      List<LinearForm> leftEnds = first.reach(start, leftFacts);
      List<LinearForm> rightEnds = second.reach(start, rightFacts);
      // Where a path has all the rest of the array, any end will do.
      List<Side> sides = new ArrayList<>(List.of(left, right));
      if (isComplete(left, leftEnds) || isComplete(right, rightEnds)) {
        sides.remove(isComplete(left, leftEnds) ? left : right);
      }
      List<LinearForm> ends = new ArrayList<>();
      for (LinearForm guess : guesses(leftEnds, rightEnds)) {
        List<Optional<BigInteger>> margins =
            sides.stream()
                .map(side -> margin(side, side.isLeft() ? leftEnds : rightEnds, guess))
                .toList();
        if (margins.stream().allMatch(Optional::isPresent)) {
          LinearForm end =
              guess.plus(Collections.min(margins.stream().map(Optional::get).toList()));
          if (ends.stream().noneMatch(other -> outreaches(other, end, left, right))) {
            ends.removeIf(other -> outreaches(end, other, left, right));
            ends.add(end);
          }
        }
      }
      ends.stream()
          .map(end -> new Stretch(start, end))
          .filter(stretch -> adds(stretch, left, right) || adds(stretch, right, left))
          .limit(MOST_ENDS)
          .forEach(found::add);
    }
    return found;
  }

  /** Two ends that are equal on both paths are both kept: either may be the one that lasts. */
  private boolean outreaches(LinearForm end, LinearForm other, Side left, Side right) {
    LinearForm lead = end.minus(other);
    return left.facts().proves(on(left, lead))
        && right.facts().proves(on(right, lead))
        && !(left.facts().proves(on(left, lead.negated()))
            && right.facts().proves(on(right, lead.negated())));
  }

  private Set<LinearForm> guesses(List<LinearForm> leftEnds, List<LinearForm> rightEnds) {
    Set<LinearForm> guesses = new LinkedHashSet<>();
    for (LinearForm first : leftEnds) {
      for (LinearForm second : rightEnds) {
        guesses.add(first);
        guesses.add(second);
        for (Phi phi : phis) {
          LinearForm step = phi.right().minus(phi.left());
          for (BigInteger scale :
              scales(first, phi.left(), second, phi.right(), second.minus(first), step)) {
            guesses.add(first.plus(phi.form().minus(phi.left()).times(scale)));
            guesses.add(second.plus(phi.form().minus(phi.right()).times(scale)));
          }
        }
      }
    }
    Set<LinearForm> directions = new LinkedHashSet<>();
    guesses.forEach(guess -> directions.add(guess.keeping(lasts).direction()));
    directions.remove(LinearForm.ZERO);
    return directions;
  }

  /** For pairs of an end and a value, how far the end moves when the value moves by 1. */
  private static Set<BigInteger> scales(LinearForm... pairs) {
    Set<BigInteger> scales = new LinkedHashSet<>();
    for (int at = 0; at < pairs.length; at += 2) {
      LinearForm end = pairs[at];
      LinearForm value = pairs[at + 1];
      for (Unknown unknown : value.unknowns()) {
        scales.add(end.factor(unknown).divide(value.factor(unknown)));
      }
      if (at == pairs.length - 2 && value.isConstant()) {
        scales.add(end.constant().divide(value.constant()));
      }
    }
    scales.remove(BigInteger.ZERO);
    return scales;
  }

  private LinearForm on(Side side, LinearForm form) {
    LinearForm value = form;
    for (Phi phi : phis) {
      value = value.plus(phi.on(side.isLeft()).minus(phi.form()).times(form.factor(phi.unknown())));
    }
    return value;
  }

  /** How far past the guess the bytes are sure to have values. */
  private Optional<BigInteger> margin(Side side, List<LinearForm> ends, LinearForm guess) {
    LinearForm value = on(side, guess);
    return ends.stream()
        .flatMap(end -> side.facts().least(end.minus(value)).stream())
        .max(BigInteger::compareTo);
  }

  private static boolean isComplete(Side side, List<LinearForm> ends) {
    return ends.stream().anyMatch(end -> side.facts().proves(end.plus(-side.bytes().size())));
  }

  /** Whether on one path the stretch has bytes that the other's exact set or its own lacks. */
  private boolean adds(Stretch stretch, Side side, Side other) {
    Stretch here = new Stretch(stretch.from(), on(side, stretch.to()));
    Initialised common =
        new Initialised(
            side.bytes().size(),
            side.bytes().exact().intersection(other.bytes().exact()),
            List.of());
    return !common.covers(here, side.facts());
  }
}
