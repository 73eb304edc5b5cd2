package org.loops.dsl.checks.safety.domain;

import com.google.common.collect.Sets;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.loops.dsl.checks.safety.domain.Unknown.Origin;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;

/**
 * One state for two paths. Variables whose values differ by multiples of the same amount share one
 * new unknown, a {@link Phi}. That finds strides and equalities. The inequalities come from
 * guessing linear combinations, and bounding each on both paths.
 *
 * <pre>
 * left:     p = in,       n = len
 * right:    p = in + 8,   n = len - 1
 * joined:   p = in + 8k,  n = len - k,  where 0 &le; k &le; 1
 * </pre>
 */
public final class StateJoin {
  private static final int MOST_PAIRED = 5;
  private static final int MOST_RELATED = 16;

  /** In bits. A larger bound on a sum only repeats the ranges of its words. */
  private static final int LONGEST_BOUND = 48;

  private final Unknowns unknowns;
  private final Guards guards;
  private final AbstractState left;
  private final AbstractState right;
  private final boolean isLoop;
  private final AbstractState joined;

  /** The phis, by the difference between their right and their left value. */
  private final Map<LinearForm, Phi> phis = new LinkedHashMap<>();

  private final Map<Unknown, LinearForm> onLeft = new HashMap<>();
  private final Map<Unknown, LinearForm> onRight = new HashMap<>();
  private final List<LinearForm> changed = new ArrayList<>();
  private final List<LinearForm> inequalities = new ArrayList<>();

  /**
   * Joins two states.
   *
   * @param firstLocal see {@link AbstractState#live}
   * @param isLoop whether the left enters a loop and the right is its back edge. The new unknowns
   *     then have no ranges of their own, and the facts are only those of the left
   */
  StateJoin(
      Unknowns unknowns, AbstractState left, AbstractState right, int firstLocal, boolean isLoop) {
    this.unknowns = unknowns;
    this.guards = new Modular(unknowns).guards();
    this.left = left;
    this.right = right;
    this.isLoop = isLoop;
    this.joined = new AbstractState(isLoop ? left.facts() : left.facts().common(right.facts()));
    left.declareArrays(right.values().keySet());
    right.declareArrays(left.values().keySet());
    for (Variable each : Sets.intersection(left.values().keySet(), right.values().keySet())) {
      joined.set(each, join(each, left.values().get(each), right.values().get(each)));
    }
    Predicate<Unknown> isLive =
        isLoop
            ? unknown -> unknown.serial() < firstLocal || onLeft.containsKey(unknown)
            : joined.live(firstLocal);
    directions(isLive).forEach(direction -> bound(direction, isLive));
    joinInitialised(isLive);
  }

  /** There must be at least one state. */
  public static AbstractState of(List<AbstractState> states, Unknowns unknowns, int firstLocal) {
    AbstractState all = states.get(states.size() - 1);
    for (int index = states.size() - 2; index >= 0; index--) {
      StateJoin join = new StateJoin(unknowns, states.get(index), all, firstLocal, false);
      all = join.joined;
      all.learn(all.facts().withAll(join.inequalities));
      all.dropDeadFacts(firstLocal);
    }
    return all;
  }

  AbstractState state() {
    return joined;
  }

  /** Forms that are at least 0 on both paths. */
  List<LinearForm> inequalities() {
    return inequalities;
  }

  List<Phi> phis() {
    return List.copyOf(phis.values());
  }

  private AbstractValue join(Variable variable, AbstractValue first, AbstractValue second) {
    if (first.equals(second)) {
      return first;
    }
    if (first instanceof AbstractArray array) {
      AbstractArray other = (AbstractArray) second;
      return array
          .with(join(array.contents(), other.contents()))
          .with(array.placement().join(other.placement()));
    }
    if (first instanceof Formula formula) {
      return guards
          .decide(left.facts(), formula)
          .filter(value -> guards.assume(right.facts(), (Formula) second, !value).isEmpty())
          .map(Formula::of)
          .orElseGet(unknowns::truth);
    }
    Type type = variable.type();
    return join((LinearForm) first, (LinearForm) second, type)
        .orElseGet(() -> unknowns.word(((Type.Word) type).bits()));
  }

