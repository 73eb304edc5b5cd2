package org.loops.dsl.checks.safety;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.loops.dsl.checks.safety.domain.Facts;
import org.loops.dsl.checks.safety.domain.Facts.UpperBound;
import org.loops.dsl.checks.safety.domain.Interval;
import org.loops.dsl.checks.safety.domain.LinearForm;
import org.loops.dsl.checks.safety.domain.Unknown;

/** The uses of raw memory, and the ranges around them in terms of the function's arguments. */
final class RawAccesses {
  private static final String NO_LIMIT = "infinity";

  /** Accesses that differ only by constants. */
  private record Group(Unknown base, LinearForm direction, Facts facts) {}

  /** A quantity for which a limit is sought, with what is known where it arises. */
  private record Extent(LinearForm form, Facts facts) {
    boolean isUnder(UpperBound upperBound) {
      return facts.proves(upperBound.limit().minus(form.times(upperBound.scale())));
    }
  }

  /** For each group, the constant parts of the offsets of its first and last byte. */
  private final Map<Group, Interval> groups = new LinkedHashMap<>();

  void add(Unknown base, LinearForm offset, int bytes, Facts facts) {
    Interval touched = Interval.of(offset.constant(), offset.plus(bytes - 1L).constant());
    groups.merge(new Group(base, offset.direction(), facts), touched, Interval::hull);
  }

  void addAll(RawAccesses others) {
    others.groups.forEach((group, touched) -> groups.merge(group, touched, Interval::hull));
  }

  boolean isEmpty() {
    return groups.isEmpty();
  }

  /** In the order of the arguments. A constant that is not small says less than an argument. */
  List<Verdict.Range> ranges(Interval small) {
    int bits = small.max().bitLength();
    return bases()
        .sorted(Comparator.comparingInt(Unknown::serial))
        .map(base -> range(base, bits))
        .toList();
  }

  private Stream<Unknown> bases() {
    return groups.keySet().stream().map(Group::base).distinct();
  }

  private Verdict.Range range(Unknown base, int smallBits) {
    List<Extent> below = new ArrayList<>();
    List<Extent> above = new ArrayList<>();
    groups.forEach(
        (group, touched) -> {
          if (group.base().equals(base)) {
            below.add(new Extent(group.direction().plus(touched.min()).negated(), group.facts()));
            above.add(new Extent(group.direction().plus(touched.max()).plus(1), group.facts()));
          }
        });
    return new Verdict.Range(
        base.toString(),
        limits(below, smallBits).map(all -> text("min", all, -1)).orElse("-" + NO_LIMIT),
        end(base, above, smallBits));
  }

  /** A range's upper end. If a constant and an argument both bound it, it is as in min(20, n). */
  private String end(Unknown base, List<Extent> extents, int smallBits) {
    Optional<List<UpperBound>> limits = limits(extents, 0);
    String end = limits.map(all -> text("max", all, 1)).orElse(NO_LIMIT);
    boolean varies = extents.stream().anyMatch(extent -> !extent.form().isConstant());
    Optional<LinearForm> length =
        extents.get(0).facts().unknowns().stream()
            .filter(each -> each.origin() == Unknown.Origin.ARGUMENT && !each.equals(base))
            .filter(each -> varies || isNextTo(base, each))
            .map(each -> new UpperBound(BigInteger.ONE, LinearForm.of(each)))
            .filter(bound -> extents.stream().allMatch(extent -> extent.isUnder(bound)))
            .map(UpperBound::limit)
            .findFirst();
    if (length.isEmpty()) {
      return end;
    }
    List<LinearForm> forms = limits.orElse(List.of()).stream().map(UpperBound::limit).toList();
    if (forms.size() != 1 || forms.get(0).constant().bitLength() > smallBits) {
      return length.get().toString();
    }
    return forms.get(0).isConstant() ? "min(%s, %s)".formatted(end, length.get()) : end;
  }

  /** In {@code f(a, b, n)}, the length n more likely belongs to b than to a. */
  private boolean isNextTo(Unknown base, Unknown length) {
    return bases()
        .noneMatch(other -> base.serial() < other.serial() && other.serial() < length.serial());
  }

  /** Upper bounds whose maximum bounds every extent. Gives nothing if some extent has none. */
  private static Optional<List<UpperBound>> limits(List<Extent> extents, int preferredBits) {
    Map<UpperBound, BigInteger> bySlope = new LinkedHashMap<>();
    for (Extent extent : extents) {
      Optional<UpperBound> own = limit(extent, preferredBits);
      if (own.isEmpty()) {
        return Optional.empty();
      }
      UpperBound slope = new UpperBound(own.get().scale(), own.get().limit().direction());
      bySlope.merge(slope, own.get().limit().constant(), BigInteger::max);
    }
    List<UpperBound> limits = new ArrayList<>();
    bySlope.forEach(
        (slope, rest) -> limits.add(new UpperBound(slope.scale(), slope.limit().plus(rest))));
    limits.sort(Comparator.comparingInt(each -> each.limit().size()));
    for (UpperBound spare : List.copyOf(limits)) {
      List<UpperBound> others = limits.stream().filter(each -> !each.equals(spare)).toList();
      if (extents.stream().allMatch(extent -> others.stream().anyMatch(extent::isUnder))) {
        limits.remove(spare);
      }
    }
    return Optional.of(limits);
  }

  /** A constant of fewer than those bits is preferred to a limit that names arguments. */
  private static Optional<UpperBound> limit(Extent extent, int preferredBits) {
    Optional<BigInteger> most = extent.facts().range(extent.form()).high();
    Optional<UpperBound> constant =
        most.map(end -> new UpperBound(BigInteger.ONE, LinearForm.of(end)));
    if (most.filter(end -> end.bitLength() < preferredBits).isPresent()) {
      return constant;
    }
    Optional<UpperBound> linear = extent.facts().upperBound(extent.form());
    return linear.filter(bound -> !bound.limit().isConstant()).or(() -> constant);
  }

  private static String text(String choice, List<UpperBound> limits, int sign) {
    String all =
        limits.stream()
            .map(each -> text(each.limit().times(sign), each.scale()))
            .collect(Collectors.joining(", "));
    return limits.size() == 1 ? all : choice + "(" + all + ")";
  }

  private static String text(LinearForm form, BigInteger divisor) {
    if (divisor.equals(BigInteger.ONE)) {
      return form.toString();
    }
    boolean isOneTerm = form.size() == 1 && form.constant().signum() == 0;
    return (isOneTerm ? form.toString() : "(" + form + ")") + "/" + divisor;
  }
}
