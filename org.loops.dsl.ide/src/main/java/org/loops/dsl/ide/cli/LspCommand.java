package org.loops.dsl.ide.cli;

import static java.util.stream.Collectors.joining;

import java.io.OutputStream;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.log4j.ConsoleAppender;
import org.apache.log4j.Logger;
import org.apache.log4j.SimpleLayout;
import org.loops.dsl.Options;
import org.loops.dsl.ide.lsp.JasminLanguageServer;
import org.loops.dsl.ide.terminal.Terminal;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;
import picocli.CommandLine.UnmatchedArgumentException;

/**
 * {@code loopc lsp}. It takes the compiler's options, so that the editor sees what a build sees.
 */
@Command(name = "lsp", description = "Run the language server on standard input and output.")
final class LspCommand implements Callable<Integer> {
  @Spec CommandSpec command;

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
    return JasminLanguageServer.serve(options(), this::optionsWith, System.in, takeOutput());
  }

  /** Reserves standard output for the protocol. What a library prints goes to standard error. */
  private static OutputStream takeOutput() {
    OutputStream protocol = System.out;
    System.setOut(System.err);
    // Xtext's log has held the old stream since the grammar was loaded.
    Logger log = Logger.getRootLogger();
    log.removeAllAppenders();
    log.addAppender(new ConsoleAppender(new SimpleLayout(), ConsoleAppender.SYSTEM_ERR));
    return protocol;
  }

  private Options options() {
    return flags.options(terminal);
  }

  private Options optionsWith(List<String> words) {
    List<String> own = command.commandLine().getParseResult().expandedArgs();
    LspCommand again = new LspCommand(terminal);
    try {
      Main.configured(new CommandLine(again))
          .parseArgs(Stream.concat(own.stream(), words.stream()).toArray(String[]::new));
      return again.options();
    } catch (UnmatchedArgumentException unmatched) {
      throw new IllegalArgumentException(whyUnmatched(unmatched), unmatched);
    } catch (ParameterException mistake) {
      throw new IllegalArgumentException(mistake.getMessage(), mistake);
    }
  }

  private static String whyUnmatched(UnmatchedArgumentException unmatched) {
    String item = unmatched.getUnmatched().get(0);
    List<String> words = List.of(item.strip().split("\\s+"));
    if (words.size() > 1) {
      return "each word needs an item of its own, as in "
          + words.stream().collect(joining("\", \"", "[\"", "\"]"));
    }
    return unmatched.isUnknownOption()
        ? JasmincFlags.whyUnknown(item, unmatched.getCommandLine())
        : "`" + item + "` is not an option";
  }
}
