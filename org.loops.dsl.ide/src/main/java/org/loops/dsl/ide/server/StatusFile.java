package org.loops.dsl.ide.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import com.google.common.io.MoreFiles;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * What a server says of itself, in {@code PID.status}. The server keeps the file locked, which
 * shows that the number has not passed to another process. So a server that no longer answers can
 * still be stopped.
 */
public record StatusFile(Path path) {
  private static final String GLOB = "*.status";

  /** The servers that are alive. There are several while one that was replaced ends its calls. */
  public static List<StatusFile> ofRunning(Path folder) throws IOException {
    List<StatusFile> running = new ArrayList<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, GLOB)) {
      for (Path each : files) {
        running.add(new StatusFile(each));
      }
    }
    running.removeIf(each -> !each.isHeld());
    return running;
  }

  public long pid() {
    return Long.parseLong(MoreFiles.getNameWithoutExtension(path));
  }

  public String text() throws IOException {
    return Files.readString(path);
  }

  public boolean isHeld() {
    try (FileChannel file = FileChannel.open(path)) {
      return file.tryLock(0, Long.MAX_VALUE, /* shared= */ true) == null;
    } catch (NoSuchFileException ended) {
      return false;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The server's side. */
  static final class Holder implements Closeable {
    private final long pid = ProcessHandle.current().pid();
    private final Path path;
    private final FileChannel file;
    private long served;

    Holder(Path folder) throws IOException {
      path = folder.resolve(GLOB.replace("*", Long.toString(pid)));
      file = FileChannel.open(path, CREATE, TRUNCATE_EXISTING, WRITE);
      file.lock();
      write();
    }

    synchronized void countCommand() throws IOException {
      served++;
      write();
    }

    /** Overwrites the old text, which is never longer. */
    private void write() throws IOException {
      String text =
          String.join(
              "\n",
              "pid: " + pid,
              "java: " + System.getProperty("java.home"),
              "jar: " + System.getProperty("java.class.path"),
              "folder: " + path.getParent(),
              "commands served: " + served + "\n");
      file.write(UTF_8.encode(text), 0);
    }

    @Override
    public void close() throws IOException {
      Files.deleteIfExists(path);
      file.close();
    }
  }
}
