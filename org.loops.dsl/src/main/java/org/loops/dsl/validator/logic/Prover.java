package org.loops.dsl.validator.logic;

import com.google.common.collect.Sets;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.loops.dsl.term.Op;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.logic.Prover.Effort;
import org.loops.dsl.validator.logic.rules.LinearSum;
import org.loops.dsl.validator.logic.solver.Answer;
import org.loops.dsl.validator.logic.solver.Solver;

/**
 * Decides claims, under a guard and the assumptions. It says yes only with a proof. A {@link
 * Deduction} proves conditions, a {@link WordComparison} words, and an {@link ArrayComparison}
 * arrays. Trusted.
 */
public final class Prover {
  /** How hard to try. */
  public enum Effort {
    /** For a question whose answer is often no, and whose no costs little. */
    GUESS(new Solver.Limits(30_000, 300), 2),
    /** For an obligation. */
    FULL(new Solver.Limits(600_000, 20_000), 20_000);

    @SuppressWarnings("ImmutableEnumChecker") // It is a record of numbers.
    final Solver.Limits limits;

    /** For one opening, the writes that a load may or may not see. */
    final int doubts;

    Effort(Solver.Limits limits, int doubts) {
      this.limits = limits;
      this.doubts = doubts;
    }
  }

  /** What has been learnt under one guard. */
  private record Context(Deduction deduction, WordComparison words) {}

  private record Claim(Guard guard, Term claim, Effort effort) {}

  /** So many guards keep what was learnt under them. */
  private static final int KEPT = 16;

  /** The latest condition is compared with so many before it. */
  private static final int SWEPT_CONJUNCTS = 200;

  private final Logic logic;
  private final Solver solver;
  private final Relevance relevance;
  private final Sampling sampling;
  private final Map<Guard, Context> contexts = new LinkedHashMap<>(KEPT, 1, true);
  private final Map<Claim, Boolean> verdicts = new HashMap<>();
  private final Map<Claim, Boolean> ofCounters = new HashMap<>();
  private final Map<Term, Term> spelledOut = new HashMap<>();

  Prover(Logic logic) {
    this.logic = logic;
    this.solver = new Solver(logic.budget()::spend);
    this.relevance = new Relevance(logic);
    this.sampling = new Sampling(logic, relevance);
    logic.assumptions().onChange(this::forget);
  }

  /** A new assumption may turn a no into a yes, and one that is taken back a yes into a no. */
  private void forget(boolean isTakenBack) {
    if (!verdicts.isEmpty() || !ofCounters.isEmpty()) {
      verdicts.clear();
      ofCounters.clear();
    }
    if (isTakenBack) {
      contexts.clear();
    }
  }

  public boolean proves(Guard guard, Term claim, Effort effort) {
    if (isEvident(guard, claim)) {
      return true;
    }
    Claim key = new Claim(guard, claim, effort);
    Boolean verdict = verdicts.get(key);
    if (verdict == null) {
      verdict =
          switch (claim.op()) {
            case AND -> claim.operands().stream().allMatch(each -> proves(guard, each, effort));
            case EQUAL ->
                provesHere(guard, claim.operand(0), claim.operand(1), 0, effort)
                    || (effort == Effort.FULL && refutes(guard, effort));
            default -> deduces(guard, claim, effort);
          };
      verdicts.put(key, verdict);
    }
    return verdict;
  }

  /** A quick way for a claim that needs only sums and comparisons, of values that are at hand. */
  public boolean provesOfCounters(Guard guard, Term claim) {
    if (isEvident(guard, claim)) {
      return true;
    }
    return ofCounters.computeIfAbsent(
        new Claim(guard, claim, Effort.FULL),
        key -> context(guard).deduction().provesInFocus(claim, Deduction.FULL_STEPS));
  }

  private boolean deduces(Guard guard, Term claim, Effort effort) {
    Deduction deduction = context(guard).deduction();
    return (effort == Effort.FULL && provesOfCounters(guard, claim))
        || deduction.proves(claim, Set.of(), Effort.GUESS)
        || (effort == Effort.FULL
            && (provesAfterSweep(guard, claim) || deduction.proves(claim, Set.of(), effort)));
  }

