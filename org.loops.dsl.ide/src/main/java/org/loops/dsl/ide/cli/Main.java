package org.loops.dsl.ide.cli;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.loops.dsl.PassFailure;
import org.loops.dsl.ide.terminal.Failure;
import org.loops.dsl.ide.terminal.Report;
import org.loops.dsl.ide.terminal.Terminal;
import org.loops.dsl.syntax.SourceParser;
import picocli.CommandLine;
import picocli.CommandLine.IHelpSectionRenderer;
import picocli.CommandLine.Model.UsageMessageSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** Parses the arguments, runs the command, and turns whatever happens into an exit status. */
public final class Main {
  static final int DONE = 0;
  static final int REFUSED = 1;
  static final int BAD_USAGE = 2;
  static final int BUG = 3;

  static final String OUTPUT_LOST = "cannot write to standard output";

  private static final Pattern WORD_OR_HELP = Pattern.compile("[a-z][a-z0-9-]*|--?help.*");

  private Main() {}

  /** Loading the grammar and declaring the options are most of a short run, so each gets a core. */
  public static void main(String[] arguments) throws InterruptedException {
    Thread grammar = new Thread(SourceParser::prepareGrammar);
    grammar.start();
    Terminal terminal = Terminal.ofProcess();
    CommandLine loopc = commandLine(List.of(arguments), terminal);
    SourceParser.prepareLexer();
    grammar.join();
    System.exit(run(loopc, List.of(arguments), terminal));
  }

  public static int run(List<String> arguments, Terminal terminal) {
    return run(commandLine(arguments, terminal), arguments, terminal);
  }

  private static int run(CommandLine loopc, List<String> arguments, Terminal terminal) {
    int status = loopc.execute(arguments.toArray(String[]::new));
    if (status != BAD_USAGE && terminal.report().isWanted()) {
      terminal.print(terminal.report().text(About.number(), status));
    }
    if (terminal.out().checkError() && status == DONE) {
      terminal.error(OUTPUT_LOST);
      return REFUSED;
    }
    return status;
  }

  /** Declaring the subcommands takes time, and most runs have no argument that could name one. */
  private static CommandLine commandLine(List<String> arguments, Terminal terminal) {
    if (arguments.indexOf("ct") == 0) {
      CommandLine loopc = new CommandLine(new CompileCommand(terminal));
      return speakingTo(terminal, loopc.addSubcommand(new SecretsCommand(terminal)));
    }
    return arguments.stream().anyMatch(WORD_OR_HELP.asMatchPredicate())
        ? commandLine(terminal)
        : speakingTo(terminal, new CommandLine(new CompileCommand(terminal)));
  }

  static CommandLine commandLine(Terminal terminal) {
    CommandLine loopc = new CommandLine(new CompileCommand(terminal));
    loopc.addSubcommand(new CheckCommand(terminal));
    loopc.addSubcommand(new TestCommand(terminal));
    loopc.addSubcommand(new ExplainCommand(terminal));
    loopc.addSubcommand(new SecretsCommand(terminal));
    loopc.addSubcommand(new ValidateCommand(terminal));
    loopc.addSubcommand(new LspCommand(terminal));
    loopc.addSubcommand(new ServerCommand(terminal));
    loopc.addSubcommand(new RunCommand(terminal));
    loopc.addSubcommand(new FormatCommand(terminal));
    return speakingTo(terminal, loopc);
  }

  private static CommandLine speakingTo(Terminal terminal, CommandLine loopc) {
    Map<String, IHelpSectionRenderer> help = new HashMap<>(loopc.getHelpSectionMap());
    help.put(UsageMessageSpec.SECTION_KEY_OPTION_LIST, Manual::optionList);
    return configured(loopc)
        .setHelpSectionMap(help)
        .setOut(terminal.out())
        .setErr(terminal.err())
        .setExecutionStrategy(Main::execute)
        .setParameterExceptionHandler((mistake, arguments) -> badUsage(mistake, terminal))
        .setExecutionExceptionHandler(
            (failure, command, parsed) -> failed(failure, parsed, terminal));
  }

  /** Only the last command runs, so whatever stands before its name would be ignored. */
  private static int execute(ParseResult parsed) {
    Integer help = CommandLine.executeHelpRequest(parsed);
    if (help != null) {
      return help;
    }
    if (parsed.hasSubcommand() && !parsed.matchedArgs().isEmpty()) {
      CommandLine command = parsed.subcommand().commandSpec().commandLine();
      throw new ParameterException(
          command,
          "`%s` must be the first argument, but `%s` stands before it"
              .formatted(command.getCommandName(), parsed.originalArgs().get(0)));
    }
    return new CommandLine.RunLast().execute(parsed);
  }

  /** As with jasminc, options have one dash and long names, and the last of a kind wins. */
  static CommandLine configured(CommandLine command) {
    return command
        .setPosixClusteredShortOptionsAllowed(false)
        .setOverwrittenOptionsAllowed(true)
        .setAllowSubcommandsAsOptionParameters(true)
        .setExpandAtFiles(false);
  }

  private static int badUsage(ParameterException mistake, Terminal terminal) {
    String message = mistake.getMessage();
    if (mistake instanceof UnmatchedArgumentException unmatched && unmatched.isUnknownOption()) {
      message = JasmincFlags.whyUnknown(unmatched.getUnmatched().get(0), mistake.getCommandLine());
    }
    terminal.error(Character.toLowerCase(message.charAt(0)) + message.substring(1));
    String command = mistake.getCommandLine().getCommandSpec().qualifiedName();
    terminal.err().println("Run `" + command + " --help` for the options.");
    return BAD_USAGE;
  }

  private static int failed(Exception failure, ParseResult parsed, Terminal terminal) {
    if (failure instanceof Failure) {
      terminal.error(failure.getMessage());
      return REFUSED;
    }
    if (failure.getCause() instanceof OutOfMemoryError) {
      terminal.error("out of memory; allow more with LOOPC_JAVA_OPTS=-Xmx4g");
      return BUG;
    }
    String where = failure instanceof PassFailure ? " " + failure.getMessage() : ": " + failure;
    String message =
        "internal error"
            + where.lines().findFirst().orElseThrow()
            + " (a bug in loopc; -debug shows where)";
    terminal.err().println("loopc: " + message);
    terminal.report().add(new Report.Remark(message, true));
    if (parsed.originalArgs().contains("-debug")) {
      failure.printStackTrace(terminal.err());
    }
    return BUG;
  }
}