  private Contents join(Contents first, Contents second) {
    if (first == second) {
      return first;
    }
    if (first.width() != second.width()) {
      return Contents.arbitrary(first.width(), first.cells().size());
    }
    Type type = Type.Word.of(Byte.SIZE * first.width());
    List<Optional<LinearForm>> cells = new ArrayList<>();
    for (int index = 0; index < Math.min(first.cells().size(), second.cells().size()); index++) {
      Optional<LinearForm> other = second.cells().get(index);
      cells.add(
          first.cells().get(index).flatMap(cell -> other.flatMap(each -> join(cell, each, type))));
    }
    return new Contents(first.width(), first.range().hull(second.range()), cells);
  }

  /** Gives nothing for a word of which nothing is worth knowing. */
  private Optional<LinearForm> join(LinearForm one, LinearForm other, Type type) {
    LinearForm first = Modular.natural(one, type);
    LinearForm second = Modular.natural(other, type);
    LinearForm difference = second.minus(first);
    if (difference.equals(LinearForm.ZERO)) {
      return Optional.of(first);
    }
    if (type instanceof Type.Word word && spansWholeWord(first, second, word)) {
      return Optional.empty();
    }
    BigInteger size = difference.stride().gcd(difference.constant());
    int sign =
        difference.isConstant() ? difference.constant().signum() : difference.factor(0).signum();
    BigInteger stride = sign < 0 ? size.negate() : size;
    LinearForm step = difference.floorDivide(size).times(sign);
    if (!phis.containsKey(step)) {
      // The phi absorbs as much of the left value as it can, except the base of a pointer.
      boolean isLarge = !left.facts().provesWithin(first, unknowns.small());
      Predicate<Unknown> isBase = each -> isLarge && each.mayPoint() && second.has(each);
      LinearForm absorbed =
          first.keeping(each -> first.factor(each).mod(size).signum() == 0 && !isBase.test(each));
      LinearForm anchor = absorbed.floorDivide(size).times(sign);
      phis.put(step, phi(anchor, anchor.plus(step)));
    }
    Phi phi = phis.get(step);
    LinearForm result = first.plus(phi.form().minus(phi.left()).times(stride));
    changed.add(result);
    return Optional.of(result);
  }

  private Phi phi(LinearForm first, LinearForm second) {
    Interval range = left.facts().range(first).hull(right.facts().range(second));
    boolean isChoice =
        !isLoop
            && first.mentions(each -> each.mayPoint() && !second.has(each))
            && second.mentions(each -> each.mayPoint() && !first.has(each))
            && !range.isWithin(unknowns.small())
            && range.single().isEmpty();
    Origin origin = isLoop ? Origin.LOOP : Origin.DERIVED;
    Interval own = isLoop || range.single().isPresent() ? Interval.ALL : range;
    LinearForm form =
        isChoice ? unknowns.choice(first, second, range) : unknowns.fresh(origin, own);
    Unknown unknown = form.unknown(0);
    onLeft.put(unknown, first);
    onRight.put(unknown, second);
    return new Phi(unknown, first, second);
  }

  private boolean spansWholeWord(LinearForm first, LinearForm second, Type.Word type) {
    return spansWholeWord(first, second, left.facts(), type)
        || spansWholeWord(second, first, right.facts(), type);
  }

  private static boolean spansWholeWord(
      LinearForm form, LinearForm other, Facts facts, Type.Word type) {
    LinearForm own = form.keeping(unknown -> !other.has(unknown) && !facts.mentions(unknown));
    Interval range = facts.estimate(own.keeping(unknown -> unknown.origin() == Origin.DATA));
    return !range.isFinite()
        || range.max().subtract(range.min()).add(BigInteger.ONE).bitLength() > type.bits();
  }

