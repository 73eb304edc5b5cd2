package org.loops.dsl.ide.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.Stack;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.loops.dsl.Observer;
import org.loops.dsl.Options;
import org.loops.dsl.PassFailure;
import org.loops.dsl.Pipeline;
import org.loops.dsl.Warnings;
import org.loops.dsl.checks.secrets.Policy;
import org.loops.dsl.checks.secrets.SecretFlows;
import org.loops.dsl.driver.Processor;
import org.loops.dsl.driver.SecretsPipeline;
import org.loops.dsl.ide.terminal.Failure;
import org.loops.dsl.ide.terminal.Terminal;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Program;
import picocli.CommandLine.Command;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code loopc ct FILE}, with the options of jasmin-ct. */
@Command(
    name = "ct",
    preprocessor = SecretsCommand.Spellings.class,
    description = "Check that no secret shows in a branch, an address or the timing.")
final class SecretsCommand implements Callable<Integer> {
  /** These shape nothing but the machine code. */
  private static final List<String> OF_THE_CODE =
      List.of(
          "-O0",
          "-stack-zero",
          "-stack-zero-size",
          "-zero-registers",
          "--symbol-prefix",
          "-fvisibility",
          "-call-conv",
          "--cc",
          "-system",
          "-intel",
          "-g");

  /** jasmin-ct takes {@code -INAME=DIR}, {@code --help=plain}, and any clear start of an option. */
  static final class Spellings implements IParameterPreprocessor {
    @Override
    @SuppressWarnings("JdkObsolete") // picocli's signature.
    public boolean preprocess(
        Stack<String> arguments, CommandSpec command, ArgSpec none, Map<String, Object> info) {
      command.parser().abbreviatedOptionsAllowed(true);
      arguments.replaceAll(
          each -> each.replaceFirst("^-I(?=[^=])", "-I=").replaceFirst("^--help=.*", "--help"));
      return new ParamFlags.Attached().preprocess(arguments, command, none, info);
    }
  }

  @Spec CommandSpec command;

  @Parameters(paramLabel = "FILE", description = "The program.")
  Path file;

  @Option(names = "--sct", description = "Also under misspeculation (Spectre v1).")
  boolean speculative;

  @Option(names = "--doit", description = "Allow secrets only in Intel's DOIT instructions.")
  boolean doit;

  @Option(
      names = {"--slice", "--only", "--on"},
      paramLabel = "FUNCTION",
      description = "Check only this one and its callees.")
  List<String> sliced = new ArrayList<>();

  @Option(names = "--infer", description = "Infer the types that export functions lack.")
  boolean infers;

  @Option(names = "--print", description = "Print the types of the export or sliced functions.")
  boolean prints;

  @Option(names = "--print-all", description = "Print the types of all functions.")
  boolean printsAll;

  @Option(
      names = "--after",
      paramLabel = "PASS",
      description = "typing (default), or unroll to inline and unroll first.")
  String after = "typing";

  @Option(names = "--source-only", description = "Do not compile and check the machine code.")
  boolean sourceOnly;

  @Option(names = "-O0", description = "Check the code that -O0 gives.")
  boolean literal;

  @Option(names = "-werror", description = "Treat warnings as errors.")
  boolean warningsAreErrors;

  @Option(names = "-nowarning", description = "Turn the warnings off.")
  boolean isQuiet;

  @Option(
      names = {"-version", "--version"},
      help = true,
      description = "Print the version.")
  boolean printsVersion;

  // The other spellings of jasmin-ct, which would crowd the help.

  @Option(names = "--include", hidden = true)
  List<String> included = new ArrayList<>();

  @Option(names = "--speculative", hidden = true)
  void speculative(boolean given) {
    speculative = given;
  }

  @Option(names = "--compile", hidden = true)
  void compile(String pass) {
    after = pass;
  }

  @Option(names = "--arch", hidden = true)
  void architecture(String name) {
    target.arch.name = completed(name, Stream.of(Processor.values()).map(String::valueOf).toList());
  }

  @Option(
      names = {"--cc", "--call-conv"},
      hidden = true)
  void convention(String name) {
    target.convention =
        completed(name, List.copyOf(Processor.X86_64.backEnd().conventions().keySet()));
  }

