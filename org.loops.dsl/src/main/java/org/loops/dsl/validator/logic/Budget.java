package org.loops.dsl.validator.logic;

/** The work that the proof of one function may do. It counts steps, so it is the same anywhere. */
public final class Budget {
  private long left;

  public Budget(long steps) {
    left = steps;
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
  }
}
