package org.loops.dsl.validator.logic;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Ordering;
import com.google.common.collect.Streams;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.stream.Stream;
import org.loops.dsl.term.Op;
import org.loops.dsl.term.Term;
import org.loops.dsl.term.TwosComplement;
import org.loops.dsl.validator.logic.rules.LinearSum;

/**
 * Finds the few small differences between two large terms of one shape, from the top down. Equal
 * operations on equal operands are equal, and a choice between paths is each of its sides under the
 * guard of that path. So {@code f(c ? x : y)} and {@code c ? f(x) : f(z)} are equal if {@code y}
 * and {@code z} are, where {@code c} fails. Trusted, but any pairing of operands is sound.
 */
final class Congruence {
  /** With more differences than this, the shapes are not alike. */
  private static final int MOST = 8;

  private static final int MOST_STEPS = 2000;

  record Pair(Term source, Term target) {
    private int age() {
      return Math.max(source.id(), target.id());
    }
  }

  private final Logic logic;

  /** A pair waits for all that lead to it, so that it is visited once. */
  private final PriorityQueue<Pair> pending =
      new PriorityQueue<>(Comparator.comparingInt(Pair::age).reversed());

  private final Map<Pair, Guard> guards = new HashMap<>();

  Congruence(Logic logic) {
    this.logic = logic;
  }

  /** Pairs that make the two equal, if each is equal under its guard. */
  Optional<Map<Pair, Guard>> differences(Guard guard, Term source, Term target) {
    Map<Pair, Guard> differences = new LinkedHashMap<>();
    add(guard, source, target);
    for (int step = 0; !pending.isEmpty(); step++) {
      logic.budget().spend(1);
      Pair pair = pending.remove();
      Guard where = guards.remove(pair);
      if (!logic.prover().isEvident(where, Term.FALSE) && !descend(where, pair)) {
        differences.merge(pair, where, Guard::or);
      }
      if (step > MOST_STEPS || differences.size() > MOST) {
        return Optional.empty();
      }
    }
    return Optional.of(differences);
  }

  private void add(Guard where, Term source, Term target) {
    if (!logic.prover().isEvidentlySame(where, source, target)) {
      Pair pair = new Pair(logic.under(where, source), logic.under(where, target));
      if (!guards.containsKey(pair)) {
        pending.add(pair);
      }
      guards.merge(pair, where, Guard::or);
    }
  }

  private boolean descend(Guard where, Pair pair) {
    return split(where, pair) || bySummands(where, pair) || byOperands(where, pair);
  }

  private boolean split(Guard where, Pair pair) {
    Optional<Guard> first =
        Stream.of(pair.target(), pair.source())
            .filter(each -> each.op() == Op.SELECT)
            .sorted(Comparator.comparingInt(Term::id).reversed())
            .flatMap(each -> logic.findGuard(each.operand(0)).stream())
            .findFirst();
    first.ifPresent(
        taken -> {
          add(where.and(taken), pair.source(), pair.target());
          add(where.andNot(taken), pair.source(), pair.target());
        });
    return first.isPresent();
  }

  private boolean bySummands(Guard where, Pair pair) {
    LinearSum one = logic.sum(pair.source());
    LinearSum other = logic.sum(pair.target());
    if (one.equals(LinearSum.of(pair.source())) && other.equals(LinearSum.of(pair.target()))) {
      return false;
    }
    one = decided(where, one);
    LinearSum difference = one.minus(decided(where, other));
    List<Term> open = byAge(difference);
    List<Pair> pairs = new ArrayList<>();
    for (Term mine : Iterables.filter(byAge(difference), one.factors()::containsKey)) {
      BigInteger opposite =
          TwosComplement.unsigned(difference.factors().get(mine).negate(), mine.bits());
      Map<Term, BigInteger> own = one.factors();
      Optional<Term> theirs =
          open.stream()
              .filter(
                  each -> !own.containsKey(each) && difference.factors().get(each).equals(opposite))
              .min(Comparator.comparing(each -> each.op() != mine.op()));
      theirs.ifPresent(each -> pairs.add(new Pair(mine, each)));
      theirs.ifPresent(each -> open.removeAll(List.of(mine, each)));
    }
    boolean cancels = open.isEmpty() && difference.constant().signum() == 0;
    pairs.stream().filter(any -> cancels).forEach(each -> add(where, each.source(), each.target()));
    return cancels;
  }

  private static List<Term> byAge(LinearSum sum) {
    return new ArrayList<>(
        Ordering.from(Comparator.comparingInt(Term::id)).sortedCopy(sum.factors().keySet()));
  }

  /** The sum without the choices that the guard has made. */
  private LinearSum decided(Guard where, LinearSum sum) {
    LinearSum all = new LinearSum(sum.bits(), Map.of(), sum.constant());
    for (Map.Entry<Term, BigInteger> part : sum.factors().entrySet()) {
      Term chosen = logic.under(where, part.getKey());
      LinearSum own = logic.sum(chosen);
      all =
          all.plus(
              chosen.equals(part.getKey()) ? LinearSum.of(chosen) : decided(where, own),
              part.getValue());
    }
    return all;
  }

  private boolean byOperands(Guard where, Pair pair) {
    List<Term> mine = pair.source().operands();
    List<Term> theirs = pair.target().operands();
    if (mine.isEmpty() || !pair.source().hasOperationOf(pair.target())) {
      return false;
    }
    if (pair.source().op().isCommutative()
        && likeness(mine, Lists.reverse(theirs)) > likeness(mine, theirs)) {
      theirs = Lists.reverse(theirs);
    }
    if (likeness(mine, theirs) < 0) {
      return false;
    }
    Streams.forEachPair(mine.stream(), theirs.stream(), (one, other) -> add(where, one, other));
    return true;
  }

  /** Negative if a pair evidently differs. */
  private static int likeness(List<Term> mine, List<Term> theirs) {
    int likeness = 0;
    for (int at = 0; at < mine.size(); at++) {
      Term one = mine.get(at);
      Term other = theirs.get(at);
      if (one.bits() != other.bits()
          || (one.isConstant() && other.isConstant() && !one.equals(other))) {
        return -1;
      }
      likeness += one.equals(other) ? 3 : one.op() == other.op() ? 1 : 0;
    }
    return likeness;
  }
}
