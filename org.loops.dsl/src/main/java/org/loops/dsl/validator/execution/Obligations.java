package org.loops.dsl.validator.execution;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToLongFunction;
import org.loops.dsl.term.Op;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.logic.Guard;
import org.loops.dsl.validator.logic.Logic;
import org.loops.dsl.validator.logic.Prover.Effort;

/**
 * What is yet to be shown of the target's safety: that it does not trap, and touches only the
 * memory that the source touches. The target runs ahead, so these wait until the source has caught
 * up, at the end of an iteration or of the function. Trusted.
 */
public final class Obligations {
  private record Claim(Guard guard, Term claim, Origin origin, String complaint) {}

  /** How much there was at some moment. */
  public record Mark(int assumptions, int claims, int made, int allowed, int prospects) {
    private boolean isWithin(Mark other) {
      return claims <= other.claims && made <= other.made && allowed <= other.allowed;
    }
  }

  /**
   * Accesses of the source that are yet to come, wherever the guard holds.
   *
   * @param isSure whether it makes them. Otherwise it would, if no element decided its search
   */
  public record Prospect(Guard guard, List<Access> accesses, boolean isSure) {}

  private static final int ANY_NUMBER = 77;

  private final Logic logic;
  private final boolean allowsMisalignment;
  private final List<Claim> claims = new ArrayList<>();
  private final List<Access> made = new ArrayList<>();
  private final List<Access> allowed = new ArrayList<>();
  private final ListMultimap<Term, Access> allowedAt = ArrayListMultimap.create();
  private final List<Prospect> prospects = new ArrayList<>();

  private final Map<Term, Term> samples = new HashMap<>();
  private Mark postponed = new Mark(0, 0, 0, 0, 0);

  /**
   * Unless misalignment is allowed, a misaligned word must start where one of the source's does.
   */
  public Obligations(Logic logic, boolean allowsMisalignment) {
    this.logic = logic;
    this.allowsMisalignment = allowsMisalignment;
  }

  void require(Guard guard, Term claim, Origin origin, String complaint) {
    claims.add(new Claim(guard, claim, origin, complaint));
  }

  void add(Access access, boolean bySource) {
    (bySource ? allowed : made).add(access);
    if (bySource) {
      allowedAt.put(access.address(), access);
    }
  }

  public void allow(Prospect prospect) {
    prospects.add(prospect);
  }

  public List<Access> allowedSince(Mark mark) {
    return List.copyOf(allowed.subList(mark.allowed(), allowed.size()));
  }

  /** What was assumed since the mark, as conditions for those who pass the guard. */
  public List<Term> assumedSince(Mark mark, Guard where) {
    List<Term> all = new ArrayList<>();
    for (var each :
        logic.assumptions().all().subList(mark.assumptions(), logic.assumptions().size())) {
      Term applies = where.and(each.guard()).against(where.andNot(each.guard())).term();
      all.add(applies.not().or(each.fact()));
    }
    return all;
  }

  /** All that the source's safety and its accesses have depended on since the mark. */
  public List<Term> observedSince(Mark mark, Guard where) {
    List<Term> all = assumedSince(mark, where);
    allowedSince(mark).forEach(each -> all.addAll(List.of(each.guard().term(), each.address())));
    return all;
  }

  public Mark mark() {
    return new Mark(
        logic.assumptions().size(), claims.size(), made.size(), allowed.size(), prospects.size());
  }

  /** Forgets all that was assumed, required or allowed since. */
  public void reset(Mark mark) {
    logic.assumptions().truncate(mark.assumptions());
    claims.subList(mark.claims(), claims.size()).clear();
    made.subList(mark.made(), made.size()).clear();
    while (allowed.size() > mark.allowed()) {
      List<Access> same = allowedAt.get(allowed.remove(allowed.size() - 1).address());
      same.remove(same.size() - 1);
    }
    prospects.subList(mark.prospects(), prospects.size()).clear();
    postponed = postponed.isWithin(mark) ? postponed : mark;
  }

