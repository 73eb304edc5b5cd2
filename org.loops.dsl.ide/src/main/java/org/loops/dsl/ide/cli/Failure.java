package org.loops.dsl.ide.cli;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.Locale;
import java.util.Objects;

/** Ends a command with exit status 1, and a message that has no place in a source file. */
final class Failure extends RuntimeException {
  private static final long serialVersionUID = 1;

  Failure(String message) {
    super(message);
  }

  /** Adds the system's reason to a message such as "cannot write x". */
  Failure(String message, IOException cause) {
    super(message + ": " + reason(cause), cause);
  }

  private static String reason(IOException failure) {
    if (failure instanceof NoSuchFileException) {
      return "no such file or directory";
    }
    if (failure instanceof AccessDeniedException) {
      return "permission denied";
    }
    String reason =
        failure instanceof FileSystemException known ? known.getReason() : failure.getMessage();
    return Objects.toString(reason, "input/output error").toLowerCase(Locale.ROOT);
  }
}
