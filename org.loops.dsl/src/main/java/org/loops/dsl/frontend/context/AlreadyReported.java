package org.loops.dsl.frontend.context;

/** Abandons a statement or an item because of a mistake that has its message already. */
public final class AlreadyReported extends RuntimeException {
  private static final long serialVersionUID = 1;

  public AlreadyReported() {
    super(null, null, false, false);
  }
}
