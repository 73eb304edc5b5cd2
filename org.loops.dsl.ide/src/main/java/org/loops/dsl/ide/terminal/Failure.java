package org.loops.dsl.ide.terminal;

import java.io.IOException;
import org.loops.dsl.diagnostics.FileErrors;

/** Ends a command with exit status 1, and a message that has no place in a source file. */
public final class Failure extends RuntimeException {
  private static final long serialVersionUID = 1;

  public Failure(String message) {
    super(message);
  }

  /** Adds the system's reason to a message such as "cannot write x". */
  public Failure(String message, IOException cause) {
    super(message + ": " + FileErrors.reason(cause), cause);
  }
}
