package org.loops.dsl.ide.cli;

import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.ide.terminal.Explanations;
import org.loops.dsl.ide.terminal.Terminal;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code loopc explain CODE}. */
@Command(name = "explain", description = "Explain a code such as E0302, or list all codes.")
final class ExplainCommand implements Callable<Integer> {
  @Spec CommandSpec command;

  @Parameters(
      paramLabel = "CODE",
      arity = "0..1",
      description = "The code in a message's brackets.")
  Optional<String> id = Optional.empty();

  private final Terminal terminal;

  ExplainCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    if (id.isPresent()) {
      terminal.print(Explanations.page(code(id.get())));
    } else {
      for (Code code : Code.values()) {
        terminal.print(code.id() + ": " + Explanations.title(code) + "\n");
      }
    }
    return Main.DONE;
  }

  private Code code(String wanted) {
    return Stream.of(Code.values())
        .filter(code -> code.id().equalsIgnoreCase(wanted))
        .findFirst()
        .orElseThrow(
            () ->
                new ParameterException(
                    command.commandLine(),
                    "there is no code `" + wanted + "`; `loopc explain` lists them"));
  }
}
