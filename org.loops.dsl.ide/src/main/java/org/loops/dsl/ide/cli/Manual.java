package org.loops.dsl.ide.cli;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.loops.dsl.ide.terminal.Terminal;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Describes the options, from their declarations: in the help, the man page and the completion. */
public final class Manual {
  /** The main help only names these, so that it fits on a screen. */
  private static final List<String> RARE =
      List.of(
          "--budget",
          "-debug",
          "-stack-zero-size",
          "-wimplicit-inline",
          "-auto-spill-all",
          "--verify",
          "-safetyparam",
          "-system",
          "-call-conv",
          "-intel",
          "-pasm",
          "-wea",
          "-auto-spill",
          "-timings",
          "--dump-after",
          "-color",
          "-help-intrinsics",
          "-print-dependencies");

  /** These are written with an equals sign, as for gcc. */
  private static final List<String> OF_GCC = List.of("-march", "-fvisibility");

  private Manual() {}

  /** For the build: writes {@code loopc.1} and {@code loopc.bash} into the directory named. */
  public static void main(String[] arguments) throws IOException {
    Path directory = Files.createDirectories(Path.of(arguments[0]));
    CommandLine loopc = Main.commandLine(Terminal.ofProcess());
    Files.writeString(directory.resolve("loopc.1"), manPage(loopc));
    Files.writeString(directory.resolve("loopc.bash"), AutoComplete.bash("loopc", loopc));
  }

  /** picocli's own list would show each option as {@code -name=VALUE}, which jasminc does not. */
  static String optionList(CommandLine.Help help) {
    boolean isBrief = help.commandSpec().parent() == null;
    String names = String.join(", ", RARE) + ": see the man page.";
    String rest = isBrief ? names.replaceAll("(.{1,78})(?: |$)", "  $1\n") : "";
    return options(help.commandSpec())
            .filter(option -> !(isBrief && RARE.contains(option.longestName())))
            .map(option -> "  %-24s %s%n".formatted(usage(option), option.description()[0]))
            .collect(joining())
        + rest;
  }

  private static Stream<OptionSpec> options(CommandSpec command) {
    return command.options().stream().filter(option -> !option.hidden());
  }

  private static String usage(OptionSpec option) {
    String name = option.longestName();
    return option.arity().max() == 0
        ? name
        : name + (name.startsWith("--") || OF_GCC.contains(name) ? "=" : " ") + option.paramLabel();
  }

  private static String manPage(CommandLine loopc) {
    List<String> options = entries(loopc).toList();
    StringBuilder commands = new StringBuilder();
    for (CommandLine command : loopc.getSubcommands().values()) {
      CommandSpec spec = command.getCommandSpec();
      commands.append(entry(spec.qualifiedName(), spec.usageMessage().description()[0]));
      commands.append(
          entries(command)
              .filter(each -> !options.contains(each))
              .collect(joining("", ".RS\n", ".RE\n")));
    }
    return """
        .TH LOOPC 1
        .SH NAME
        loopc \\- compile Jasmin to assembly for x86-64, Cortex-M4 and RISC-V
        .SH SYNOPSIS
        .B loopc
        [\\fIOPTIONS\\fR] \\fIFILE\\fR.jazz [\\fB\\-o\\fR \\fIOUTPUT\\fR]
        .SH DESCRIPTION
        loopc compiles Jasmin, with run-time for loops and bit segments, for the GNU assembler.
        Without \\fB\\-o\\fR it only checks the program. It takes the options of jasminc.
        Unlike jasminc, it is not formally verified, but \\fB\\-\\-validate\\fR proves one compilation right.
        .SH OPTIONS
        %s.SH COMMANDS
        These are the options that the compiler lacks. \\fB\\-\\-help\\fR lists all that a command takes.

        %s.SH ENVIRONMENT
        %s%s%s%s%s.SH EXIT STATUS
        0 when done, 1 if the program is wrong, a proof fails, or a file cannot be read or written,
        2 for bad usage, 3 for a bug in loopc. A failed run leaves the output file as it was.
        """
        .formatted(
            String.join("", options),
            commands,
            entry("JASMINPATH", "NAME=DIR pairs as for -I, separated by colons."),
            entry("JAVA_HOME, LOOPC_JAVA_OPTS", "The Java runtime to use, and options for it."),
            entry("LOOPC_SERVER", "If 1, commands run in a resident compiler, which is faster."),
            entry("LOOPC_SERVER_IDLE", "The seconds after which that exits if it has no work."),
            entry("XDG_CACHE_HOME", "Where an archive that shortens start-up is kept."));
  }

  private static Stream<String> entries(CommandLine command) {
    return options(command.getCommandSpec())
        .map(option -> entry(usage(option), option.description()[0]));
  }

  private static String entry(String term, String text) {
    return ".TP\n\\fB" + term.replace("-", "\\-") + "\\fR\n\\&" + text + "\n";
  }
}
