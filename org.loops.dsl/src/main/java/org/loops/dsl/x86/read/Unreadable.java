package org.loops.dsl.x86.read;

/** Why the line at hand is refused. Trusted. */
final class Unreadable extends RuntimeException {
  private static final long serialVersionUID = 1;

  Unreadable(String reason) {
    super(reason, null, false, false);
  }
}
