package org.loops.dsl.ide.server;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Starts a server with only the three standard streams open, which a shell cannot do. A server that
 * kept a pipe or a lock of its first client would make others wait for it to exit.
 */
public final class Starter {
  /** Each request has its client's umask, and the server's own must take nothing away. */
  private static final List<String> DETACHED =
      List.of("/bin/sh", "-c", "umask 0 && exec setsid \"$@\"", "sh");

  /** The heap starts small, since the JVM gives back no memory below its first size. */
  private static final List<String> MEMORY =
      List.of(
          "-Xmn96m",
          "-XX:InitialRAMPercentage=0",
          "-XX:MinHeapFreeRatio=70",
          "-XX:-ShrinkHeapInSteps",
          "-XX:+ExitOnOutOfMemoryError");

  private Starter() {}

  /**
   * Takes the path of the queue, which is open as standard input, the JVM's options and the main
   * class.
   */
  public static void main(String[] arguments) throws IOException {
    Path queue = Path.of(arguments[0]);
    List<String> command = new ArrayList<>(DETACHED);
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.add("-cp");
    command.add(Path.of(System.getProperty("java.class.path")).toAbsolutePath().toString());
    command.addAll(MEMORY);
    command.addAll(List.of(arguments).subList(1, arguments.length));
    command.add(queue.toString());
    new ProcessBuilder(command)
        .directory(queue.getParent().toFile())
        .redirectInput(ProcessBuilder.Redirect.INHERIT)
        .redirectOutput(queue.resolveSibling("log").toFile())
        .redirectErrorStream(true)
        .start();
    // An orderly exit would wait for the thread that watches the child.
    Runtime.getRuntime().halt(0);
  }
}
