package org.loops.dsl.ide.cli;

import java.util.List;
import java.util.Optional;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** jasminc's options that have no counterpart here: the harmless are accepted, the rest refused. */
final class JasmincFlags {
  private static final String NO_EXTRACTION =
      "loopc does not extract to EasyCrypt; run jasmin2ec on the output of --emit=jasmin";
  private static final String NO_LEAKAGE_CHECKER =
      "the constant-time checker is a command of its own: run `loopc ct`";

  /** These steer only jasminc's heuristics. */
  @Option(
      names = {
        "-lea",
        "-nolea",
        "-set0",
        "-noset0",
        "-lazy-regalloc",
        "-noinsertarraycopy",
        "-noinsertrenaming"
      },
      hidden = true)
  boolean heuristic;

  @Option(names = "-callee-saved", hidden = true)
  String calleeSavedHeuristic = "";

  /** The message for an option that loopc does not have. */
  static String whyUnknown(String argument, CommandLine command) {
    String option = argument.replaceFirst("=.*", "");
    String oneDash = option.replaceFirst("^--", "-");
    for (String near : List.of(oneDash, "-" + oneDash)) {
      if (!near.equals(option) && command.getCommandSpec().findOption(near) != null) {
        return "unknown option " + option + "; did you mean " + near + "?";
      }
    }
    return whyRefused(option)
        .map(why -> option + " is not supported: " + why)
        .orElse("unknown option " + option);
  }

  private static Optional<String> whyRefused(String option) {
    if (option.matches("-(safety.*|nocheckalignment)")) {
      return Optional.of("loopc's -checksafety has nothing to configure");
    }
    if (option.matches("-(o?ec.*|CT)")) {
      return Optional.of(NO_EXTRACTION);
    }
    if (option.matches("-checkS?CT.*")) {
      return Optional.of(NO_LEAKAGE_CHECKER);
    }
    if (option.matches("-p[a-z].*")) {
      return Optional.of("loopc's passes are not jasminc's; see --dump-after");
    }
    if (option.matches("-w(lea|_|insertarraycopy|duplicatevar|unusedvar)")) {
      return Optional.of("loopc has no such warning; -wall turns on all that it has");
    }
    return Optional.empty();
  }
}
