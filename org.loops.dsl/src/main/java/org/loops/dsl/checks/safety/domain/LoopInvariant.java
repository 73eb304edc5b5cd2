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
 * A guess at what holds at the start of every iteration of a loop. It is true on entry by
 * construction, and is weakened until each path through the body preserves it.
 *
 * <p>Its template gives each variable as a form over the entry's unknowns and the loop's own. It
 * comes from joining the entry with the end of an iteration. Its candidates are inequalities on the
 * loop's unknowns, from that join, the words' ranges and the body's comparisons. One that fails is
 * dropped, which is the widening.
 *
 * <pre>
 * while (n &gt; 0) { [:u32 p] = 0; p += 4; n -= 1; }
 * template:     p = p0 + 4k, n = n0 - k
 * candidates:   k &ge; 0 and n0 - k &ge; 1 are preserved, and k &le; 1 is dropped
 * </pre>
 */
public final class LoopInvariant {
  private static final int MOST_TEMPLATES = 4;
  private static final int ATTEMPTS_WITH_NEW_CANDIDATES = 2;

  /** After so many attempts, all that might fail one by one is dropped at once. */
  private static final int MOST_GRADUAL_ATTEMPTS = 8;

  private final Unknowns unknowns;
  private final AbstractState entry;
  private final Set<Variable> written;
  private final int firstLocal;

  private AbstractState template;

  /** The loop's own unknowns, with their values on entry. */
  private final Map<Unknown, LinearForm> own = new LinkedHashMap<>();

  private final Set<LinearForm> candidates = new LinkedHashSet<>();
  private final Set<LinearForm> refuted = new LinkedHashSet<>();
  private List<BackEdge> edges = List.of();
  private int templates;
  private int attempts;
  private boolean isNarrowed;

  /**
   * Starts from the guess that nothing changes.
   *
   * @param written all that an iteration may write
   */
  public LoopInvariant(Unknowns unknowns, AbstractState entry, Set<Variable> written) {
    this.unknowns = unknowns;
    this.entry = entry;
    this.written = written;
    this.firstLocal = unknowns.next();
    entry.declareArrays(written);
    this.template = entry.fork(entry.facts());
  }

  /** The present guess, to run an iteration on. */
  public AbstractState state() {
    List<LinearForm> shortFirst = new ArrayList<>(candidates);
    shortFirst.sort((first, second) -> first.size() - second.size());
    Facts facts = entry.facts().withBounds(candidates).withAll(shortFirst);
    List<LinearForm> bounds = new ArrayList<>();
    for (LinearForm end : bothWays()) {
      facts.least(end).ifPresent(least -> bounds.add(end.plus(least.negate())));
    }
    return template.fork(facts.withBounds(bounds));
  }

  /** Each of the loop's unknowns, and its negation. */
  private List<LinearForm> bothWays() {
    return own.keySet().stream()
        .map(LinearForm::of)
        .flatMap(form -> Stream.of(form, form.negated()))
        .toList();
  }

  /**
   * Whether an iteration has preserved the guess. If not, the guess is weakened.
   *
   * @param ends the paths that start another iteration
   * @param tested the forms that the iteration compared with 0
   */
  public boolean survives(List<AbstractState> ends, Collection<LinearForm> tested) {
    ends.forEach(this::restoreBools);
    Guards guards = new Modular(unknowns).guards();
    edges = new ArrayList<>();
    for (AbstractState end : ends) {
      Map<Unknown, LinearForm> next = new LinkedHashMap<>();
      edges.add(new BackEdge(guards, entry, template, own.keySet(), firstLocal, end, next));
    }
    if (!edges.stream().allMatch(BackEdge::match)) {
      newTemplate(ends);
      return false;
    }
    boolean holds = true;
    for (BackEdge edge : edges) {
      holds &= edge.weaken();
    }
    if (!holds && attempts >= MOST_GRADUAL_ATTEMPTS) {
      change(template, Contents::withoutRange);
    }
    List<LinearForm> failed = candidates.stream().filter(each -> !isPreserved(each)).toList();
    for (LinearForm candidate : attempts < MOST_GRADUAL_ATTEMPTS ? failed : downstreamOf(failed)) {
      candidates.remove(candidate);
      refuted.add(candidate.direction());
      holds = false;
    }
    if (!holds && attempts++ < ATTEMPTS_WITH_NEW_CANDIDATES) {
      tested.forEach(this::proposeNear);
    }
    return holds && !narrow();
  }

  /**
   * Replaces each of the loop's unknowns that has a known value on exit, as {@code i} by {@code n}.
   * The path then joins well with one that has skipped the loop.
   */
  public void leave(AbstractState exit) {
    Map<Unknown, LinearForm> values = new HashMap<>();
    for (Unknown unknown : own.keySet()) {
      exit.facts().solution(unknown).ifPresent(form -> values.put(unknown, form));
    }
    exit.substitute(values);
  }