  /** jasmin-ct keeps quiet about warnings without it. */
  @Option(names = "--warn", hidden = true)
  boolean warns;

  @Option(names = "-debug", hidden = true)
  boolean debug;

  @Mixin Libraries libraries = new Libraries();
  @Mixin ParamFlags params = new ParamFlags();
  @Mixin TargetFlags target = new TargetFlags();
  @Mixin SpillFlags spills = new SpillFlags();
  @Mixin MessageFlags messages = new MessageFlags();

  private Terminal terminal;

  SecretsCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    terminal = messages.applyTo(terminal);
    if (printsVersion) {
      terminal.print(About.version());
      return Main.DONE;
    }
    libraries.given.addAll(included);
    SecretsPipeline.Request request = request();
    Warnings warnings =
        new Warnings(isQuiet ? Set.of() : Warnings.DEFAULT.enabled(), warningsAreErrors);
    Options options = options(warnings);
    Libraries.warnings(terminal.environment()).forEach(message -> terminal.warn(message, warnings));
    CompileCommand.requireReadable(file, terminal.caller());
    try {
      // Some of the front end's warnings are errors here, so it must give them all.
      Pipeline.Checked source = Pipeline.check(file, options(Warnings.DEFAULT), Observer.NONE);
      SecretsPipeline.Verdict verdict = SecretsPipeline.check(source, options, request);
      terminal.reportAll(verdict.diagnostics(), options.warnings()::isFatal, source.source());
      if (verdict.isRefused()) {
        return Main.REFUSED;
      }
      requireChecked(verdict.written());
      verdict.typings().stream().filter(this::isPrinted).forEach(this::print);
      return Main.DONE;
    } catch (PassFailure bug) {
      terminal.report(bug.diagnostics());
      throw bug;
    }
  }

  private SecretsPipeline.Request request() {
    for (String option : sourceOnly ? OF_THE_CODE : List.<String>of()) {
      if (command.commandLine().getParseResult().hasMatchedOption(option)) {
        throw new ParameterException(
            command.commandLine(),
            option + " is for the machine code, which --source-only leaves out");
      }
    }
    Map<String, Boolean> passes = new HashMap<>();
    // Before inlining, the levels are still those of the program as it is written.
    JasmincPasses.between("typing", "inline").forEach(pass -> passes.put(pass, false));
    JasmincPasses.between("inline", "stkalloc").forEach(pass -> passes.put(pass, true));
    return new SecretsPipeline.Request(
        new Policy(
            speculative,
            doit,
            infers,
            Choice.of(command, "--after", completed(after, passes.keySet()), passes) || doit),
        !sourceOnly);
  }

  /** jasmin-ct takes any clear start of a value too. */
  private static String completed(String start, Collection<String> words) {
    List<String> found = words.stream().filter(word -> word.startsWith(start)).toList();
    return found.size() == 1 ? found.get(0) : start;
  }

  private Options options(Warnings warnings) {
    return Options.builder()
        .libraries(libraries.directories(terminal.environment()))
        .params(params.values)
        .sources(terminal.caller())
        .slice(sliced)
        .autoSpill(spills.choice())
        .optimise(!literal)
        .target(target.options())
        .warnings(warnings)
        .build();
  }

  /** A check of nothing must not pass. */
  private void requireChecked(Program checked) {
    for (String name : sliced) {
      if (checked.functions().stream().noneMatch(each -> each.isNamed(name))) {
        throw new Failure("there is no function `" + name + "`");
      }
    }
    if (checked.functions().isEmpty()) {
      throw new Failure(file + " has no function to check");
    }
  }

  /** The verdict on an export function means little without the type that was inferred for it. */
  private boolean isPrinted(SecretFlows.Typing typing) {
    Function function = typing.function();
    boolean isEntry =
        sliced.isEmpty() ? function.isExported() : sliced.stream().anyMatch(function::isNamed);
    return printsAll || (prints && isEntry) || (function.isExported() && typing.isInferred());
  }

  private void print(SecretFlows.Typing typing) {
    terminal.print("%s fn %s\n".formatted(typing.annotation(), typing.function().name()));
  }
}
