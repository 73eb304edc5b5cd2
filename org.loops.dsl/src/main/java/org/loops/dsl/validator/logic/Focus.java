package org.loops.dsl.validator.logic;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.loops.dsl.term.Op;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.logic.solver.Suitability;

/**
 * A small question about counters, which grows one step at a time. Its atoms are the terms below
 * its sums and comparisons. It starts with the premises that have no other atoms. Each step takes
 * the latest atom, looks into it if it is a choice or a mask, and adds the premises about it. So it
 * goes back through a program only as far as it must. Not trusted: any choice of premises is sound.
 */
final class Focus {
  /** The parts of a condition that arithmetic can look into, and the atoms below them. */
  record Shape(Set<Term> inner, Set<Term> atoms) {
    private static final int MOST_PARTS = 64;

    static Shape of(Term root) {
      Set<Term> inner = Cones.nearest(root, MOST_PARTS, Set.of(), Shape::isOpen);
      Set<Term> atoms = new HashSet<>(List.of(root));
      inner.forEach(part -> atoms.addAll(part.operands()));
      atoms.removeIf(part -> part.isConstant() || inner.contains(part));
      return new Shape(inner, atoms);
    }

    private static boolean isOpen(Term term) {
      return switch (term.op()) {
        case VARIABLE, SHIFT_RIGHT, SIGNED_SHIFT_RIGHT -> false;
        case SELECT -> term.bits() == 1;
        // The places of nearby addresses in their pages have to do with each other.
        case AND ->
            term.bits() == 1
                || (Suitability.isLinear(term) && term.range().max().bitLength() > Byte.SIZE);
        case EXTRACT -> Suitability.isLinear(term) && term.bits() % Byte.SIZE == 0;
        default -> Suitability.isLinear(term);
      };
    }
  }

  /** A step adds no more premises than this, the latest first. */
  private static final int MOST_PER_STEP = 10;

  /** So many conditions of the guard are taken if they are on counters, even unrelated ones. */
  private static final int LATEST = 2;

  private final Relevance relevance;
  private final Deduction deduction;
  private final Set<Term> conditions = new LinkedHashSet<>();
  private final Set<Term> inner = new HashSet<>();
  private final Set<Term> atoms = new HashSet<>();
  private final TreeSet<Term> unexplored = new TreeSet<>(Comparator.comparingInt(Term::id));

  /** Whether it has gone all the way back, and now takes premises on later atoms too. */
  private boolean looksAhead;

  Focus(Relevance relevance, Deduction deduction, Term claim) {
    this.relevance = relevance;
    this.deduction = deduction;
    add(claim.isConstant() ? Iterables.getFirst(deduction.conjuncts(), claim.not()) : claim.not());
    addClosed();
  }

  List<Term> conditions() {
    return List.copyOf(conditions);
  }

  Set<Term> inner() {
    return inner;
  }

  /** Whether there was anything to add. */
  boolean grow() {
    int size = conditions.size() + inner.size();
    deduction.conjuncts().stream()
        .limit(LATEST)
        .filter(
            each ->
                relevance.shape(each).atoms().stream().allMatch(atom -> atom.op() == Op.VARIABLE))
        .forEach(this::add);
    addClosed();
    while (conditions.size() + inner.size() == size) {
      if (unexplored.isEmpty()) {
        if (looksAhead || atoms.isEmpty()) {
          break;
        }
        looksAhead = true;
        unexplored.addAll(atoms);
      }
      Term atom = unexplored.last();
      List<Term> about = about(atom);
      about.stream().limit(2L * MOST_PER_STEP).forEach(this::add);
      if (about.size() > 2 * MOST_PER_STEP) {
        break;
      }
      unexplored.remove(atom);
      if (Suitability.isLinear(atom) && inner.add(atom)) {
        atom.operands().forEach(this::lookInto);
      }
      addClosed();
    }
    return conditions.size() + inner.size() > size;
  }

  private void addClosed() {
    List<Term> closed = new ArrayList<>();
    for (Term atom : unexplored.descendingSet()) {
      about(atom).stream()
          .filter(each -> atoms.containsAll(relevance.shape(each).atoms()))
          .forEach(closed::add);
    }
    closed.stream().distinct().limit(MOST_PER_STEP).forEach(this::add);
  }

  /** The new premises whose latest atom this is, or which have only known ones after it. */
  private List<Term> about(Term atom) {
    return relevance.mentioning(deduction, atom).stream()
        .filter(each -> !conditions.contains(each))
        .filter(
            each ->
                relevance.shape(each).atoms().stream()
                    .allMatch(
                        other -> looksAhead || age(other) <= atom.id() || atoms.contains(other)))
        .toList();
  }

  /** A choice is as old as what it chooses between. */
  private int age(Term atom) {
    return atom.op() == Op.SELECT
        ? atom.operands().stream()
            .flatMap(each -> relevance.shape(each).atoms().stream())
            .mapToInt(Term::id)
            .max()
            .orElse(0)
        : atom.id();
  }

  private void add(Term condition) {
    conditions.add(condition);
    lookInto(condition);
  }

  private void lookInto(Term term) {
    Shape shape = relevance.shape(term);
    inner.addAll(shape.inner());
    shape.atoms().stream().filter(atoms::add).forEach(unexplored::add);
  }
}
