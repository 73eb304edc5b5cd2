package org.loops.dsl.checks.safety.domain;

import com.google.common.base.Verify;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import com.google.common.graph.Traverser;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;

/**
 * A guess at what holds at the start of every turn of a loop. It is true on entry by construction,
 * and is weakened until each path through the body comes back to it.
 *
 * <p>The guess has a shape, which gives each variable as a form over the entry's unknowns and the
 * loop's own, and conjectures on the latter. The shape comes from joining the entry with the end of
 * a turn. The conjectures come from that join, from the words' ranges, and from the comparisons
 * that the body makes. One that fails is dropped, which is the widening.
 */
public final class LoopInvariant {
  private static final int MOST_SHAPES = 4;
  private static final int ROUNDS_WITH_NEW_CONJECTURES = 2;

  /** After these, a shape loses at once all that it might lose bit by bit. */
  private static final int MOST_PATIENT_ROUNDS = 8;

  private final Unknowns unknowns;
  private final AbstractState entry;
  private final Set<Variable> written;
  private final int firstLocal;

  private AbstractState shape;

  /** The loop's own unknowns, with their values on entry. */
  private final Map<Unknown, LinearForm> own = new LinkedHashMap<>();

  private final Set<LinearForm> conjectures = new LinkedHashSet<>();
  private final Set<LinearForm> refuted = new LinkedHashSet<>();
  private List<BackEdge> edges = List.of();
  private int shapes;
  private int rounds;
  private boolean isNarrowed;

  /**
   * Starts from the guess that nothing changes.
   *
   * @param written all that a turn may write
   */
  public LoopInvariant(Unknowns unknowns, AbstractState entry, Set<Variable> written) {
    this.unknowns = unknowns;
    this.entry = entry;
    this.written = written;
    this.firstLocal = unknowns.next();
    entry.declareArrays(written);
    this.shape = entry.fork(entry.facts());
  }

  /** The present guess, to run a turn on. */
  public AbstractState state() {
    Facts facts = entry.facts().withBounds(conjectures);
    List<LinearForm> shortFirst = new ArrayList<>(conjectures);
    shortFirst.sort((first, second) -> first.size() - second.size());
    for (LinearForm conjecture : shortFirst) {
      facts = facts.proves(conjecture) ? facts : facts.with(conjecture);
    }
    List<LinearForm> bounds = new ArrayList<>();
    for (LinearForm end : bothWays()) {
      facts.least(end).ifPresent(least -> bounds.add(end.plus(least.negate())));
    }
    return shape.fork(facts.withBounds(bounds));
  }

  /** Each of the loop's unknowns, and its negation. */
  private List<LinearForm> bothWays() {
    return own.keySet().stream()
        .map(LinearForm::of)
        .flatMap(form -> Stream.of(form, form.negated()))
        .toList();
  }

  /**
   * Whether the guess has stood a turn. If not, there is a new one.
   *
   * @param ends the paths that start another turn
   * @param tested the forms that the turn compared with 0
   */
  public boolean survives(List<AbstractState> ends, Collection<LinearForm> tested) {
    ends.forEach(this::unsettle);
    edges =
        ends.stream()
            .map(end -> new BackEdge(unknowns, entry, shape, own.keySet(), firstLocal, end))
            .toList();
    if (!edges.stream().allMatch(BackEdge::fits)) {
      reshape(ends);
      return false;
    }
    boolean stands = true;
    for (BackEdge edge : edges) {
      stands &= edge.weaken();
    }
    if (!stands && rounds >= MOST_PATIENT_ROUNDS) {
      change(shape, Contents::withoutRange);
    }
    List<LinearForm> failed = conjectures.stream().filter(each -> !returns(each)).toList();
    for (LinearForm conjecture : rounds < MOST_PATIENT_ROUNDS ? failed : downstreamOf(failed)) {
      conjectures.remove(conjecture);
      refuted.add(conjecture.direction());
      stands = false;
    }
    if (!stands && rounds++ < ROUNDS_WITH_NEW_CONJECTURES) {
      tested.forEach(this::conjectureNear);
    }
    return stands && !narrow();
  }

  /**
   * A counter that has stopped at its bound is said to be that bound, which still means something
   * on a path that made no turn.
   */
  public void leave(AbstractState exit) {
    Map<Unknown, LinearForm> values = new HashMap<>();
    for (Unknown unknown : own.keySet()) {
      exit.facts().solution(unknown).ifPresent(form -> values.put(unknown, form));
    }
    exit.substitute(values);
  }

  /**
   * These conjectures, and those on all that their unknowns flow into. Where words move along a
   * chain, they would otherwise fail one round after another.
   */
  private List<LinearForm> downstreamOf(List<LinearForm> failed) {
    SetMultimap<Unknown, Unknown> flow = HashMultimap.create();
    for (Unknown unknown : own.keySet()) {
      edges.forEach(
          edge ->
              edge.next(LinearForm.of(unknown)).forEachUnknown(from -> flow.put(from, unknown)));
      flow.remove(unknown, unknown);
    }
    List<Unknown> first =
        failed.stream()
            .flatMap(each -> each.keeping(own::containsKey).unknowns().stream())
            .flatMap(each -> flow.get(each).stream())
            .toList();
    Set<Unknown> reached =
        Sets.newHashSet(Traverser.<Unknown>forGraph(flow::get).breadthFirst(first));
    return Stream.concat(
            failed.stream(), conjectures.stream().filter(each -> each.mentions(reached::contains)))
        .toList();
  }

