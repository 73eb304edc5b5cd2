package org.loops.dsl.ide.terminal;

import java.io.IOException;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import org.loops.dsl.frontend.Sources;

/**
 * The process that a command works for. That is this one, unless the command runs in the resident
 * compiler. So a command reads through its caller, and opens no path that it has not located here.
 */
public interface Caller extends Sources {
  /** Java cannot ask whether standard error is a terminal, so the launcher says. */
  Caller THIS_PROCESS =
      new Caller() {
        @Override
        public boolean isWatched() {
          return Boolean.getBoolean("loopc.terminal");
        }
      };

  /** Whether standard error reaches a terminal as it is written. */
  default boolean isWatched() {
    return false;
  }

  /** The file that the caller means by this name. Messages should keep to the name. */
  default Path locate(Path name) {
    return name;
  }

  /** What the caller's umask makes of a new file. */
  default FileAttribute<?>[] newFileAttributes() {
    return new FileAttribute<?>[0];
  }

  /** Whether the caller was interrupted. Cheap to ask, and may lag by a moment. */
  default boolean isGone() {
    return false;
  }

  /** Throws if the caller is gone, without lag. It is called before a file is replaced. */
  default void requirePresent() {}

  @Override
  default byte[] read(Path name) throws IOException {
    return Sources.DISK.read(locate(name));
  }
}
