package org.loops.dsl.validator.logic;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.term.Op;
import org.loops.dsl.term.Outcome;
import org.loops.dsl.term.Simplification;
import org.loops.dsl.term.Term;
import org.loops.dsl.term.TermPool;
import org.loops.dsl.term.WordRange;
import org.loops.dsl.validator.logic.rules.LinearSum;
import org.loops.dsl.validator.logic.rules.Masks;
import org.loops.dsl.validator.logic.rules.Normalisation;
import org.loops.dsl.validator.logic.rules.Sequences;
import org.loops.dsl.validator.logic.rules.Sums;

/** The terms, guards, arrays and assumptions of one proof. Trusted. */
public final class Logic {
  private final Sums sums = new Sums();
  private final TermPool pool;
  private final Meanings meanings;
  private final ProofBudget budget;
  private final GuardPool guards;
  private final ByteArrays arrays;
  private final Assumptions assumptions = new Assumptions();
  private final Map<Term, Term> names = new HashMap<>();

  private final Set<Term> kept = new HashSet<>();
  private final Prover prover;

  private final boolean comparesLanes;
  private final int pointerBits;

  public Logic(Meanings meanings, ProofBudget budget, int pointerBits) {
    this(meanings, budget, pointerBits, false);
  }

  /** For vector code against plain code, where only single lanes have parts that look alike. */
  public static Logic ofLanes(Meanings meanings, ProofBudget budget, int pointerBits) {
    return new Logic(meanings, budget, pointerBits, true);
  }

  private Logic(Meanings meanings, ProofBudget budget, int pointerBits, boolean comparesLanes) {
    this.pointerBits = pointerBits;
    List<TermPool.Rule> rules = rules(sums, pointerBits);
    if (comparesLanes) {
      rules.add(0, new ByteShifts(this));
    }
    this.pool = new TermPool(rules);
    this.arrays = new ByteArrays(this);
    this.comparesLanes = comparesLanes;
    this.meanings = meanings;
    this.budget = budget;
    this.guards = new GuardPool(budget);
    this.prover = new Prover(this);
  }

  /** All rules of the validator's pools, in the order in which they are tried. */
  public static List<TermPool.Rule> rules(Sums sums, int pointerBits) {
    List<TermPool.Rule> rules = new ArrayList<>(List.of(Simplification.values()));
    // These would be in the way of the rules for vectors, which no such processor has.
    rules.addAll(pointerBits < Long.SIZE ? List.of(Sequences.values()) : List.of());
    rules.addAll(List.of(Normalisation.values()));
    rules.addAll(List.of(Masks.values()));
    rules.add(sums);
    return rules;
  }

  public Term variable(String name, int bits) {
    return pool.variable(name, bits);
  }

  public Term variable(String name, int bits, WordRange range) {
    return pool.variable(name, bits, range);
  }

  /** A variable that stands for the term, so that no question looks into that. */
  public Term name(Term term) {
    return names.computeIfAbsent(term, key -> variable("named", term.bits()));
  }

  public boolean comparesLanes() {
    return comparesLanes;
  }

  /** The width of an address, and of an offset in an array. */
  public int pointerBits() {
    return pointerBits;
  }

  public Meanings meanings() {
    return meanings;
  }

  public ProofBudget budget() {
    return budget;
  }

  public ByteArrays arrays() {
    return arrays;
  }

  public Assumptions assumptions() {
    return assumptions;
  }

  public Prover prover() {
    return prover;
  }

  public Guard guard(Term condition) {
    return guards.of(condition);
  }

  public Optional<Guard> findGuard(Term condition) {
    return guards.find(condition);
  }

  public LinearSum sum(Term term) {
    return sums.of(term);
  }

  /** The first word less the second, read as signed, if that is a constant. */
  public OptionalLong distance(Term first, Term second) {
    return distance(sum(first), sum(second));
  }

  static OptionalLong distance(LinearSum first, LinearSum second) {
    if (first.bits() > Long.SIZE || !first.factors().equals(second.factors())) {
      return OptionalLong.empty();
    }
    int unused = Long.SIZE - first.bits();
    long difference = first.constant().longValue() - second.constant().longValue();
    return OptionalLong.of(difference << unused >> unused);
  }

  /** The term without the choices at its root that the guard has made already. */
  public Term under(Guard guard, Term term) {
    Term rest = term;
    while (rest.op() == Op.SELECT && decided(guard, rest.operand(0)).isConstant()) {
      rest = rest.operand(decided(guard, rest.operand(0)).is(1) ? 1 : 2);
    }
    return rest.bits() == 1 ? decided(guard, rest) : rest;
  }

  /**
   * Notes the condition of a branch that all lanes share. Vector code reads its values at other
   * times than the plain loop, so both get the same terms only if neither looks at the guard.
   */
  public void keepChoices(Term condition) {
    kept.add(condition.op() == Op.NOT ? condition.operand(0) : condition);
  }

  public boolean hasKeptChoices() {
    return !kept.isEmpty();
  }

  /** The same as {@link #under}, for a path that reads a location. */
  public Term held(Guard guard, Term term) {
    return term.op() == Op.SELECT && kept.contains(term.operand(0)) ? term : under(guard, term);
  }

  private Term decided(Guard guard, Term condition) {
    Optional<Guard> holds = guard == Guard.ALWAYS ? Optional.empty() : guards.find(condition);
    if (holds.isPresent() && guard.implies(holds.get())) {
      return Term.TRUE;
    }
    return holds.isPresent() && guard.and(holds.get()).isNever() ? Term.FALSE : condition;
  }

  /** The meaning of a row. Its inputs must have the widths of its ports. */
  public Outcome run(Instruction row, List<Term> inputs) {
    budget.spend(1);
    boolean hasLanes =
        row.outputs().size() == 1
            && (row.outputs().get(0).bits() > Long.SIZE
                || inputs.stream().anyMatch(input -> input.bits() > Long.SIZE));
    if (!hasLanes) {
      return row.meaning().of(inputs);
    }
    Function<List<Term>, List<Term>> meaning = operands -> onlyResult(row, operands);
    boolean exchanges =
        row.is(Instruction.Trait.COMMUTATIVE)
            && inputs.get(0).id() < inputs.get(1).id()
            && meanings.isSymmetric(row, inputs, meaning);
    List<Term> result = meanings.apply(row, exchanges ? Lists.reverse(inputs) : inputs, meaning);
    return new Outcome(List.of(new Outcome.Result(result.get(0), result.get(1))), List.of());
  }

  private static List<Term> onlyResult(Instruction row, List<Term> operands) {
    Outcome outcome = row.meaning().of(operands);
    if (!outcome.traps().isEmpty()) {
      throw new IllegalStateException(row + " has lanes, and may trap");
    }
    return List.of(outcome.results().get(0).value(), outcome.results().get(0).defined());
  }
}
