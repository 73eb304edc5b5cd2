package org.loops.dsl.ide.cli;

import java.io.OutputStream;
import java.util.concurrent.Callable;
import org.loops.dsl.Options;
import org.loops.dsl.ide.lsp.JasminLanguageServer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * {@code loopc lsp}. It takes the compiler's options, so that the editor sees what a build sees.
 */
@Command(name = "lsp", description = "Run the language server on standard input and output.")
final class LspCommand implements Callable<Integer> {
  @Mixin Flags flags = new Flags();

  /** Many editors add this by themselves. */
  @Option(names = "--stdio", hidden = true)
  boolean stdio;

  private final Terminal terminal;

  LspCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    Options options = flags.options(terminal.environment());
    OutputStream protocol = System.out;
    // Whatever a library prints must not get between two messages.
    System.setOut(System.err);
    return JasminLanguageServer.serve(options, System.in, protocol);
  }
}
