package org.loops.dsl.ide.cli;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Strings;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.loops.dsl.Warnings;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.driver.AllChecks;
import org.loops.dsl.ide.terminal.Failure;
import org.loops.dsl.ide.terminal.Terminal;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code loopc check FILE...}. It prints a row for each export function, and writes no file. */
@Command(
    name = "check",
    customSynopsis = "loopc check [OPTIONS] FILE.jazz...",
    description = "Compile, check safety and constant time, and validate.")
final class CheckCommand implements Callable<Integer> {
  @Spec CommandSpec command;

  @Parameters(paramLabel = "FILE", arity = "1..*", description = "The programs.")
  List<Path> files = List.of();

  @Mixin Flags flags = new Flags();
  @Mixin Tracing tracing = new Tracing();
  @Mixin MessageFlags messages = new MessageFlags();

  private Terminal terminal;
  private boolean showsBug;

  CheckCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    if (!flags.printed(false).isEmpty()) {
      throw new ParameterException(
          command.commandLine(), "`check` gives only verdicts; for output, compile the file");
    }
    terminal = messages.applyTo(terminal);
    flags.safety.checks = true;
    flags.validation.validates = true;
    Compiling compiling = new Compiling(flags, tracing, terminal);
    Score score = new Score(terminal);
    score.forEach(files, file -> check(file, compiling, score));
    int status = score.finish();
    return showsBug ? Main.BUG : status;
  }

  private void check(Path file, Compiling compiling, Score score) {
    AllChecks.Result result = compiling.checkAll(file);
    showsBug |= result.showsBug();
    Warnings warnings = compiling.options().warnings();
    List<Diagnostic> shown = warnings.select(result.diagnostics());
    terminal.report(shown, warnings::isFatal, result.source());
    if (!result.rows().isEmpty()) {
      terminal.print(table(file, result.rows()));
    }
    result.rows().forEach(row -> score.add(row.passes()));
    if (shown.stream().noneMatch(warnings::isFatal)) {
      compiling.checkSlices(result.source());
      if (result.rows().isEmpty()) {
        throw new Failure(file + " has no export function to check");
      }
    } else if (result.rows().stream().allMatch(AllChecks.Row::passes)) {
      throw new Failure(file + " has errors");
    }
  }

  private static String table(Path file, List<AllChecks.Row> rows) {
    Map<String, Stream<String>> lines = new LinkedHashMap<>();
    lines.put(
        file.toString(),
        Stream.of(AllChecks.Check.values()).map(each -> each.name().toLowerCase(Locale.ROOT)));
    for (AllChecks.Row row : rows) {
      lines.put("  " + row.function(), row.statuses().values().stream().map(CheckCommand::word));
    }
    int width = lines.keySet().stream().mapToInt(String::length).max().orElseThrow();
    StringBuilder text = new StringBuilder();
    lines.forEach(
        (name, cells) -> {
          String rest = cells.map("  %-8s"::formatted).collect(joining()).stripTrailing();
          text.append(Strings.padEnd(name, width, ' ')).append(rest).append('\n');
        });
    return text.toString();
  }

  private static String word(AllChecks.Status status) {
    return switch (status) {
      case NOT_ASKED -> "-";
      case PASSED -> "ok";
      case SKIPPED -> "skipped";
      case FAILED -> "FAILED";
    };
  }
}
