package org.loops.dsl.validator.logic;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.loops.dsl.term.Op;
import org.loops.dsl.term.Term;

/**
 * Picks the premises that have parts in common with a question, or with premises that do. Not
 * trusted: {@link Deduction} checks what it picks.
 */
final class Relevance {
  /** So many parts of a condition, from its root, tie it to others. */
  static final int REACH = 48;

  private final Assumptions assumptions;
  private final ProofBudget budget;
  private final Map<Term, Set<Term>> parts = new HashMap<>();
  private final Map<Term, Focus.Shape> shapes = new HashMap<>();
  private final ListMultimap<Term, Assumptions.Assumption> users = ArrayListMultimap.create();
  private final List<Assumptions.Assumption> indexed = new ArrayList<>();

  Relevance(Logic logic) {
    this.assumptions = logic.assumptions();
    this.budget = logic.budget();
  }

  /** At most so many, for some terms and for the guard's latest so many conjuncts. */
  List<Term> premises(Deduction deduction, Collection<Term> terms, int latest, int most) {
    update();
    List<Term> conjuncts = deduction.conjuncts();
    Set<Term> seen = new LinkedHashSet<>(terms);
    Set<Term> chosen =
        new LinkedHashSet<>(conjuncts.subList(0, Math.min(latest, conjuncts.size())));
    chosen.forEach(each -> seen.addAll(parts(each)));
    Set<Assumptions.Assumption> tried = new HashSet<>();
    Set<Term> fresh = new LinkedHashSet<>(seen);
    while (!fresh.isEmpty() && chosen.size() < most) {
      List<Term> found = new ArrayList<>();
      for (Term conjunct : conjuncts) {
        if (parts(conjunct).stream().anyMatch(fresh::contains)) {
          found.add(conjunct);
        }
      }
      List<Assumptions.Assumption> near = new ArrayList<>();
      fresh.forEach(term -> users.get(term).stream().filter(tried::add).forEach(near::add));
      budget.spend(conjuncts.size() + near.size());
      for (Assumptions.Assumption each : near) {
        if (found.size() < most) {
          Optional.of(deduction.premise(each)).filter(fact -> !fact.is(1)).ifPresent(found::add);
        }
      }
      fresh.clear();
      for (Term fact : found) {
        if (chosen.size() < most && chosen.add(fact)) {
          parts(fact).stream().filter(seen::add).forEach(fresh::add);
        }
      }
    }
    return List.copyOf(chosen);
  }

  /** The premises that say something of these loads and of no other, such as an index's bound. */
  List<Term> onData(Deduction deduction, Set<Term> loads) {
    return loads.stream()
        .flatMap(load -> mentioning(deduction, load).stream())
        .filter(each -> loads.containsAll(shape(each).atoms()))
        .distinct()
        .toList();
  }

  /** The premises that have an atom: those of the guard, and then the assumptions, latest first. */
  List<Term> mentioning(Deduction deduction, Term atom) {
    update();
    Set<Term> found = new LinkedHashSet<>(deduction.conjuncts());
    budget.spend(found.size() + users.get(atom).size());
    for (Assumptions.Assumption each : Lists.reverse(users.get(atom))) {
      if (each.fact().isConstant() || deduction.guard().implies(each.guard())) {
        found.add(deduction.premise(each));
      }
    }
    return found.stream().filter(each -> shape(each).atoms().contains(atom)).toList();
  }

  Focus.Shape shape(Term condition) {
    return shapes.computeIfAbsent(condition, Focus.Shape::of);
  }

  Set<Term> parts(Term condition) {
    return parts.computeIfAbsent(condition, Relevance::partsOf);
  }

  /**
   * What is said of the lanes of a vector lies too deep below the root, so the vector stands in.
   */
  private static Set<Term> partsOf(Term condition) {
    Set<Term> near = Cones.nearest(condition, REACH);
    if (near.size() >= REACH) {
      Cones.nearest(condition, REACH * REACH, Set.of(), part -> part.op() != Op.FUNCTION).stream()
          .filter(part -> part.op() == Op.VARIABLE && part.bits() >= 2 * Long.SIZE)
          .forEach(near::add);
    }
    return near;
  }

  /** Follows the stack of assumptions. */
  private void update() {
    List<Assumptions.Assumption> all = assumptions.all();
    for (int last = indexed.size() - 1;
        last >= 0 && (last >= all.size() || all.get(last).serial() != indexed.get(last).serial());
        last--) {
      for (Term part : subject(indexed.remove(last))) {
        users.get(part).remove(users.get(part).size() - 1);
      }
    }
    for (Assumptions.Assumption each : all.subList(indexed.size(), all.size())) {
      subject(each).forEach(part -> users.put(part, each));
      indexed.add(each);
    }
  }

  /** That a guard is impossible is about the last branch on the way. */
  private Set<Term> subject(Assumptions.Assumption assumption) {
    return parts(
        assumption.fact().isConstant()
            ? Iterables.getFirst(assumption.guard().conjuncts(), Term.TRUE)
            : assumption.fact());
  }
}
