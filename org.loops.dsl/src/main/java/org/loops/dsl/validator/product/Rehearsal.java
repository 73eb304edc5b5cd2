package org.loops.dsl.validator.product;

/**
 * While the invariant of a loop is being sought, its blocks are taken to be right. That saves
 * proving them once for each guess. An attempt in which a proof was skipped counts for nothing:
 * {@link LoopProof} takes it back, and runs it again in earnest. Trusted.
 */
final class Rehearsal {
  private boolean isOn;
  private int skipped;

  boolean isOn() {
    return isOn;
  }

  void set(boolean on) {
    isOn = on;
  }

  /** Whether the proof that the caller is about to start may be left out. */
  boolean skips() {
    skipped += isOn ? 1 : 0;
    return isOn;
  }

  /** How many were left out so far. */
  int skipped() {
    return skipped;
  }
}
