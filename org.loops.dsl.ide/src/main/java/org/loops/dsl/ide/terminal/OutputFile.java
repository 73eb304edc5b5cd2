package org.loops.dsl.ide.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.nio.channels.Channels;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;

/** Writes a file whole or not at all, so that a full disk or a kill loses nothing. */
public final class OutputFile {
  private static final Set<String> STANDARD_OUTPUT =
      Set.of("/dev/stdout", "/dev/fd/1", "/proc/self/fd/1");

  private OutputFile() {}

  /**
   * The standard stream that is redirected to this file, as for {@code /dev/stdout}. If the file
   * were opened again, it would have a second position, and the stream would overwrite the output.
   */
  private static Optional<PrintWriter> standardStream(Path name, Terminal terminal) {
    Path file = terminal.caller().locate(name);
    if (isSameRegularFile(name, file, Path.of("/dev/stdout"))) {
      return Optional.of(terminal.out());
    }
    return isSameRegularFile(name, file, Path.of("/dev/stderr"))
        ? Optional.of(terminal.err())
        : Optional.empty();
  }

  private static boolean isSameRegularFile(Path name, Path output, Path other) {
    try {
      return Files.isRegularFile(output)
          && Files.isRegularFile(other)
          && Files.isSameFile(output, other);
    } catch (IOException e) {
      throw new Failure("cannot write " + name, e);
    }
  }

  public static void write(Path name, String text, Terminal terminal) {
    if (terminal.report().isWanted() && STANDARD_OUTPUT.contains(name.normalize().toString())) {
      throw new Failure("cannot write " + name + ": --format takes standard output");
    }
    Optional<PrintWriter> stream = standardStream(name, terminal);
    if (stream.isEmpty()) {
      write(name, text.getBytes(UTF_8), terminal.caller());
    } else if (stream.get().append(text).checkError()) {
      throw new Failure("cannot write " + name);
    }
  }

  public static void write(Path name, byte[] text, Caller caller) {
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
    return file.startsWith("/dev/fd")
        || file.startsWith("/proc")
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
  public static void requireDistinct(Path name, List<Path> inputs, Caller caller) {
    Path file = caller.locate(name);
    for (Path input : inputs) {
      if (isSameRegularFile(name, file, caller.locate(input))) {
        throw new Failure("cannot write " + name + ": it is the source file " + input);
      }
    }
  }
}
