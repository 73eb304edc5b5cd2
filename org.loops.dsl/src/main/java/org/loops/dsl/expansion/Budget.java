package org.loops.dsl.expansion;

import java.math.BigInteger;
import java.util.Locale;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.ir.Site;

/** Bounds the time and the memory that inlining and unrolling may take. */
final class Budget {
  static final int STATEMENTS = 1 << 21;

  /** A step is about one operator evaluated. */
  static final long STEPS = 40_000_000;

  static final int STEPS_PER_KEPT_NODE = 2;
  static final int STEPS_PER_ITERATION = 4;
  static final int STEPS_PER_KNOWN_VALUE = 4;
  static final int STEPS_PER_NEW_CELL = 12;
  static final int STEPS_PER_CALL = 24;
  static final int STEPS_PER_ERROR = 200;

  private int statements;
  private long steps;

  void countStatements(int more, Site site) {
    statements += more;
    requireRoomFor(statements, site);
  }

  void spend(long more, Site site) {
    steps += more;
    if (steps > STEPS) {
      throw refusal(site, "%,d steps of compile-time work", STEPS);
    }
  }

  /** What a product or a quotient of this number may take, beyond one step. */
  static long stepsFor(BigInteger number) {
    long limbs = number.bitLength() / 512;
    return limbs * limbs;
  }

  /** Also refuses ahead of time what would take this many statements at once. */
  static void requireRoomFor(int count, Site site) {
    if (count > STATEMENTS) {
      throw refusal(site, "%,d statements", STATEMENTS);
    }
  }

  boolean isExhausted() {
    return statements > STATEMENTS || steps > STEPS;
  }

  private static Refusal refusal(Site site, String unit, long limit) {
    String message = "inlining and unrolling go past the limit of " + unit;
    return site.refusal(Code.LIMIT_EXCEEDED, String.format(Locale.ROOT, message, limit))
        .cure("use a run-time loop, or a function that is not `inline`");
  }
}
