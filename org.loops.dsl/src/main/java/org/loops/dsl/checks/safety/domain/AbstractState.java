package org.loops.dsl.checks.safety.domain;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.loops.dsl.ir.Variable;

/** The variables of one call on one path. A variable that may have no value is left out. */
public final class AbstractState {
  /** Of the unknowns that no variable holds, but that reading an array again would give. */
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

  /** A copy that goes its own way. */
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

  /** Spells out those arrays among the variables in which nothing was written yet. */
  void declareArrays(Collection<Variable> variables) {
    for (Variable variable : variables) {
      if (variable.isArray()) {
        values.computeIfAbsent(variable, AbstractArray::blank);
      }
    }
  }

  /** The facts may not show that a formula is true, as when it says that two words differ. */
  public void settle(Formula truth) {
    Formula falsehood = truth.not();
    values.replaceAll(
        (variable, value) ->
            truth.equals(value) || falsehood.equals(value)
                ? Formula.of(truth.equals(value))
                : value);
  }

  /** Puts forms that the facts show to be equal for some unknowns, in numbers and extents. */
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

  /** A flag is a variable that is a known bool, 0 or 1 on each of the paths. */
  public static Collection<List<AbstractState>> groupedByFlags(List<AbstractState> paths) {
    Set<AbstractValue> bits =
        Set.of(Formula.Known.TRUE, Formula.Known.FALSE, LinearForm.ZERO, LinearForm.of(1));
    List<Variable> flags =
        paths.stream()
            .limit(1)
            .flatMap(path -> path.values.keySet().stream())
            .filter(
                each ->
                    !each.isArray()
                        && paths.stream()
                            .allMatch(path -> path.get(each).filter(bits::contains).isPresent()))
            .toList();
    return paths.stream()
        .collect(
            Collectors.groupingBy(
                path -> flags.stream().map(path.values::get).toList(),
                LinkedHashMap::new,
                Collectors.toList()))
        .values();
  }

  /** Whether a form is longer than arithmetic lets it get, as a parser's pointer may be. */
  public boolean hasLongForm() {
    return values.values().stream()
        .anyMatch(
            value -> value instanceof LinearForm form && form.size() > Modular.MOST_TERMS_OF_COUNT);
  }

  /** The unknowns on which it depends how far the arrays have values. */
  public Set<Unknown> frontier() {
    Set<Unknown> frontier = new HashSet<>();
    for (AbstractValue value : values.values()) {
      if (value instanceof AbstractArray array) {
        array.initialised().forEachUnknown(frontier::add);
      }
    }
    return frontier;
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
  public void tidy(int firstLocal) {
    List<Unknown> dead = new ArrayList<>(facts.unknowns());
    dead.removeIf(unknown -> unknown.serial() < firstLocal);
    if (dead.isEmpty()) {
      return;
    }
    dead.removeIf(live(firstLocal));
    // Newest first, so that a definition goes before what it mentions.
    dead.sort((first, second) -> second.serial() - first.serial());
    dead.removeAll(
        dead.stream()
            .filter(each -> each.source() instanceof Unknowns.Load)
            .limit(RECENT_READS)
            .toList());
    dead.forEach(unknown -> facts = Projection.forgetting(unknown, facts));
  }

  @Override
  public String toString() {
    return values + " where " + facts;
  }
}
