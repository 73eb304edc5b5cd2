package org.loops.dsl.diagnostics;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.Locale;
import java.util.Objects;

/** Says why a file could not be read or written. */
public final class FileErrors {
  private FileErrors() {}

  /** Without the file's name, which is all that some of these exceptions have as a message. */
  public static String reason(IOException failure) {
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
