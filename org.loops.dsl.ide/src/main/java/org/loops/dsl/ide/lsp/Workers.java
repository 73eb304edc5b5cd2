package org.loops.dsl.ide.lsp;

/** The threads on which the server walks programs. */
final class Workers {
  /** Enough for the deepest nesting that the front end allows. Only pages in use cost memory. */
  private static final long STACK_BYTES = 256L << 20;

  private Workers() {}

  static Thread thread(Runnable work) {
    Thread thread = new Thread(null, work, "loopc lsp", STACK_BYTES);
    thread.setDaemon(true);
    return thread;
  }
}