  /** Marks a moment that the proof may go back to, so what is open now must stay open. */
  public Mark postpone() {
    postponed = mark();
    return postponed;
  }

  /** Drops what has come up lately and is easy to prove now, while little else is assumed. */
  public void settle() {
    List<Claim> open = claims.subList(postponed.claims(), claims.size());
    open.removeIf(each -> logic.prover().isEvident(each.guard(), each.claim()));
    Multimaps.asMap(Multimaps.index(open, this::family)).values().stream()
        .filter(this::provesTogether)
        .forEach(proved -> open.removeAll(Set.copyOf(proved)));
    List<Access> candidates = allowedSince(postponed);
    made.subList(postponed.made(), made.size())
        .removeIf(
            each ->
                unmatched(each, each.guard(), candidates).isNever() || isAhead(each, each.guard()));
  }

  /** The bounds of the indices of one stream belong together. */
  private Object family(Claim each) {
    Term claim = each.claim();
    return claim.op() == Op.LESS
            && claim.operand(1).isConstant()
            && claim.operand(0).bits() == logic.pointerBits()
        ? List.of(each.guard(), logic.sum(claim.operand(0)).factors())
        : each;
  }

  /** If the lowest index has room for the highest, all between them are within their bounds. */
  private boolean provesTogether(List<Claim> family) {
    Claim any = family.get(0);
    Term claim = any.claim();
    if (!family(any).equals(any)) {
      ToLongFunction<Claim> offset =
          each -> logic.distance(each.claim().operand(0), any.claim().operand(0)).orElse(0);
      long lowest = family.stream().mapToLong(offset).min().orElseThrow();
      BigInteger room =
          family.stream()
              .map(
                  each ->
                      each.claim()
                          .operand(1)
                          .value()
                          .add(BigInteger.valueOf(lowest))
                          .subtract(BigInteger.valueOf(offset.applyAsLong(each))))
              .reduce(BigInteger::min)
              .orElseThrow();
      claim =
          claim
              .operand(0)
              .add(lowest)
              .lessThan(Term.constant(room.max(BigInteger.ZERO), logic.pointerBits()), false);
    }
    return logic.prover().provesOfCounters(any.guard(), claim)
        || logic.prover().proves(any.guard(), claim, Effort.GUESS);
  }

  /** Proves all that was required since the mark, for the executions that pass the guard. */
  public void prove(Mark since, Guard where) {
    for (Claim each : claims.subList(since.claims(), claims.size())) {
      Guard guard = each.guard().and(where);
      if (!logic.prover().proves(guard, each.claim(), Effort.FULL)) {
        throw Unproved.of(each.origin(), each.complaint(), logic, guard, each.claim());
      }
    }
    List<Access> candidates = allowed.subList(since.allowed(), allowed.size());
    for (Access access : made.subList(since.made(), made.size())) {
      Guard open = unmatched(access, access.guard().and(where), candidates);
      if (!open.isNever()
          && !isAhead(access, access.guard().and(where))
          && !hasEqual(access, open, candidates)
          && !logic.prover().refutes(open, Effort.GUESS)
          && !isCovered(access, open, likely(access, candidates))
          && !isCovered(access, open, candidates)) {
        String verb = access.writes() ? "write" : "read";
        String complaint = "may %s memory that the source does not %s".formatted(verb, verb);
        throw new Unproved(
            access.origin(), complaint + (mayTrap(access) ? ", or make a misaligned access" : ""));
      }
    }
  }

  /** Where an access cannot trap, whatever the source does. */
  private Term isHarmless(Access access) {
    return allowsMisalignment ? Term.TRUE : Access.isAligned(access.address(), access.bytes());
  }

  private boolean mayTrap(Access access) {
    return !isHarmless(access).is(1);
  }

