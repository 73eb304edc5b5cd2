package org.loops.dsl.ide.cli;

import java.io.IOException;
import org.loops.dsl.diagnostics.FileErrors;

/** Ends a command with exit status 1, and a message that has no place in a source file. */
final class Failure extends RuntimeException {
  private static final long serialVersionUID = 1;

  Failure(String message) {
    super(message);
  }

  /** Adds the system's reason to a message such as "cannot write x". */
  Failure(String message, IOException cause) {
    super(message + ": " + FileErrors.reason(cause), cause);
  }
}
