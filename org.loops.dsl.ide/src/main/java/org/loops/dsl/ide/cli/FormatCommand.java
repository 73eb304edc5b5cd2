package org.loops.dsl.ide.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.driver.Driver;
import org.loops.dsl.ide.terminal.Failure;
import org.loops.dsl.ide.terminal.OutputFile;
import org.loops.dsl.ide.terminal.Terminal;
import org.loops.dsl.syntax.SourceFormatter;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code loopc fmt [--check] FILES}. A file that fails does not stop the others. */
@Command(name = "fmt", description = "Format source files in place.")
final class FormatCommand implements Callable<Integer> {
  @Option(names = "--check", description = "Change nothing; list the files that would change.")
  boolean checks;

  @Parameters(paramLabel = "FILE", arity = "1..*", description = "Source files.")
  List<Path> files = List.of();

  @Mixin MessageFlags messages = new MessageFlags();

  private Terminal terminal;

  FormatCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    terminal = messages.applyTo(terminal);
    SourceFormatter formatter = new SourceFormatter();
    int status = Main.DONE;
    for (Path file : files) {
      try {
        status = format(file, formatter) ? status : Main.REFUSED;
      } catch (Failure failure) {
        terminal.error(failure.getMessage());
        status = Main.REFUSED;
      }
    }
    return status;
  }

  /** Tells whether the file is now formatted. */
  private boolean format(Path file, SourceFormatter formatter) {
    byte[] saved = read(file);
    Reporter reporter = new Reporter();
    Optional<byte[]> formatted =
        Driver.onDeepStack(() -> formatter.format(file.toString(), saved, reporter));
    terminal.report(reporter.diagnostics());
    if (formatted.isEmpty() || Arrays.equals(formatted.get(), saved)) {
      return formatted.isPresent();
    }
    if (checks && terminal.report().isWanted()) {
      terminal.error(file + " is not formatted");
    } else if (checks) {
      terminal.print(file + "\n");
    } else {
      OutputFile.write(file, formatted.get(), terminal.caller());
    }
    return !checks;
  }

  private byte[] read(Path file) {
    try {
      return terminal.caller().read(file);
    } catch (IOException e) {
      throw new Failure("cannot read " + file, e);
    }
  }
}
