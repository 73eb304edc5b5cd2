package org.loops.dsl.ide.server;

/** Ends a call without a reply, so that the client runs the command itself. */
public final class Declined extends RuntimeException {
  private static final long serialVersionUID = 1;

  public Declined(String reason) {
    super(reason);
  }
}
