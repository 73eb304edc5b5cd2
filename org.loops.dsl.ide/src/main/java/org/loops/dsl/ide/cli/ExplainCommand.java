package org.loops.dsl.ide.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.ide.terminal.Terminal;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code loopc explain CODE}. The pages are Markdown resources, one for each code. */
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
  public Integer call() throws IOException {
    if (id.isPresent()) {
      terminal.print(page(code(id.get())));
    } else {
      for (Code code : Code.values()) {
        String heading = page(code).lines().findFirst().orElseThrow();
        terminal.print(heading.replaceFirst("^# ", "") + "\n");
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

  private static String page(Code code) throws IOException {
    String name = "/explanations/" + code.id() + ".md";
    return Resources.toString(Resources.getResource(ExplainCommand.class, name), UTF_8);
  }
}