  /** Where some byte of an access is not one of the source's at a constant distance. */
  private Guard unmatched(Access access, Guard where, List<Access> candidates) {
    Guard open = where;
    for (Access same : allowedAt.get(access.address())) {
      boolean covers = same.writes() == access.writes() && same.bytes() >= access.bytes();
      open = covers ? open.andNot(same.guard()) : open;
    }
    if (open.isNever() || mayTrap(access)) {
      return open;
    }
    Guard all = Guard.ALWAYS;
    for (Guard ofByte : coverage(access, candidates)) {
      all = all.and(ofByte);
    }
    return open.andNot(all);
  }

  /** For each byte of an access, where one of the others at a constant distance has it too. */
  private List<Guard> coverage(Access access, List<Access> others) {
    List<Guard> bytes = new ArrayList<>(Collections.nCopies(access.bytes(), Guard.NEVER));
    for (Access other : others) {
      long from = logic.distance(other.address(), access.address()).orElse(access.bytes());
      if (other.writes() == access.writes() && from < access.bytes()) {
        for (long at = Math.max(from, 0);
            at < Math.min(from + other.bytes(), access.bytes());
            at++) {
          bytes.set((int) at, bytes.get((int) at).or(other.guard()));
        }
      }
    }
    return bytes;
  }

  /** Whether a loop could read all these bytes, and surely reads from the pages that hold them. */
  private boolean isAhead(Access access, Guard where) {
    List<Prospect> known =
        Lists.reverse(prospects).stream().filter(each -> where.implies(each.guard())).toList();
    Optional<Prospect> pages = known.stream().filter(Prospect::isSure).findFirst();
    Optional<Prospect> possible =
        known.stream()
            .filter(each -> coverage(access, each.accesses()).stream().noneMatch(Guard::isNever))
            .findFirst();
    return !access.writes()
        && pages.isPresent()
        && possible.isPresent()
        && new Pages(logic).hold(access, where, possible.get().accesses(), pages.get().accesses());
  }

  /** Whether the source makes the same access, and only has another term for its address. */
  private boolean hasEqual(Access access, Guard where, List<Access> candidates) {
    List<Access> alike =
        candidates.stream()
            .filter(each -> each.writes() == access.writes() && each.bytes() >= access.bytes())
            .filter(each -> where.implies(each.guard()))
            .toList();
    return likely(access, alike).stream()
        .anyMatch(
            each ->
                logic
                    .prover()
                    .provesSame(where, each.address(), access.address(), 0, Effort.GUESS));
  }

  /** Those that meet an access for one choice of values, as where a counter is narrow. */
  private List<Access> likely(Access access, List<Access> candidates) {
    long own = sampled(access.address()).value().longValue();
    return candidates.stream()
        .filter(
            each -> {
              long gap = sampled(each.address()).value().longValue() - own;
              return gap > -each.bytes() && gap < access.bytes();
            })
        .toList();
  }

  private Term sampled(Term word) {
    Term value = samples.get(word);
    if (value == null) {
      value =
          word.op() == Op.VARIABLE || word.op() == Op.FUNCTION
              ? Term.constant(ANY_NUMBER, word.bits())
              : word.with(word.operands().stream().map(this::sampled).toList());
      samples.put(word, value);
    }
    return value;
  }

  private boolean isCovered(Access access, Guard where, List<Access> candidates) {
    Term isHarmless = isHarmless(access);
    Term all = Term.TRUE;
    for (int at = 0; at < access.bytes(); at++) {
      Term some = Term.FALSE;
      for (Access each : candidates) {
        if (each.writes() == access.writes()) {
          Term offset = access.address().add(at).subtract(each.address());
          Term inside = offset.lessThan(Term.constant(each.bytes(), offset.bits()), false);
          if (!isHarmless.is(1)) {
            Term isSame = each.bytes() < access.bytes() ? Term.FALSE : offset.equalTo(at);
            inside = inside.and(isHarmless.or(isSame));
          }
          some = some.or(where.implies(each.guard()) ? inside : inside.and(each.guard().term()));
        }
      }
      all = all.and(some);
    }
    return logic.prover().proves(where, all, Effort.FULL);
  }
}
