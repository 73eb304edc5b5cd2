package org.loops.dsl.validator.logic;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import org.loops.dsl.term.Term;

/**
 * What a proof may take as given: that the source is safe, and the invariants of the loops so far.
 * They form a stack, so that those of a failed attempt at a loop can be taken back. Trusted.
 */
public final class Assumptions {
  /** The fact holds wherever the guard does. */
  public record Assumption(int serial, Guard guard, Term fact) {
    /** What it says to a proof under that guard. */
    Term under(Guard where) {
      return where.and(guard).against(where.andNot(guard)).term().not().or(fact);
    }
  }

  private final List<Assumption> all = new ArrayList<>();
  private final ListMultimap<Term, Guard> guards = ArrayListMultimap.create();

  /** Each loop leaves some, so they are kept by their latest condition. */
  private final ListMultimap<Integer, Guard> impossible = ArrayListMultimap.create();

  private Consumer<Boolean> listener = isTakenBack -> {};
  private int serial;

  /** The listener is told of each change, and whether it takes something back. */
  void onChange(Consumer<Boolean> listener) {
    this.listener = listener;
  }

  public void add(Guard guard, Term fact) {
    if (!fact.is(1) && !has(guard, fact)) {
      all.add(new Assumption(serial++, guard, fact));
      listener.accept(false);
      alike(guard, fact).add(guard);
    }
  }

  /** Whether this very fact is assumed wherever the guard holds. */
  boolean has(Guard guard, Term fact) {
    Guard open = guard;
    Iterable<Guard> known =
        fact.is(0)
            ? Iterables.concat(Iterables.transform(guard.levels(), impossible::get))
            : guards.get(fact);
    for (Guard covered : known) {
      open = open.andNot(covered);
    }
    return open.isNever();
  }

  private List<Guard> alike(Guard guard, Term fact) {
    return fact.is(0) ? impossible.get(guard.level) : guards.get(fact);
  }

  public List<Assumption> all() {
    return Collections.unmodifiableList(all);
  }

  boolean isInForce(Assumption assumption) {
    int at = Collections.binarySearch(all, assumption, Comparator.comparingInt(Assumption::serial));
    return at >= 0 && all.get(at).equals(assumption);
  }

  public int size() {
    return all.size();
  }

  /** Takes back all but the first so many. */
  public void truncate(int size) {
    while (all.size() > size) {
      Assumption last = all.remove(all.size() - 1);
      List<Guard> same = alike(last.guard(), last.fact());
      same.remove(same.size() - 1);
      listener.accept(true);
    }
  }
}
