package org.loops.dsl.validator.logic;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.graph.Traverser;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.loops.dsl.term.Term;

/**
 * The condition under which a path is taken, as a binary decision diagram over the conditions of
 * branches. It is canonical, so where two paths meet, {@code (g && c) || (g && !c)} is {@code g}
 * again. A guard knows nothing of what its conditions mean: that is for the {@link Prover}.
 * Trusted.
 */
public final class Guard {
  public static final Guard NEVER = new Guard(null, 0, 0, null, null, Term.FALSE);
  public static final Guard ALWAYS = new Guard(null, 1, 0, null, null, Term.TRUE);

  final GuardPool owner;
  final int id;

  /** The number of the condition that it tests first. Later conditions are nearer the root. */
  final int level;

  final Guard high;
  final Guard low;
  Term term;
  private Guard tail;

  Guard(GuardPool owner, int id, int level, Guard high, Guard low, Term term) {
    this.owner = owner;
    this.id = id;
    this.level = level;
    this.high = high;
    this.low = low;
    this.term = term;
  }

  public boolean isNever() {
    return this == NEVER;
  }

  /** Guards that were made later have higher numbers. */
  public int id() {
    return id;
  }

  public Guard and(Guard other) {
    return choose(other, NEVER);
  }

  public Guard or(Guard other) {
    return choose(ALWAYS, other);
  }

  public Guard not() {
    return choose(NEVER, ALWAYS);
  }

  public Guard andNot(Guard other) {
    return other.choose(NEVER, this);
  }

  public boolean implies(Guard other) {
    return andNot(other).isNever();
  }

  /** A simple guard that holds wherever this one does, and nowhere that the other one does. */
  public Guard against(Guard other) {
    return isNever() || other.isNever()
        ? (isNever() ? NEVER : ALWAYS)
        : owner.separate(this, other);
  }

  /** The same condition, as a term of one bit. */
  public Term term() {
    if (term == null) {
      term = owner.term(this);
    }
    return term;
  }

  /** Conditions that it implies and that together make it up, the latest first. */
  List<Term> conjuncts() {
    List<Term> all = new ArrayList<>();
    for (Guard rest = this; rest.level > 0; rest = rest.tail()) {
      all.add(rest.against(rest.tail().andNot(rest)).term());
    }
    return isNever() ? List.of(Term.FALSE) : all;
  }

  /** Those of the conditions that it depends on, and 0. */
  Set<Integer> levels() {
    Traverser<Guard> nodes =
        Traverser.forGraph(node -> node.level == 0 ? List.of() : List.of(node.high, node.low));
    return ImmutableSet.copyOf(Iterables.transform(nodes.breadthFirst(this), node -> node.level));
  }

  /** The first node below it that each way to {@link #ALWAYS} passes. */
  private Guard tail() {
    if (tail == null) {
      TreeSet<Guard> ways =
          new TreeSet<>(
              Comparator.<Guard>comparingInt(each -> each.level).thenComparing(Guard::id));
      ways.add(this);
      do {
        Guard top = ways.pollLast();
        Stream.of(top.high, top.low).filter(each -> !each.isNever()).forEach(ways::add);
      } while (ways.size() > 1);
      tail = ways.first();
    }
    return tail;
  }

  Guard choose(Guard then, Guard otherwise) {
    if (level == 0 || then == otherwise) {
      return isNever() ? otherwise : then;
    }
    if (then == this || otherwise == this) {
      return choose(then == this ? ALWAYS : then, otherwise == this ? NEVER : otherwise);
    }
    return then == ALWAYS && otherwise.isNever() ? this : owner.choose(this, then, otherwise);
  }

  /** What is left of it once the condition of that level is known. */
  Guard given(int top, boolean holds) {
    return level != top ? this : holds ? high : low;
  }

  @Override
  public String toString() {
    return term().toString();
  }
}
