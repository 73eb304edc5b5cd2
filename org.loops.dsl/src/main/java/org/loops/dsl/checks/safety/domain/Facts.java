package org.loops.dsl.checks.safety.domain;

import com.google.common.collect.Iterables;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * What one path knows of the unknowns: narrower intervals for some, and relations, which are forms
 * of several unknowns that are at least 0. A question is answered from the intervals if it can be,
 * and else by {@link Simplex} on the relations that touch it.
 *
 * <pre>
 * if (n &lt;= 16)   narrows the interval of n to [0, 16]
 * if (i &lt; n)     adds the relation n - i - 1 &ge; 0
 * a[i]           asks proves(15 - i), which needs both
 * </pre>
 */
public final class Facts {
  private static final int MOST_RELATIONS = 96;
  private static final int MOST_COLUMNS = 24;

  /** {@code scale * form <= limit}. */
  public record UpperBound(BigInteger scale, LinearForm limit) {}

  /** A lower bound, which is vacuous if no values meet the facts. */
  private record LowerBound(Optional<BigInteger> least, boolean isVacuous) {}

  private final Map<Unknown, Interval> intervals;
  private final List<LinearForm> relations;
  private final Map<LinearForm, LowerBound> lowerBounds = new HashMap<>();

  private Facts(Map<Unknown, Interval> intervals, List<LinearForm> relations) {
    this.intervals = intervals;
    this.relations = relations;
  }

  public static Facts none() {
    return new Facts(Map.of(), List.of());
  }

  private Interval interval(Unknown unknown) {
    return intervals.getOrDefault(unknown, unknown.range());
  }

  /** From the intervals alone. */
  public Interval estimate(LinearForm form) {
    if (form.size() == 1
        && form.constant().signum() == 0
        && form.factor(0).equals(BigInteger.ONE)) {
      return interval(form.unknown(0));
    }
    Interval sum = Interval.of(form.constant(), form.constant());
    for (int index = 0; index < form.size(); index++) {
      sum = sum.plus(interval(form.unknown(index)).times(form.factor(index)));
    }
    return sum;
  }

  public Interval range(LinearForm form) {
    if (!isRelated(form)) {
      return estimate(form);
    }
    Interval range = new Interval(least(form), most(form));
    return range.isEmpty() ? estimate(form) : range;
  }

  public Optional<BigInteger> least(LinearForm form) {
    if (!isRelated(form)) {
      return estimate(form).low();
    }
    BigInteger stride = form.stride();
    return lowerBound(form).least().map(steps -> steps.multiply(stride).add(form.constant()));
  }

  Optional<BigInteger> most(LinearForm form) {
    return least(form.negated()).map(BigInteger::negate);
  }

  /** Whether the form is sure to be at least 0. */
  public boolean proves(LinearForm form) {
    if (form.isConstant()) {
      return form.constant().signum() >= 0;
    }
    Interval estimate = estimate(form);
    if (estimate.isNonNegative()
        || estimate.isAtMost(BigInteger.ONE.negate())
        || !isRelated(form)) {
      return estimate.isNonNegative();
    }
    return lowerBound(form).isVacuous() || least(form).filter(end -> end.signum() >= 0).isPresent();
  }

  /** Cached without the constant and the stride: {@code i} and {@code 8i + 4} are one question. */
  private LowerBound lowerBound(LinearForm form) {
    return lowerBounds.computeIfAbsent(
        form.direction().reduced(),
        direction -> {
          Simplex search = solve(direction, Map.of());
          return new LowerBound(search.least(), search.isContradictory());
        });
  }

  public boolean provesWithin(LinearForm form, Interval range) {
    return range.low().map(end -> proves(form.plus(end.negate()))).orElse(true)
        && range.high().map(end -> proves(form.negated().plus(end))).orElse(true);
  }

  /**
   * An upper bound in terms of the arguments. Of several, it is the one that is tightest when each
   * argument is in the middle of its range.
   */
  public Optional<UpperBound> upperBound(LinearForm form) {
    Map<Unknown, BigInteger> pins = new HashMap<>();
    for (Unknown unknown : component(form, new LinkedHashSet<>())) {
      if (unknown.origin() == Unknown.Origin.ARGUMENT) {
        Interval range = range(LinearForm.of(unknown));
        pins.put(unknown, range.min().add(range.max()).shiftRight(1));
      }
    }
    Simplex.Bound lower = solve(form.negated(), pins).bound().orElse(null);
    if (lower == null) {
      return Optional.empty();
    }
    BigInteger common = lower.scale().gcd(lower.bound().stride());
    LinearForm limit = lower.bound().negated().floorDivide(common);
    return Optional.of(new UpperBound(lower.scale().divide(common), limit));
  }