  private Set<LinearForm> directions(Predicate<Unknown> isLive) {
    Set<LinearForm> twoWay = new LinkedHashSet<>();
    phis.values().forEach(phi -> twoWay.add(phi.form()));
    twoWay.addAll(changed);
    List<Phi> related = related();
    for (Phi phi : related) {
      twoWay.addAll(List.of(phi.form().minus(phi.left()), phi.form().minus(phi.right())));
    }
    List<LinearForm> paired = changed.stream().distinct().limit(MOST_PAIRED).toList();
    for (int index = 0; index < paired.size(); index++) {
      for (LinearForm earlier : paired.subList(0, index)) {
        twoWay.add(paired.get(index).minus(earlier));
      }
    }
    List<LinearForm> guesses = new ArrayList<>();
    twoWay.forEach(form -> guesses.addAll(List.of(form, form.negated())));
    Set<LinearForm> shared = Set.copyOf(left.facts().common(right.facts()).inequalities());
    for (boolean isLeft : List.of(true, false)) {
      List<LinearForm> identities =
          related.stream().map(phi -> phi.on(isLeft).minus(phi.form())).toList();
      for (LinearForm fact : (isLeft ? left : right).facts().inequalities()) {
        Phi.restatements(fact, identities, isLive).stream()
            .filter(form -> !shared.contains(form))
            .forEach(guesses::add);
      }
    }
    Set<LinearForm> directions = new LinkedHashSet<>();
    guesses.forEach(form -> directions.add(form.keeping(isLive).direction().reduced()));
    directions.remove(LinearForm.ZERO);
    return directions;
  }

  /** The phis for which relations are sought. Counters, whose step is constant, come first. */
  private List<Phi> related() {
    return phis.values().stream()
        .sorted(Comparator.comparing(phi -> !phi.right().minus(phi.left()).isConstant()))
        .limit(MOST_RELATED)
        .toList();
  }

  private void bound(LinearForm direction, Predicate<Unknown> isLive) {
    Optional<BigInteger> first = left.facts().least(direction.substitute(onLeft));
    Optional<BigInteger> second = right.facts().least(direction.substitute(onRight));
    if (first.isEmpty() || second.isEmpty()) {
      return;
    }
    BigInteger least = first.get().min(second.get());
    if (least.bitLength() > LONGEST_BOUND && direction.size() > 1 && !isOfVariable(direction)) {
      return;
    }
    inequalities.add(direction.plus(least.negate()));
    // A phi that is 1 more on the right tells the paths apart, so each can keep its own bound.
    Phi counter = phis.get(LinearForm.of(1));
    if (counter != null
        && !first.equals(second)
        && first.get().subtract(second.get()).bitLength() <= LONGEST_BOUND
        && !direction.has(counter.unknown())
        && !counter.left().mentions(isLive.negate())
        && (isLoop || !direction.mentions(onLeft::containsKey))) {
      LinearForm side = counter.form().minus(counter.left());
      BigInteger rise = second.get().subtract(first.get());
      inequalities.add(direction.plus(first.get().negate()).minus(side.times(rise)));
    }
  }

  private boolean isOfVariable(LinearForm direction) {
    return changed.stream()
        .map(form -> form.direction().reduced())
        .anyMatch(each -> each.equals(direction) || each.negated().equals(direction));
  }

  private void joinInitialised(Predicate<Unknown> isLive) {
    InitialisedJoin extents =
        new InitialisedJoin(left.facts(), right.facts(), related(), isLive, isLoop);
    for (Map.Entry<Variable, AbstractValue> entry : joined.values().entrySet()) {
      if (entry.getValue() instanceof AbstractArray array) {
        Initialised other = ((AbstractArray) right.get(entry.getKey()).orElseThrow()).initialised();
        if (!array.initialised().equals(other)) {
          entry.setValue(array.with(extents.join(array.initialised(), other)));
        }
      }
    }
  }
}
