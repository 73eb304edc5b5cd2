package org.loops.dsl.checks.safety.domain;

import com.google.common.base.Verify;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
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

  private final Unknowns unknowns;
  private final AbstractState entry;
  private final Set<Variable> written;
  private final int firstLocal;

  private AbstractState shape;
  private List<Phi> phis = List.of();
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
    Facts facts = entry.facts();
    List<LinearForm> shortFirst = new ArrayList<>(conjectures);
    shortFirst.sort((first, second) -> first.size() - second.size());
    for (LinearForm conjecture : shortFirst) {
      facts = facts.proves(conjecture) ? facts : facts.with(conjecture);
    }
    for (Phi phi : phis) {
      for (LinearForm end : List.of(phi.form(), phi.form().negated())) {
        Optional<BigInteger> least = facts.least(end);
        facts = least.isPresent() ? facts.with(end.plus(least.get().negate())) : facts;
      }
    }
    return shape.fork(facts);
  }

  /**
   * Whether the guess has stood a turn. If not, there is a new one.
   *
   * @param ends the paths that start another turn
   * @param tested the forms that the turn compared with 0
   */
  public boolean survives(List<AbstractState> ends, Collection<LinearForm> tested) {
    edges =
        ends.stream()
            .map(end -> new BackEdge(unknowns, entry, shape, phis, firstLocal, end))
            .toList();
    if (!edges.stream().allMatch(BackEdge::fits)) {
      reshape(ends);
      return false;
    }
    boolean stands = true;
    for (BackEdge edge : edges) {
      stands &= edge.weaken();
    }
    for (LinearForm conjecture : List.copyOf(conjectures)) {
      if (!returns(conjecture)) {
        conjectures.remove(conjecture);
        refuted.add(conjecture.direction());
        stands = false;
      }
    }
    if (!stands && rounds++ < ROUNDS_WITH_NEW_CONJECTURES) {
      tested.forEach(this::conjectureNear);
    }
    return stands && !narrow();
  }

  private boolean returns(LinearForm conjecture) {
    return edges.stream().allMatch(edge -> edge.facts().proves(edge.next(conjecture)));
  }

  private void reshape(List<AbstractState> ends) {
    conjectures.clear();
    refuted.clear();
    rounds = 0;
    if (++shapes == MOST_SHAPES - 1) {
      forgetCells();
    }
    if (shapes > MOST_SHAPES) {
      separate();
    } else {
      StateJoin join =
          new StateJoin(
              unknowns, entry, StateJoin.of(ends, unknowns, firstLocal), firstLocal, true);
      shape = join.state();
      phis = join.phis();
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

  /** A store whose index grows with each guess would take a new shape for each cell. */
  private void forgetCells() {
    for (Variable variable : written) {
      if (entry.get(variable).orElse(null) instanceof AbstractArray array) {
        entry.set(
            variable, new AbstractArray(array.initialised(), array.contents().withoutCells()));
      }
    }
  }

  /** The shape that every turn fits: each number has moved by an unknown of its own. */
  private void separate() {
    Verify.verify(shapes == MOST_SHAPES + 1, "a loop changes a variable that it does not write");
    shape = entry.fork(entry.facts());
    phis = new ArrayList<>();
    for (Variable variable : written) {
      entry.get(variable).ifPresent(value -> shape.set(variable, moved(variable.type(), value)));
    }
    for (Phi phi : phis) {
      conjecture(phi.form());
      conjecture(phi.form().negated());
    }
  }

  private AbstractValue moved(Type type, AbstractValue value) {
    if (value instanceof LinearForm form) {
      LinearForm distance = unknowns.fresh(Unknown.Origin.LOOP, Interval.ALL);
      phis.add(new Phi(distance.unknown(0), LinearForm.ZERO, distance));
      return Modular.natural(form, type).plus(distance);
    }
    return value instanceof AbstractArray array
        ? AbstractArray.arbitrary((Type.Array) type).with(array.initialised())
        : unknowns.truth();
  }

  private boolean isOwn(Unknown unknown) {
    return phis.stream().anyMatch(phi -> phi.unknown().equals(unknown));
  }

  private boolean isStatable(LinearForm form) {
    return form.mentions(this::isOwn)
        && !form.mentions(unknown -> unknown.serial() >= firstLocal && !isOwn(unknown));
  }

  private LinearForm onEntry(LinearForm form) {
    Map<Unknown, LinearForm> values = new HashMap<>();
    phis.forEach(phi -> values.put(phi.unknown(), phi.left()));
    return form.substitute(values);
  }

  private void conjecture(LinearForm form) {
    if (isStatable(form) && entry.facts().proves(onEntry(form))) {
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
      Optional<BigInteger> least = entry.facts().least(onEntry(direction));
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
    Set<LinearForm> measures = new LinkedHashSet<>();
    phis.forEach(phi -> measures.addAll(List.of(phi.form(), phi.form().negated())));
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