  private Simplex solve(LinearForm form, Map<Unknown, BigInteger> pins) {
    Set<LinearForm> rows = new LinkedHashSet<>();
    return new Simplex(form, component(form, rows), this::interval, rows, pins);
  }

  /** Gathers the inequalities that bear on a form, the nearest first, and gives their unknowns. */
  private List<Unknown> component(LinearForm form, Set<LinearForm> rows) {
    List<Unknown> reached = new ArrayList<>(form.unknowns());
    for (int at = 0; at < reached.size(); at++) {
      Unknown unknown = reached.get(at);
      List<LinearForm> touching = new ArrayList<>(unknown.definition());
      Iterables.addAll(touching, Iterables.filter(relations, relation -> relation.has(unknown)));
      for (LinearForm row : touching) {
        if (reached.size() < MOST_COLUMNS && rows.add(row)) {
          for (int term = 0; term < row.size(); term++) {
            if (!reached.contains(row.unknown(term))) {
              reached.add(row.unknown(term));
            }
          }
        }
      }
    }
    return reached;
  }

  /** Whether more than the intervals may bear on the form. */
  private boolean isRelated(LinearForm form) {
    return form.mentions(
        unknown ->
            isInRelation(unknown)
                || (!unknown.definition().isEmpty() && (form.size() > 1 || mentions(unknown))));
  }

  private boolean isInRelation(Unknown unknown) {
    return Iterables.any(relations, relation -> relation.has(unknown));
  }

  /** Whether anything was learnt of the unknown, or of one that defines it. */
  public boolean mentions(Unknown unknown) {
    List<LinearForm> definition = unknown.definition();
    return intervals.containsKey(unknown)
        || isInRelation(unknown)
        || (!definition.isEmpty()
            && definition.get(0).mentions(each -> !each.equals(unknown) && mentions(each)));
  }

  /** Whether anything was learnt of a word that was read from this version of an array. */
  boolean mentions(Contents array) {
    Predicate<Unknown> isRead =
        unknown -> unknown.source() instanceof Unknowns.Load load && load.array() == array;
    return intervals.keySet().stream().anyMatch(isRead)
        || relations.stream().anyMatch(relation -> relation.mentions(isRead));
  }

  /** Learns that the form is at least 0. Gives nothing if that cannot be. */
  public Optional<Facts> assume(LinearForm form) {
    if (proves(form)) {
      return Optional.of(this);
    }
    if (proves(form.complement())) {
      return Optional.empty();
    }
    Facts facts = with(form);
    // Round each unknown's bounds to integers: that decides whether a sum has wrapped around.
    for (int index = form.size() - 1; index >= 0 && facts.isRelated(form); index--) {
      LinearForm unknown = LinearForm.of(form.unknown(index));
      Interval range = new Interval(facts.least(unknown), facts.most(unknown));
      if (range.isEmpty()) {
        return Optional.empty();
      }
      facts = facts.with(form.unknown(index), range);
    }
    return Optional.of(facts);
  }

  /** Notes that a form is at least 0, without looking for what follows. */
  public Facts with(LinearForm form) {
    if (form.isConstant() || estimate(form).isNonNegative()) {
      return this;
    }
    LinearForm fact = form.reduced();
    Facts facts = this;
    for (Unknown unknown : fact.unknowns()) {
      // As a relation, a quotient's definition is also found from the unknowns of its dividend.
      for (LinearForm row : unknown.definition()) {
        facts = facts.relations.contains(row) ? facts : facts.withRelation(row);
      }
    }
    if (fact.size() > 1) {
      return facts.withRelation(fact);
    }
    return facts.with(fact.unknown(0), allowedBy(fact));
  }

  /** Notes each of these forms that does not follow from what is known by then. */
  Facts withAll(List<LinearForm> forms) {
    Facts facts = this;
    for (LinearForm form : forms) {
      facts = facts.proves(form) ? facts : facts.with(form);
    }
    return facts;
  }

