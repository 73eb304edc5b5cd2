package org.loops.dsl.frontend;

/** Abandons a statement or an item because of a mistake that has its message already. */
final class AlreadyReported extends RuntimeException {
  private static final long serialVersionUID = 1;

  AlreadyReported() {
    super(null, null, false, false);
  }
}