  /** The two sides may have branched on large conditions that are equal, but not one term. */
  private boolean provesAfterSweep(Guard guard, Term claim) {
    List<Term> conditions = new ArrayList<>(context(guard).deduction().conjuncts());
    if (!claim.isConstant()) {
      conditions.add(0, claim.not());
    }
    if (conditions.size() < 2) {
      return false;
    }
    Term last = conditions.get(0);
    Term rest = conditions.stream().skip(1).limit(SWEPT_CONJUNCTS).reduce(Term.TRUE, Term::and);
    Opening opening = context(guard).deduction().opening(Cones.unshared(last, rest), Effort.GUESS);
    Term one = opening.open(last);
    Term other = opening.open(rest);
    WordComparison words = context(Guard.ALWAYS).words();
    words.sweepLocally(one, other);
    Term both = words.updated(one).and(words.updated(other));
    Set<Term> connectives = Cones.nearest(both, Integer.MAX_VALUE, Set.of(), Cones::isConnective);
    return !both.equals(one.and(other))
        && context(guard).deduction().proves(both.not(), connectives, Effort.GUESS);
  }

  /** Whether the claim follows from the shape of the guard, or is assumed as it stands. */
  public boolean isEvident(Guard guard, Term claim) {
    return logic.assumptions().has(guard, claim)
        || logic.findGuard(claim).filter(guard::implies).isPresent();
  }

  /** The part of {@link #provesSame} that takes no search. */
  public boolean isEvidentlySame(Guard guard, Term source, Term target) {
    Term left = logic.under(guard, source);
    Term right = logic.under(guard, target);
    return left.equals(right)
        || guard.isNever()
        || (ByteArrays.isArray(left)
            && (left.equals(logic.arrays().undefined())
                || left.equals(logic.arrays().erase(right))));
  }

  /** Whether the claim holds for all values of its variables and functions. */
  public boolean isValid(Term claim) {
    List<Term> opposite = List.of(claim.not());
    return solver.solve(opposite, Sets.newHashSet(Term.parts(opposite)), Effort.FULL.limits)
        instanceof Answer.Impossible;
  }

  /** The same word, with the vector operations on the way from its loads spelled out. */
  public Term inLanes(Term word) {
    Set<Term> inner =
        Cones.nearest(
            word, Integer.MAX_VALUE, Set.of(), part -> !ByteArrays.is(ByteArrays.LOAD, part));
    return context(Guard.ALWAYS).deduction().opening(inner, Effort.GUESS).open(word);
  }

  /** Whether no byte is among so many from one offset, and among so many from the other. */
  public boolean provesApart(Guard guard, Term offset, int bytes, Term other, int otherBytes) {
    LinearSum distance = logic.sum(offset).minus(logic.sum(other));
    BigInteger period = distance.period();
    BigInteger rest = distance.constant().mod(period);
    if (rest.compareTo(BigInteger.valueOf(otherBytes)) >= 0
        && period.subtract(rest).compareTo(BigInteger.valueOf(bytes)) >= 0) {
      return true;
    }
    return proves(guard, ByteArrays.areApart(offset, bytes, other, otherBytes), Effort.FULL);
  }

  /** Whether no execution gets where the guard holds. */
  public boolean refutes(Guard guard, Effort effort) {
    return proves(guard, Term.FALSE, effort);
  }

  /** The same, by the latest conditions and the sums and comparisons near them. */
  public boolean refutesQuickly(Guard guard) {
    return isEvident(guard, Term.FALSE)
        || context(guard).deduction().provesInFocus(Term.FALSE, Deduction.FEW_STEPS);
  }

  /**
   * Whether a source's word or array has the value of a target's, but for its undefined bytes. Of
   * an array only the first so many bytes count, or all if that number is 0.
   */
  public boolean provesSame(Guard guard, Term source, Term target, int bytes, Effort effort) {
    return (!logic.hasKeptChoices() && provesByParts(guard, source, target))
        || provesHere(guard, source, target, bytes, effort)
        || (effort == Effort.FULL && provesOfCounters(guard, Term.FALSE));
  }

  private boolean provesByParts(Guard guard, Term source, Term target) {
    Congruence.Pair whole =
        new Congruence.Pair(logic.under(guard, source), logic.under(guard, target));
    return new Congruence(logic)
        .differences(guard, source, target)
        .filter(parts -> !parts.containsKey(whole))
        .filter(
            parts ->
                parts.entrySet().stream()
                    .allMatch(each -> provesPart(each.getValue(), each.getKey())))
        .isPresent();
  }

