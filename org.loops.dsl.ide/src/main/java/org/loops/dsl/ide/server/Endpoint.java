package org.loops.dsl.ide.server;

import com.google.common.io.MoreFiles;
import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;

/**
 * The queue of calls, and the folder that it lies in. The queue's name stands for the jar, the Java
 * and its options, so a client never reaches a server that differs in these. The client that starts
 * a server hands it the open queue as its standard input, and calls can wait there meanwhile.
 */
final class Endpoint {
  private static final Path STANDARD_INPUT =
      Path.of("/proc/" + ProcessHandle.current().pid() + "/fd/0");
  private static final Duration FORGOTTEN = Duration.ofDays(1);

  private final Path queue;
  private final BufferedReader names =
      new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
  private final FileOutputStream lockable = new FileOutputStream(FileDescriptor.in);

  Endpoint(Path queue) {
    this.queue = queue;
  }

  Path folder() {
    return queue.getParent();
  }

  /** Under {@code make -j} several servers may start on one queue, and only one gets it. */
  boolean claim() throws IOException {
    return lockable.getChannel().tryLock() != null;
  }

  /** Waits for a call, and gives its folder. */
  Path next() throws IOException {
    return folder().resolve(names.readLine());
  }

  /** Whether new clients still find this server. */
  boolean isPublished() {
    try {
      return Files.isSameFile(queue, STANDARD_INPUT);
    } catch (IOException removed) {
      return false;
    }
  }

  void withdraw() throws IOException {
    if (isPublished()) {
      Files.deleteIfExists(queue);
    }
  }

  /**
   * Points the link {@code reader} at this process's standard input. A client sees that its server
   * is alive when that link leads to its queue. Then withdraws the queues of earlier servers, and
   * removes what killed processes have left.
   */
  void takeOver() {
    Path reader = queue.resolveSibling("reader");
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder())) {
      Files.deleteIfExists(reader);
      Files.createSymbolicLink(reader, STANDARD_INPUT);
      for (Path entry : entries) {
        if (entry.toString().endsWith(".queue")) {
          if (!entry.equals(queue)) {
            Files.deleteIfExists(entry);
          }
        } else if (!entry.equals(reader) && isForgotten(entry)) {
          MoreFiles.deleteRecursively(entry);
        }
      }
    } catch (IOException e) {
      System.err.println("cannot take over " + folder() + ": " + e);
    }
  }

  private static boolean isForgotten(Path entry) {
    long modified = entry.toFile().lastModified();
    return modified != 0 && Instant.ofEpochMilli(modified).plus(FORGOTTEN).isBefore(Instant.now());
  }
}
