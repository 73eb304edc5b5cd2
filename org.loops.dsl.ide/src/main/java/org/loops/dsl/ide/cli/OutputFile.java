package org.loops.dsl.ide.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.List;
import java.util.Random;
import java.util.Set;

/** Writes a file whole or not at all, so that a full disk or a kill loses nothing. */
final class OutputFile {
  private OutputFile() {}

  static void write(Path file, String text, Caller caller) {
    write(file, text.getBytes(UTF_8), caller);
  }

  static void write(Path name, byte[] text, Caller caller) {
    Path file = caller.locate(name);
    try {
      if (isStream(file)) {
        Files.write(file, text, APPEND);
      } else {
        replace(Files.exists(file) ? file.toRealPath() : file, text, caller);
      }
    } catch (IOException e) {
      throw new Failure("cannot write " + name, e);
    }
  }

  /** A device, a pipe or an open descriptor cannot be replaced. */
  private static boolean isStream(Path file) {
    return file.startsWith("/dev/stdout")
        || file.startsWith("/dev/fd")
        || (Files.exists(file) && !Files.isRegularFile(file));
  }

  private static void replace(Path file, byte[] text, Caller caller) throws IOException {
    boolean exists = Files.exists(file);
    if (exists && !Files.isWritable(file)) {
      throw new AccessDeniedException(file.toString());
    }
    Path draft = file.resolveSibling(".loopc-" + Long.toHexString(new Random().nextLong()));
    try {
      try (OutputStream out =
          Channels.newOutputStream(
              Files.newByteChannel(draft, Set.of(CREATE_NEW, WRITE), caller.newFileAttributes()))) {
        out.write(text);
      }
      if (exists && Files.getFileAttributeView(file, PosixFileAttributeView.class) != null) {
        Files.setPosixFilePermissions(draft, Files.getPosixFilePermissions(file));
      }
      caller.requirePresent();
      Files.move(draft, file, ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  /** Refuses an output file that is one of the inputs, under whatever name. */
  static void requireDistinct(Path name, List<Path> inputs, Caller caller) {
    Path file = caller.locate(name);
    try {
      for (Path input : inputs) {
        if (Files.isRegularFile(file) && Files.isSameFile(file, caller.locate(input))) {
          throw new Failure("cannot write " + name + ": it is the source file " + input);
        }
      }
    } catch (IOException e) {
      throw new Failure("cannot write " + name, e);
    }
  }
}
