package org.loops.dsl.validator.logic;

import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;

/**
 * The work that the proof of one function may do. It counts steps, so it is the same anywhere.
 * Trusted.
 */
public final class ProofBudget {
  /** It asks once in so many steps whether the proof is still wanted. */
  private static final int INTERVAL = 1 << 16;

  private final BooleanSupplier isCancelled;
  private long left;
  private long nextQuestion;

  public ProofBudget(long steps) {
    this(steps, () -> false);
  }

  /** Once it is cancelled, {@link #spend} soon throws a {@link CancellationException}. */
  public ProofBudget(long steps, BooleanSupplier isCancelled) {
    this.left = steps;
    this.nextQuestion = steps;
    this.isCancelled = isCancelled;
  }

  public long left() {
    return left;
  }

  /** The proof has done all the work that it may. */
  public static final class Exhausted extends RuntimeException {
    private static final long serialVersionUID = 1;

    Exhausted() {
      super(null, null, false, false);
    }
  }

  public void spend(long steps) {
    left -= steps;
    if (left < 0) {
      throw new Exhausted();
    }
    if (left < nextQuestion) {
      nextQuestion = left - INTERVAL;
      if (isCancelled.getAsBoolean()) {
        throw new CancellationException();
      }
    }
  }
}