  /** A branch on a bool makes it a constant on each side, although nothing writes it. */
  private void unsettle(AbstractState end) {
    end.values()
        .replaceAll(
            (variable, value) ->
                value instanceof Formula && !written.contains(variable)
                    ? shape.get(variable).orElse(value)
                    : value);
  }

  private boolean returns(LinearForm conjecture) {
    return edges.stream().allMatch(edge -> edge.facts().proves(edge.next(conjecture)));
  }

  private void reshape(List<AbstractState> ends) {
    conjectures.clear();
    refuted.clear();
    own.clear();
    rounds = 0;
    if (++shapes == MOST_SHAPES - 1) {
      // A store whose index grows with each guess would take a new shape for each cell.
      change(entry, Contents::withoutCells);
    }
    if (shapes > MOST_SHAPES) {
      separate();
    } else {
      StateJoin join =
          new StateJoin(
              unknowns, entry, StateJoin.of(ends, unknowns, firstLocal), firstLocal, true);
      shape = join.state();
      join.phis().forEach(phi -> own.put(phi.unknown(), phi.left()));
      join.inequalities().forEach(this::conjecture);
    }
    shape
        .values()
        .forEach(
            (variable, value) -> {
              if (value instanceof LinearForm form && variable.type() instanceof Type.Word word) {
                for (boolean signed : List.of(false, true)) {
                  Interval range = Interval.ofWord(word.bits(), signed);
                  conjecture(form.plus(range.min().negate()));
                  conjecture(form.negated().plus(range.max()));
                }
              }
            });
  }

  /** Changes the contents of each array that a turn may write. */
  private void change(AbstractState state, UnaryOperator<Contents> weakening) {
    for (Variable variable : written) {
      if (state.get(variable).orElse(null) instanceof AbstractArray array) {
        state.set(variable, array.with(weakening.apply(array.contents())));
      }
    }
  }

  /** The shape that every turn fits: each number has moved by an unknown of its own. */
  private void separate() {
    Verify.verify(shapes == MOST_SHAPES + 1, "a loop changes a variable that it does not write");
    shape = entry.fork(entry.facts());
    for (Variable variable : written) {
      entry.get(variable).ifPresent(value -> shape.set(variable, moved(variable.type(), value)));
    }
    bothWays().forEach(this::conjecture);
  }

  private AbstractValue moved(Type type, AbstractValue value) {
    if (value instanceof LinearForm form) {
      LinearForm distance = unknowns.fresh(Unknown.Origin.LOOP, Interval.ALL);
      own.put(distance.unknown(0), LinearForm.ZERO);
      return Modular.natural(form, type).plus(distance);
    }
    return value instanceof AbstractArray array
        ? AbstractArray.arbitrary((Type.Array) type)
            .with(array.initialised())
            .with(array.placement())
        : unknowns.truth();
  }

  private boolean isStatable(LinearForm form) {
    return form.mentions(own::containsKey)
        && !form.mentions(unknown -> unknown.serial() >= firstLocal && !own.containsKey(unknown));
  }

  private void conjecture(LinearForm form) {
    if (isStatable(form) && entry.facts().proves(form.substitute(own))) {
      conjectures.add(form.reduced());
    }
  }

  /** A test may be on the values before the turn or after it, and either side may be the one. */
  private void conjectureNear(LinearForm tested) {
    Set<LinearForm> forms = new LinkedHashSet<>(List.of(tested));
    edges.forEach(edge -> forms.addAll(edge.restatements(tested)));
    for (LinearForm form : forms) {
      for (LinearForm near : List.of(form, form.plus(1), form.negated(), form.complement())) {
        if (isStatable(near) && !conjectures.contains(near.reduced()) && returns(near)) {
          conjecture(near);
        }
      }
    }
  }

  /** Once, tries the dropped directions again with the bounds that a whole turn has shown. */
  private boolean narrow() {
    if (isNarrowed || edges.isEmpty()) {
      return false;
    }
    isNarrowed = true;
    Facts known = state().facts();
    int before = conjectures.size();
    for (LinearForm direction : refuted) {
      Optional<BigInteger> least = entry.facts().least(direction.substitute(own));
      for (BackEdge edge : edges) {
        least = least.flatMap(end -> edge.facts().least(edge.next(direction)).map(end::min));
      }
      least
          .map(end -> direction.plus(end.negate()))
          .filter(bound -> bound.size() == 1 && !known.proves(bound))
          .ifPresent(conjectures::add);
    }
    return conjectures.size() > before;
  }

  /**
   * Whether the loop is sure to end, once the guess stands. Some quantity that cannot fall for ever
   * must fall on some paths and rise on none, and so on for the remaining paths.
   */
  public boolean ends() {
    Facts facts = state().facts();
    Set<LinearForm> measures = new LinkedHashSet<>(bothWays());
    conjectures.forEach(conjecture -> measures.add(conjecture.direction()));
    measures.removeIf(measure -> facts.least(measure).isEmpty());
    List<BackEdge> left = new ArrayList<>(edges);
    for (boolean progress = true; progress && !left.isEmpty(); ) {
      progress = false;
      for (LinearForm measure : measures) {
        if (left.stream().allMatch(fallsBy(0, measure))) {
          progress |= left.removeIf(fallsBy(1, measure));
        }
      }
    }
    return left.isEmpty();
  }

  private static Predicate<BackEdge> fallsBy(int amount, LinearForm measure) {
    return edge -> edge.facts().proves(measure.minus(edge.next(measure)).plus(-amount));
  }
}