  /** Notes at once those of the forms that have a single unknown. */
  Facts withBounds(Collection<LinearForm> forms) {
    Map<Unknown, Interval> changed = new LinkedHashMap<>(intervals);
    for (LinearForm form : forms) {
      if (form.size() == 1) {
        Unknown unknown = form.unknown(0);
        Interval narrower =
            changed.getOrDefault(unknown, unknown.range()).meet(allowedBy(form.reduced()));
        if (!narrower.isEmpty()) {
          changed.put(unknown, narrower);
        }
      }
    }
    return new Facts(changed, relations);
  }

  /** For a reduced form with a single unknown. */
  private static Interval allowedBy(LinearForm fact) {
    return fact.factor(0).signum() > 0
        ? new Interval(Optional.of(fact.constant().negate()), Optional.empty())
        : new Interval(Optional.empty(), Optional.of(fact.constant()));
  }

  private Facts with(Unknown unknown, Interval range) {
    Interval narrower = interval(unknown).meet(range);
    if (narrower.isEmpty() || narrower.equals(interval(unknown))) {
      return this;
    }
    Map<Unknown, Interval> changed = new LinkedHashMap<>(intervals);
    changed.put(unknown, narrower);
    return new Facts(changed, relations);
  }

  private Facts withRelation(LinearForm fact) {
    List<LinearForm> changed = new ArrayList<>();
    LinearForm direction = fact.direction();
    for (LinearForm relation : relations) {
      if (!relation.direction().equals(direction)) {
        changed.add(relation);
      } else if (relation.constant().compareTo(fact.constant()) <= 0) {
        return this;
      }
    }
    if (changed.size() == MOST_RELATIONS) {
      // Keep the oldest, which are preconditions and outer invariants, and the newest.
      changed.remove(MOST_RELATIONS / 2);
    }
    changed.add(fact);
    return new Facts(intervals, changed);
  }

  /** Everything that was learnt, as forms that are at least 0. */
  List<LinearForm> inequalities() {
    List<LinearForm> all = new ArrayList<>(relations);
    intervals.forEach((unknown, range) -> all.addAll(ends(unknown, range, unknown.range())));
    return all;
  }

  private static List<LinearForm> ends(Unknown unknown, Interval range, Interval given) {
    List<LinearForm> ends = new ArrayList<>();
    LinearForm form = LinearForm.of(unknown);
    if (!range.low().equals(given.low())) {
      ends.add(form.plus(range.min().negate()));
    }
    if (!range.high().equals(given.high())) {
      ends.add(form.negated().plus(range.max()));
    }
    return ends;
  }

  /** The relations that both contain, and the hulls of their intervals. */
  Facts common(Facts other) {
    if (this == other) {
      return this;
    }
    Map<Unknown, Interval> hulls = new LinkedHashMap<>();
    intervals.forEach((unknown, range) -> hulls.put(unknown, range.hull(other.interval(unknown))));
    hulls.entrySet().removeIf(entry -> entry.getKey().range().isWithin(entry.getValue()));
    return new Facts(hulls, relations.stream().filter(other.relations::contains).toList());
  }

  /** The unknowns of which anything was learnt. */
  public Set<Unknown> unknowns() {
    Set<Unknown> all = new LinkedHashSet<>(intervals.keySet());
    relations.forEach(relation -> relation.forEachUnknown(all::add));
    return all;
  }

  /** What was learnt of the unknown, and its range, as forms that are at least 0. */
  List<LinearForm> about(Unknown unknown) {
    List<LinearForm> all = ends(unknown, interval(unknown), Interval.ALL);
    relations.stream().filter(relation -> relation.has(unknown)).forEach(all::add);
    return all;
  }

  /** The form of other unknowns that it was found to equal, if there is one. */
  Optional<LinearForm> solution(Unknown unknown) {
    List<LinearForm> all = about(unknown);
    return all.stream()
        .filter(fact -> fact.factor(unknown).equals(BigInteger.ONE) && all.contains(fact.negated()))
        .map(fact -> LinearForm.of(unknown).minus(fact))
        .min(Comparator.comparingInt(LinearForm::size));
  }

  Facts without(Unknown unknown) {
    Map<Unknown, Interval> kept = new LinkedHashMap<>(intervals);
    kept.remove(unknown);
    return new Facts(kept, relations.stream().filter(relation -> !relation.has(unknown)).toList());
  }

  @Override
  public String toString() {
    return intervals + " " + relations;
  }
}