  private boolean provesPart(Guard guard, Congruence.Pair part) {
    return provesHere(guard, part.source(), part.target(), 0, Effort.GUESS)
        || refutes(guard, Effort.GUESS)
        || (logic.comparesLanes() && provesOfCounters(guard, Term.FALSE));
  }

  /** The same, but it may not notice that the guard is impossible. */
  public boolean provesHere(Guard guard, Term source, Term target, int bytes, Effort effort) {
    Term left = logic.under(guard, source);
    Term right = logic.under(guard, target);
    if (isEvidentlySame(guard, left, right)) {
      return true;
    }
    Context context = context(guard);
    if (ByteArrays.isArray(left)) {
      WordComparison words = context.words();
      if (effort == Effort.FULL) {
        words.sweep(left, right);
      }
      return new ArrayComparison(logic, guard, context.deduction(), effort)
          .proves(words.latest(left), words.latest(right), bytes);
    }
    return context.words().proves(left, right, effort);
  }

  /** Proves it for each pair of arrays that the choices at the roots of the two may end in. */
  boolean provesByCases(Guard guard, Term source, Term target, int bytes, Effort effort) {
    for (Map.Entry<Term, Guard> left : outcomes(guard, source).entrySet()) {
      for (Map.Entry<Term, Guard> right : outcomes(left.getValue(), target).entrySet()) {
        Guard both = right.getValue();
        if (!isEvidentlySame(both, left.getKey(), right.getKey())
            && !refutes(both, Effort.GUESS)
            && !provesHere(both, left.getKey(), right.getKey(), bytes, effort)
            && !refutes(both, effort)) {
          return false;
        }
      }
    }
    return true;
  }

  /** What a tree of choices may end in, each with the part of the guard in which it does. */
  private Map<Term, Guard> outcomes(Guard guard, Term array) {
    Map<Term, Guard> outcomes = new LinkedHashMap<>();
    TreeMap<Term, Guard> pending = new TreeMap<>(Comparator.comparingInt(Term::id));
    pending.put(array, guard);
    while (!pending.isEmpty()) {
      Map.Entry<Term, Guard> last = pending.pollLastEntry();
      Term term = last.getKey();
      if (term.op() != Op.SELECT) {
        outcomes.put(term, last.getValue());
      } else {
        Guard then = logic.guard(term.operand(0));
        pending.merge(term.operand(1), last.getValue().and(then), Guard::or);
        pending.merge(term.operand(2), last.getValue().andNot(then), Guard::or);
      }
    }
    outcomes.values().removeIf(Guard::isNever);
    return outcomes;
  }

  /** Values that may well agree with what is known of the terms. Some meet the condition. */
  public List<Sample> examples(Guard guard, List<Term> terms, Term condition) {
    return sampling.examples(context(guard).deduction(), terms, condition);
  }

  /** Values that pass the guard and the assumptions, and for which the claim is false. */
  public Optional<Sample> counterexample(Guard guard, Term claim) {
    return sampling.against(context(guard).deduction(), claim);
  }

  /** Such values for which two words differ, or two arrays in a byte that the source defines. */
  public Optional<Sample> counterexample(Guard guard, Term source, Term target) {
    if (!ByteArrays.isArray(source)) {
      return counterexample(guard, source.equalTo(target));
    }
    Term any = logic.variable("offset", logic.pointerBits());
    Opening opening = context(guard).deduction().opening(Set.of(), Effort.FULL);
    Term changed = opening.load(source, any, 1).xor(opening.load(target, any, 1));
    return counterexample(guard, changed.and(opening.defined(source, any, 1)).equalTo(0));
  }

  /** The same term, spelled out if it applies a function of {@link Meanings}. */
  Term spelledOut(Term term) {
    return term.op() == Op.FUNCTION
        ? spelledOut.computeIfAbsent(
            term, key -> logic.meanings().opened(term, logic.budget()).orElse(term))
        : term;
  }

  private Context context(Guard guard) {
    Context context =
        contexts.computeIfAbsent(
            guard,
            key -> {
              Deduction deduction = new Deduction(logic, guard, solver, relevance);
              return new Context(deduction, new WordComparison(logic, guard, deduction, sampling));
            });
    if (contexts.size() > KEPT) {
      contexts.remove(contexts.keySet().iterator().next());
    }
    return context;
  }
}