  /**
   * These candidates, and those on all unknowns that theirs flow into. In {@code a = b; b = c; c =
   * d} each would otherwise take an attempt of its own to fail.
   */
  private List<LinearForm> downstreamOf(List<LinearForm> failed) {
    SetMultimap<Unknown, Unknown> flow = HashMultimap.create();
    for (Unknown unknown : own.keySet()) {
      LinearForm form = LinearForm.of(unknown);
      edges.forEach(edge -> edge.next(form).forEachUnknown(from -> flow.put(from, unknown)));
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
            failed.stream(), candidates.stream().filter(each -> each.mentions(reached::contains)))
        .toList();
  }

  /** Undoes {@link AbstractState#settle} for the bools that the loop tests but does not write. */
  private void restoreBools(AbstractState end) {
    for (Map.Entry<Variable, AbstractValue> each : end.values().entrySet()) {
      if (each.getValue() instanceof Formula && !written.contains(each.getKey())) {
        template.get(each.getKey()).ifPresent(each::setValue);
      }
    }
  }

  private boolean isPreserved(LinearForm candidate) {
    return edges.stream().allMatch(edge -> edge.facts().proves(edge.next(candidate)));
  }

  private void newTemplate(List<AbstractState> ends) {
    candidates.clear();
    refuted.clear();
    own.clear();
    attempts = 0;
    if (++templates == MOST_TEMPLATES - 1) {
      // A store whose index grows with each guess would need a new template for each cell.
      change(entry, Contents::withoutCells);
    }
    if (templates > MOST_TEMPLATES) {
      mostGeneralTemplate();
    } else {
      AbstractState back = StateJoin.of(ends, unknowns, firstLocal);
      StateJoin join = new StateJoin(unknowns, entry, back, firstLocal, true);
      template = join.state();
      join.phis().forEach(phi -> own.put(phi.unknown(), phi.left()));
      join.inequalities().forEach(this::propose);
    }
    template.values().forEach(this::proposeRanges);
  }

  private void proposeRanges(Variable variable, AbstractValue value) {
    if (value instanceof LinearForm form && variable.type() instanceof Type.Word word) {
      for (boolean signed : List.of(false, true)) {
        Interval range = Interval.ofWord(word.bits(), signed);
        propose(form.plus(range.min().negate()));
        propose(form.negated().plus(range.max()));
      }
    }
  }

  /** Changes the contents of each array that an iteration may write. */
  private void change(AbstractState state, UnaryOperator<Contents> weakening) {
    for (Variable variable : written) {
      if (state.get(variable).orElse(null) instanceof AbstractArray array) {
        state.set(variable, array.with(weakening.apply(array.contents())));
      }
    }
  }

  /** The last resort, which always fits: each number has moved by an unknown of its own. */
  private void mostGeneralTemplate() {
    Verify.verify(
        templates == MOST_TEMPLATES + 1, "a loop changes a variable that it does not write");
    template = entry.fork(entry.facts());
    for (Variable variable : written) {
      entry.get(variable).ifPresent(value -> template.set(variable, moved(variable.type(), value)));
    }
    bothWays().forEach(this::propose);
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

  private boolean isOverLoopUnknowns(LinearForm form) {
    return form.mentions(own::containsKey)
        && !form.mentions(unknown -> unknown.serial() >= firstLocal && !own.containsKey(unknown));
  }

  private void propose(LinearForm form) {
    if (isOverLoopUnknowns(form) && entry.facts().proves(form.substitute(own))) {
      candidates.add(form.reduced());
    }
  }

  /** Proposes a comparison and its opposite, on the values before and after the iteration. */
  private void proposeNear(LinearForm tested) {
    Set<LinearForm> forms = new LinkedHashSet<>(List.of(tested));
    edges.forEach(edge -> forms.addAll(edge.restatements(tested)));
    for (LinearForm form : forms) {
      for (LinearForm near : List.of(form, form.plus(1), form.negated(), form.complement())) {
        if (isOverLoopUnknowns(near) && !candidates.contains(near.reduced()) && isPreserved(near)) {
          propose(near);
        }
      }
    }
  }

  /** Narrowing, done once: retries dropped candidates with the bounds that the body has shown. */
  private boolean narrow() {
    if (isNarrowed || edges.isEmpty()) {
      return false;
    }
    isNarrowed = true;
    Facts known = state().facts();
    int before = candidates.size();
    for (LinearForm direction : refuted) {
      Optional<BigInteger> least = entry.facts().least(direction.substitute(own));
      for (BackEdge edge : edges) {
        least = least.flatMap(end -> edge.facts().least(edge.next(direction)).map(end::min));
      }
      least
          .map(end -> direction.plus(end.negate()))
          .filter(bound -> bound.size() == 1 && !known.proves(bound))
          .ifPresent(candidates::add);
    }
    return candidates.size() > before;
  }

  /**
   * Whether the loop terminates, given the invariant. It looks for a lexicographic ranking: a
   * measure with a lower bound that falls on some back edges and rises on none, and then another
   * for the remaining edges.
   */
  public boolean ends() {
    Facts facts = state().facts();
    Set<LinearForm> measures = new LinkedHashSet<>(bothWays());
    candidates.forEach(candidate -> measures.add(candidate.direction()));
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
