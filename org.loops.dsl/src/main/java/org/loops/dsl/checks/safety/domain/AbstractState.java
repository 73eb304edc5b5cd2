package org.loops.dsl.checks.safety.domain;

import com.google.common.collect.Multimaps;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.loops.dsl.ir.Variable;

/** The variables of one call on one path. A variable that may have no value is left out. */
public final class AbstractState {
  /** So many dead loads keep their facts, since the same cells may be loaded again. */
  private static final int RECENT_READS = 8;

  private final Map<Variable, AbstractValue> values;
  private Facts facts;

  public AbstractState(Facts facts) {
    this(new LinkedHashMap<>(), facts);
  }

  private AbstractState(Map<Variable, AbstractValue> values, Facts facts) {
    this.values = values;
    this.facts = facts;
  }

  /** An independent copy with other facts. */
  public AbstractState fork(Facts others) {
    return new AbstractState(new LinkedHashMap<>(values), others);
  }

  public Facts facts() {
    return facts;
  }

  public void learn(Facts more) {
    facts = more;
  }

  public Optional<AbstractValue> get(Variable variable) {
    return Optional.ofNullable(values.get(variable));
  }

  public void set(Variable variable, AbstractValue value) {
    values.put(variable, value);
  }

  public void erase(Variable variable) {
    values.remove(variable);
  }

  /** Leaves a variable without a value. */
  public void reset(Variable variable) {
    values.compute(variable, (same, old) -> same.isArray() ? AbstractArray.blank(same) : null);
  }

  /** Gives a blank value to each of these arrays that has none yet. */
  void declareArrays(Collection<Variable> variables) {
    for (Variable variable : variables) {
      if (variable.isArray()) {
        values.computeIfAbsent(variable, AbstractArray::blank);
      }
    }
  }

  /**
   * Makes a constant of each bool that holds this formula or its negation. Facts cannot express all
   * formulas: {@code x != y} is no inequality.
   */
  public void settle(Formula truth) {
    Formula falsehood = truth.not();
    Predicate<AbstractValue> isSettled = value -> truth.equals(value) || falsehood.equals(value);
    values.replaceAll(
        (key, value) -> isSettled.test(value) ? Formula.of(truth.equals(value)) : value);
  }

  /** Replaces unknowns, in numbers and extents, by forms that are known to equal them. */
  void substitute(Map<Unknown, LinearForm> change) {
    values.replaceAll(
        (variable, value) -> {
          if (value instanceof AbstractArray array) {
            return array.with(array.initialised().map(end -> end.substitute(change)));
          }
          return value instanceof LinearForm form ? form.substitute(change) : value;
        });
  }

  public void eraseIf(Predicate<Variable> isDead) {
    values.keySet().removeIf(isDead);
  }

  /** Groups the paths by the variables that are a constant bool, 0 or 1 on all of them. */
  public static Collection<List<AbstractState>> groupedByBools(List<AbstractState> paths) {
    Set<AbstractValue> bits =
        Set.of(Formula.Known.TRUE, Formula.Known.FALSE, LinearForm.ZERO, LinearForm.of(1));
    List<Variable> bools =
        new ArrayList<>(paths.isEmpty() ? Set.of() : paths.get(0).values.keySet());
    bools.removeIf(Variable::isArray);
    paths.forEach(path -> bools.removeIf(each -> path.get(each).filter(bits::contains).isEmpty()));
    Function<AbstractState, Object> key = path -> bools.stream().map(path.values::get).toList();
    return Multimaps.asMap(Multimaps.index(paths, key::apply)).values();
  }

  /** Whether a variable has more terms than a sum may have, as a parser's pointer can. */
  public boolean hasLongForm() {
    return values.values().stream()
        .anyMatch(
            value -> value instanceof LinearForm form && form.size() > Modular.MOST_TERMS_OF_COUNT);
  }

  /** The unknowns in the ends of the initialised parts of the arrays. */
  public Set<Unknown> unknownsOfExtents() {
    Set<Unknown> unknownsOfExtents = new HashSet<>();
    for (AbstractValue value : values.values()) {
      if (value instanceof AbstractArray array) {
        array.initialised().forEachUnknown(unknownsOfExtents::add);
      }
    }
    return unknownsOfExtents;
  }

  Map<Variable, AbstractValue> values() {
    return values;
  }

  /**
   * Which unknowns can still matter.
   *
   * @param firstLocal those before this serial number may be held by a caller or an outer loop
   */
  Predicate<Unknown> live(int firstLocal) {
    Set<Unknown> held = new HashSet<>();
    values.values().forEach(value -> value.forEachUnknown(each -> hold(each, held)));
    return unknown -> unknown.serial() < firstLocal || held.contains(unknown);
  }

  private static void hold(Unknown unknown, Set<Unknown> held) {
    if (held.add(unknown) && !unknown.definition().isEmpty()) {
      unknown.definition().get(0).forEachUnknown(each -> hold(each, held));
    }
  }

  /** Drops what is known of unknowns that no longer matter. */
  public void dropDeadFacts(int firstLocal) {
    List<Unknown> dead = new ArrayList<>(facts.unknowns());
    dead.removeIf(unknown -> unknown.serial() < firstLocal);
    if (dead.isEmpty()) {
      return;
    }
    dead.removeIf(live(firstLocal));
    // Newest first, so that a definition goes before what it mentions.
    dead.sort((first, second) -> second.serial() - first.serial());
    Stream<Unknown> loads = dead.stream().filter(each -> each.source() instanceof Unknowns.Load);
    dead.removeAll(loads.limit(RECENT_READS).toList());
    dead.forEach(unknown -> facts = Projection.forgetting(unknown, facts));
  }

  @Override
  public String toString() {
    return values + " where " + facts;
  }
}
