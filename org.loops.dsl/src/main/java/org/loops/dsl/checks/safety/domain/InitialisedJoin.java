package org.loops.dsl.checks.safety.domain;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.loops.dsl.checks.safety.domain.Initialised.Extent;

/**
 * Finds the bytes of an array that have values on both of two paths. Where one path has written
 * further, it looks for a new unknown that moves with the end.
 *
 * <pre>
 * before the loop:     i = 0, and no byte has a value
 * after one iteration: i = 1, and bytes [0, 8) have
 * joined:              i = n, and bytes [0, 8n) have
 * </pre>
 */
record InitialisedJoin(
    Facts leftFacts, Facts rightFacts, List<Phi> phis, Predicate<Unknown> isLive, boolean isLoop) {
  /** How many extents with the same start are kept. */
  private static final int MOST_ENDS = 4;

  private static final int MOST_STARTS = 4;
  private static final int MOST_GUESSES = 24;

  /** One of the paths, with the offsets up to which it has values from some start on. */
  private record Side(boolean isLeft, List<LinearForm> ends, Facts facts) {
    boolean reaches(int offset) {
      return ends.stream().anyMatch(end -> facts.proves(end.plus(-offset)));
    }
  }

  Initialised join(Initialised left, Initialised right) {
    Initialised first = withSureBytes(left, leftFacts);
    Initialised second = withSureBytes(right, rightFacts);
    Initialised joined =
        new Initialised(left.size(), first.exact().intersection(second.exact()), List.of());
    if (joined.isAll()) {
      return joined;
    }
    Initialised result = joined;
    for (List<Extent> candidates : growing(first, second)) {
      result = adding(candidates, result, result);
    }
    boolean arePrefixes =
        Stream.concat(first.allExtents().stream(), second.allExtents().stream())
            .allMatch(extent -> extent.from().equals(LinearForm.ZERO));
    for (List<Extent> candidates :
        arePrefixes ? List.<List<Extent>>of() : growing(first.mirrored(), second.mirrored())) {
      // One iteration does not show at which end an extent grows, so a loop keeps both guesses.
      List<Extent> mirrored = candidates.stream().map(joined::mirrored).toList();
      result = adding(mirrored, isLoop ? joined : result, result);
    }
    return result;
  }

  /** Adds each candidate that covers more than {@code known} on one of the paths. */
  private Initialised adding(List<Extent> candidates, Initialised known, Initialised soFar) {
    Initialised result = soFar;
    for (Extent extent : candidates) {
      if (result.extents().size() < Initialised.MOST_EXTENTS
          && (adds(extent, known, true) || adds(extent, known, false))) {
        result = result.noting(extent, Facts.none());
      }
    }
    return result;
  }

  private boolean adds(Extent extent, Initialised known, boolean isLeft) {
    Extent here = new Extent(on(isLeft, extent.from()), on(isLeft, extent.to()));
    return !known.map(end -> on(isLeft, end)).covers(here, isLeft ? leftFacts : rightFacts);
  }

  /** Adds to the exact set all bytes that the extents cover under the path's facts. */
  private static Initialised withSureBytes(Initialised bytes, Facts facts) {
    Initialised result = bytes;
    for (Extent extent : bytes.extents()) {
      result = result.noting(extent, facts);
    }
    return result;
  }

  /** The starts of the extents, and other forms that the facts relate to those. */
  private Stream<LinearForm> starts(Initialised bytes, Facts facts) {
    return bytes.allExtents().stream()
        .map(Extent::from)
        .flatMap(
            start ->
                Stream.concat(
                    Stream.of(start, facts.proves(start.negated()) ? LinearForm.ZERO : start),
                    restatements(start, facts).stream()));
  }

  /** For each likely start, a few candidate extents from there that hold on both paths. */
  private List<List<Extent>> growing(Initialised first, Initialised second) {
    List<LinearForm> starts =
        Stream.concat(starts(first, leftFacts), starts(second, rightFacts))
            .filter(start -> !start.mentions(isLive.negate()))
            .distinct()
            .sorted(Comparator.comparingInt(LinearForm::size).thenComparing(LinearForm::constant))
            .limit(MOST_STARTS)
            .toList();
    List<List<Extent>> found = new ArrayList<>();
    for (LinearForm start : starts) {
      Side left = new Side(true, first.reach(start, leftFacts), leftFacts);
      Side right = new Side(false, second.reach(start, rightFacts), rightFacts);
      found.add(
          ends(left, right, first.size()).stream().map(end -> new Extent(start, end)).toList());
    }
    return found;
  }

  private List<LinearForm> ends(Side left, Side right, int size) {
    // Where a path has all the rest of the array, any end will do.
    List<Side> binding = Stream.of(left, right).filter(side -> !side.reaches(size)).toList();
    if (binding.isEmpty()) {
      return List.of(LinearForm.of(size));
    }
    List<LinearForm> ends = new ArrayList<>();
    for (LinearForm guess : guesses(left, right)) {
      List<BigInteger> margins =
          binding.stream().flatMap(side -> margin(side, guess).stream()).toList();
      if (margins.size() == binding.size()) {
        LinearForm end = guess.plus(Collections.min(margins));
        if (ends.stream().noneMatch(other -> isFurther(other, end, binding))) {
          ends.removeIf(other -> !hasPhi(other) && isFurther(end, other, binding));
          ends.add(end);
        }
      }
    }
    return ends.subList(0, Math.min(ends.size(), MOST_ENDS));
  }

  /** Strictly so. Two equal ends are both kept, as either may survive the next join. */
  private boolean isFurther(LinearForm end, LinearForm other, List<Side> sides) {
    Predicate<LinearForm> holds =
        form -> sides.stream().allMatch(side -> side.facts().proves(on(side.isLeft(), form)));
    return holds.test(end.minus(other)) && !holds.test(other.minus(end));
  }

  /**
   * Whether an end mentions a phi, as 8n does above. It is kept even where another end is further,
   * since it grows with the loop.
   */
  private boolean hasPhi(LinearForm end) {
    return phis.stream().anyMatch(phi -> end.has(phi.unknown()));
  }

  /** Candidate ends without their constants, those with the fewest unknowns first. */
  private List<LinearForm> guesses(Side left, Side right) {
    Set<LinearForm> guesses = new LinkedHashSet<>();
    for (LinearForm first : left.ends()) {
      for (LinearForm second : right.ends()) {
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
    for (Side side : List.of(left, right)) {
      side.ends().forEach(end -> guesses.addAll(restatements(end, side.facts())));
    }
    return guesses.stream()
        .map(guess -> guess.keeping(isLive).direction())
        .distinct()
        .sorted(Comparator.comparingInt(LinearForm::size).thenComparing(guess -> !hasPhi(guess)))
        .limit(MOST_GUESSES)
        .toList();
  }

  /** Replaces a dead unknown by a related form, such as a loop's last position by its bound. */
  private List<LinearForm> restatements(LinearForm offset, Facts facts) {
    List<LinearForm> all = new ArrayList<>();
    for (Unknown dead : offset.keeping(isLive.negate()).unknowns()) {
      for (LinearForm fact : facts.about(dead)) {
        if (fact.size() > 1 && fact.factor(dead).abs().equals(BigInteger.ONE)) {
          all.add(offset.eliminating(dead, fact));
        }
      }
    }
    return all;
  }

  /** From pairs of an end and a phi's value, guesses how far the end moves per step of the phi. */
  private static Set<BigInteger> scales(LinearForm... pairs) {
    Set<BigInteger> scales = new LinkedHashSet<>();
    for (int at = 0; at < pairs.length; at += 2) {
      LinearForm end = pairs[at];
      LinearForm value = pairs[at + 1];
      for (Unknown unknown : value.unknowns()) {
        scales.add(end.factor(unknown).divide(value.factor(unknown)));
      }
      if (at == pairs.length - 2 && value.isConstant() && end.isConstant()) {
        scales.add(end.constant().divide(value.constant()));
      }
    }
    scales.remove(BigInteger.ZERO);
    return scales;
  }

  private LinearForm on(boolean isLeft, LinearForm form) {
    LinearForm value = form;
    for (Phi phi : phis) {
      if (form.has(phi.unknown())) {
        value = value.plus(phi.on(isLeft).minus(phi.form()).times(form.factor(phi.unknown())));
      }
    }
    return value;
  }

  /** How far past the guess the bytes are sure to have values. */
  private Optional<BigInteger> margin(Side side, LinearForm guess) {
    LinearForm value = on(side.isLeft(), guess);
    return side.ends().stream()
        .flatMap(end -> side.facts().least(end.minus(value)).stream())
        .max(BigInteger::compareTo);
  }
}
