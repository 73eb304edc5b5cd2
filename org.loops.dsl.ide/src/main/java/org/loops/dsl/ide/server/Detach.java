package org.loops.dsl.ide.server;

import java.io.IOException;

/**
 * Starts a command with only the three standard streams open, which a shell cannot do. A server
 * that kept a pipe or a lock of its first client would make others wait for it to exit.
 */
public final class Detach {
  private Detach() {}

  public static void main(String[] command) throws IOException {
    new ProcessBuilder(command).inheritIO().start();
    // An orderly exit would wait for the thread that watches the child.
    Runtime.getRuntime().halt(0);
  }
}
