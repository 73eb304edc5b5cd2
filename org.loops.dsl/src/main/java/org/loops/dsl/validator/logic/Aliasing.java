package org.loops.dsl.validator.logic;

import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.logic.Prover.Effort;
import org.loops.dsl.validator.logic.rules.LinearSum;

/** Proves that two accesses at no constant distance do not overlap, under one guard. Trusted. */
final class Aliasing {
  /** One question about such a stretch of distances serves many accesses of a vector block. */
  private static final List<Integer> STRETCHES = List.of(128, 16);

  /** A guess gives up on two streams of accesses after so many failures in a row. */
  private static final int PATIENCE = 3;

  private final Logic logic;
  private final Predicate<Term> proof;
  private final Map<Term, Boolean> verdicts = new HashMap<>();
  private final Map<Map<Term, BigInteger>, Integer> failures = new HashMap<>();

  Aliasing(Logic logic, Predicate<Term> proof) {
    this.logic = logic;
    this.proof = proof;
  }

  boolean areApart(Term offset, int bytes, Term other, int otherBytes, Effort effort) {
    // They overlap if the last byte of the first is less than this above the start of the other.
    long overlaps = bytes - 1L + otherBytes;
    Term distance = offset.subtract(other).add(bytes - 1L);
    LinearSum sum = logic.sum(distance);
    boolean asks = effort == Effort.FULL || failures.getOrDefault(sum.factors(), 0) < PATIENCE;
    boolean apart = false;
    for (int stretch : STRETCHES) {
      int before = Math.floorMod(-sum.constant().intValue(), stretch);
      apart =
          apart || (before + overlaps <= stretch && isAtLeast(distance.add(before), stretch, asks));
    }
    apart = apart || isAtLeast(distance, overlaps, asks);
    failures.put(sum.factors(), apart ? 0 : failures.getOrDefault(sum.factors(), 0) + 1);
    return apart;
  }

  /** Whether a distance is less than 2 GiB in either direction, as it is within an array. */
  boolean isSmall(Term distance) {
    Term limit = Term.constant(1L << Integer.SIZE, distance.bits());
    Term claim = distance.add(1L << (Integer.SIZE - 1)).lessThan(limit, false);
    return claim.isConstant() ? claim.is(1) : verdicts.computeIfAbsent(claim, proof::test);
  }

  private boolean isAtLeast(Term distance, long least, boolean asks) {
    Term claim = distance.lessThan(Term.constant(least, distance.bits()), false).not();
    if (claim.isConstant()) {
      return claim.is(1);
    }
    return asks
        ? verdicts.computeIfAbsent(claim, proof::test)
        : verdicts.getOrDefault(claim, false);
  }
}
