package org.loops.dsl.ide.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.loops.dsl.Pass;
import org.loops.dsl.diagnostics.SourceFile;
import org.loops.dsl.ide.terminal.Failure;
import org.loops.dsl.ide.terminal.Terminal;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code loopc validate FILE [ASSEMBLY]}. It prints the verdicts, and writes no file. */
@Command(
    name = "validate",
    customSynopsis = "loopc validate [OPTIONS] FILE.jazz [ASSEMBLY.s]",
    description = "Prove that the assembly does what the source says, for all inputs.")
final class ValidateCommand implements Callable<Integer> {
  @Spec CommandSpec command;

  @Parameters(index = "0", paramLabel = "FILE", description = "The program.")
  Path file;

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "ASSEMBLY",
      description = "Made from it under these options (default: loopc's own output).")
  Optional<Path> assembly = Optional.empty();

  @Mixin Flags flags = new Flags();
  @Mixin Tracing tracing = new Tracing();
  @Mixin MessageFlags messages = new MessageFlags();

  private Terminal terminal;

  ValidateCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    if (!flags.printed(false).isEmpty()) {
      throw new ParameterException(
          command.commandLine(),
          "`validate` gives only verdicts; for output, use `loopc --validate`");
    }
    terminal = messages.applyTo(terminal);
    flags.validation.validates = true;
    flags.validation.assembly = assembly.map(this::read);
    Compiling compiling = new Compiling(flags, tracing, terminal);
    return compiling.run(file, Pass.VALIDATION, terminal.out(), result -> {});
  }

  private SourceFile read(Path text) {
    try {
      return new SourceFile(text.toString(), new String(terminal.caller().read(text), UTF_8));
    } catch (IOException e) {
      throw new Failure("cannot read " + text, e);
    }
  }
}
