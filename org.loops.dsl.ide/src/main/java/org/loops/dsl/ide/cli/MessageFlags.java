package org.loops.dsl.ide.cli;

import java.util.Map;
import org.loops.dsl.ide.terminal.Report;
import org.loops.dsl.ide.terminal.Terminal;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** How messages are given. */
final class MessageFlags {
  @Spec(Spec.Target.MIXEE)
  CommandSpec command;

  @Option(names = "-color", paramLabel = "WHEN", description = "auto (default), always or never.")
  String colour = "auto";

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "Messages as text (default), json or sarif.")
  String format = "text";

  Terminal applyTo(Terminal terminal) {
    Map<String, Boolean> choices =
        Map.of("auto", terminal.coloured(), "always", true, "never", false);
    return terminal
        .withColour(Choice.of(command, "-color", colour, choices))
        .withFormat(Choice.of(command, "--format", format, Choice.among(Report.Format.values())));
  }
}
