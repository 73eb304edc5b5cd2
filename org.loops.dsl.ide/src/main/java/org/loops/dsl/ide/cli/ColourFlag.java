package org.loops.dsl.ide.cli;

import java.util.Map;
import org.loops.dsl.ide.terminal.Terminal;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Whether messages have colour. */
final class ColourFlag {
  @Spec(Spec.Target.MIXEE)
  CommandSpec command;

  @Option(names = "-color", paramLabel = "WHEN", description = "auto (default), always or never.")
  String colour = "auto";

  Terminal applyTo(Terminal terminal) {
    Map<String, Boolean> choices =
        Map.of("auto", terminal.coloured(), "always", true, "never", false);
    return terminal.withColour(Choice.of(command, "-color", colour, choices));
  }
}
