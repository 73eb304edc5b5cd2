package org.loops.dsl.validator.execution;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.loops.dsl.term.Op;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.logic.Guard;
import org.loops.dsl.validator.logic.Logic;

/**
 * Gives one term to each way of choosing among a few values, as {@code Sums} does for sums. Where
 * three paths meet, one side may join them at once and the other two at a time: whichever of {@code
 * a ? x : b ? y : x} and {@code !a && b ? y : x} is built first then stands for both. Trusted.
 */
public final class Choices {
  /** A choice among more values than this stays as it is, so that each takes constant time. */
  private static final int MOST = 48;

  private final Logic logic;

  /** By the guard under which each value is chosen. */
  private final Map<Map<Term, Guard>, Term> terms = new HashMap<>();

  /** The guard of the paths that met in each choice. */
  private final Map<Term, Guard> made = new HashMap<>();

  /** The target's choices that have yet to be cut to a width, by their guard and that width. */
  private final ListMultimap<List<Object>, Map<Term, Guard>> wider = ArrayListMultimap.create();

  public Choices(Logic logic) {
    this.logic = logic;
  }

  /**
   * A term that equals the choice wherever the guard holds. An earlier choice that holds on only
   * some of its own paths was made before these parted, and is one value.
   */
  Term usual(Guard where, Term choice, boolean bySource) {
    if (choice.op() == Op.SELECT) {
      made.merge(choice, where, Guard::and);
    }
    Map<Term, Guard> cases = new HashMap<>(Map.of(choice, where));
    Deque<Term> pending = new ArrayDeque<>(List.of(choice));
    for (int room = MOST; !pending.isEmpty(); ) {
      Term term = pending.remove();
      if (cases.containsKey(term)
          && made.containsKey(term)
          && made.get(term).implies(cases.get(term))) {
        if (room-- == 0) {
          return choice;
        }
        Guard chosen = cases.remove(term);
        Guard condition = logic.guard(term.operand(0));
        add(term.operand(1), chosen.and(condition), cases, pending);
        add(term.operand(2), chosen.andNot(condition), cases, pending);
      }
    }
    if (bySource && !terms.containsKey(cases)) {
      narrow(where, choice.bits());
    } else if (!bySource && choice.bits() % Byte.SIZE == 0) {
      for (int bits = Byte.SIZE; bits < choice.bits(); bits *= 2) {
        wider.put(List.of(where, bits), cases);
      }
    }
    Term usual = terms.computeIfAbsent(cases, key -> choice);
    if (usual.op() == Op.SELECT && !cases.containsKey(usual)) {
      made.merge(usual, where, Guard::and);
    }
    return usual;
  }

  /** A narrow variable of the source is the low part of a register, and so is a choice of it. */
  private void narrow(Guard where, int bits) {
    for (Map<Term, Guard> wide : wider.removeAll(List.of(where, bits))) {
      Map<Term, Guard> cases = new HashMap<>();
      wide.forEach((term, guard) -> cases.merge(term.extract(0, bits), guard, Guard::or));
      terms.putIfAbsent(cases, terms.get(wide).extract(0, bits));
    }
  }

  private static void add(Term term, Guard where, Map<Term, Guard> cases, Deque<Term> pending) {
    if (!where.isNever()) {
      cases.merge(term, where, Guard::or);
      pending.add(term);
    }
  }
}
