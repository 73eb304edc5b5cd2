package org.loops.dsl.expansion;

import java.math.BigInteger;
import java.util.Locale;
import java.util.concurrent.atomic.LongAdder;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.flow.Liveness;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;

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

  /** Wherever paths part or meet, each later pass does some work for every live variable. */
  private static final long LIVE_AT_BRANCHES = 20_000_000;

  private int statements;
  private long steps;

  void countStatements(int more, Site site) {
    statements += more;
    if (statements > STATEMENTS) {
      throw refusal(site, "%,d statements", STATEMENTS);
    }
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

  static void requireFewLiveAtBranches(Function function, Liveness liveness) {
    LongAdder live = new LongAdder();
    Statement.walk(
        function.body(),
        statement -> {
          if (statement instanceof Statement.If
              || statement instanceof Statement.While
              || statement instanceof Statement.Labelled) {
            live.add(liveness.after(statement).size());
            if (live.sum() > LIVE_AT_BRANCHES) {
              throw refusal(
                  statement.site(),
                  "%,d live variables, summed over the branches",
                  LIVE_AT_BRANCHES);
            }
          }
        });
  }

  /** Refuses ahead of time what would take this many statements at once. */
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
    return new Refusal(
        site.diagnostic(Code.LIMIT_EXCEEDED, String.format(Locale.ROOT, message, limit))
            .cure("use a run-time loop, or a function that is not `inline`"));
  }
}
