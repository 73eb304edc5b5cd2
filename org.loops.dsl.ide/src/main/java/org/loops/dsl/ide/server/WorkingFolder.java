package org.loops.dsl.ide.server;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The client's current folder. A JVM has only one of its own, so each path is resolved here. */
public record WorkingFolder(Path path) {
  private static final Path NULL_DEVICE = Path.of("/dev/null");
  private static final Path PROCESSES = Path.of("/proc");

  /** As many as Linux follows. */
  private static final int MOST_LINKS = 40;

  /**
   * The file that the client means by this name.
   *
   * @throws Declined for a pipe or a device, which a second attempt could not read again, and for a
   *     name such as {@code /dev/stdin}, which means another file in each process
   */
  public Path locate(Path name) {
    Path file = path.resolve(name);
    boolean isStream =
        Files.exists(file)
            && !Files.isRegularFile(file)
            && !Files.isDirectory(file)
            && !file.equals(NULL_DEVICE);
    if (isStream || !Files.isDirectory(path) || leadsThroughProc(file, MOST_LINKS)) {
      throw new Declined("only the client can open " + name);
    }
    return file;
  }

  private static boolean leadsThroughProc(Path file, int links) {
    Path reached = file.getRoot();
    for (int index = 0; index < file.getNameCount(); index++) {
      reached = reached.resolve(file.getName(index)).normalize();
      if (reached.startsWith(PROCESSES)) {
        return true;
      }
      if (Files.isSymbolicLink(reached)) {
        Path target = reached.resolveSibling(target(reached));
        for (int rest = index + 1; rest < file.getNameCount(); rest++) {
          target = target.resolve(file.getName(rest));
        }
        return links == 0 || leadsThroughProc(target, links - 1);
      }
    }
    return false;
  }

  private static Path target(Path link) {
    try {
      return Files.readSymbolicLink(link);
    } catch (IOException e) {
      throw new Declined("cannot follow " + link);
    }
  }
}
