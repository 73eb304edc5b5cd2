package org.loops.dsl.ide.cli;

import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.loops.dsl.Observer;
import org.loops.dsl.Options;
import org.loops.dsl.Pipeline;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.driver.AssemblyOptions;
import org.loops.dsl.driver.Driver;
import org.loops.dsl.frontend.context.IgnoredAnnotation;
import org.loops.dsl.ide.terminal.Failure;
import org.loops.dsl.ide.terminal.Terminal;
import org.loops.dsl.interpreter.TestRunner;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Program;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code loopc test FILE...}. It prints a line for each test, and goes on after a failure. */
@Command(
    name = "test",
    customSynopsis = "loopc test [OPTIONS] FILE.jazz...",
    description = "Run each #[test] function in the reference interpreter.")
final class TestCommand implements Callable<Integer> {
  @Spec CommandSpec command;

  @Parameters(paramLabel = "FILE", arity = "1..*", description = "The programs.")
  List<Path> files = List.of();

  @Option(
      names = "--filter",
      paramLabel = "REGEX",
      description = "Run only the tests whose name has a match.")
  String filter = "";

  @Option(
      names = "--steps",
      paramLabel = "N",
      description = "Stop a test after N steps (default: " + TestRunner.DEFAULT_STEPS + ").")
  long steps = TestRunner.DEFAULT_STEPS;

  @Mixin ArchFlag arch = new ArchFlag();
  @Mixin Libraries libraries = new Libraries();
  @Mixin ParamFlags params = new ParamFlags();
  @Mixin WarningFlags warnings = new WarningFlags();
  @Mixin MessageFlags messages = new MessageFlags();

  private Terminal terminal;

  TestCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    terminal = messages.applyTo(terminal);
    if (steps < 1) {
      throw new ParameterException(command.commandLine(), "--steps must be at least 1");
    }
    Predicate<String> isWanted = pattern().asPredicate();
    Options options =
        Options.builder()
            .libraries(libraries.directories(terminal.environment()))
            .target(AssemblyOptions.of(arch.processor(command)))
            .params(params.values)
            .sources(terminal.caller())
            .warnings(warnings.warnings())
            .build();
    Libraries.warnings(terminal.environment())
        .forEach(message -> terminal.warn(message, options.warnings()));
    Score score = new Score(terminal);
    score.forEach(files, file -> run(file, read(file, options), isWanted, score));
    if (score.isEmpty()) {
      terminal.error(
          filter.isEmpty() ? "there is no `#[test]` function" : "no test matches `" + filter + "`");
    }
    return score.finish();
  }

  private Pattern pattern() {
    try {
      return Pattern.compile(filter);
    } catch (PatternSyntaxException mistake) {
      throw new ParameterException(
          command.commandLine(),
          "`--filter %s` is no regular expression: %s".formatted(filter, mistake.getDescription()));
    }
  }

  /**
   * A {@code #[test]} that the compiler ignores is an error here, since that test would not run.
   */
  private Program read(Path file, Options options) {
    CompileCommand.requireReadable(file, terminal.caller());
    Pipeline.Checked checked = Pipeline.check(file, options, Observer.NONE);
    Set<Diagnostic> found = new LinkedHashSet<>(checked.diagnostics());
    List<Diagnostic> lost =
        checked.source().ignoredAnnotations().stream()
            .filter(each -> each.meant() == KnownAnnotation.TEST)
            .map(IgnoredAnnotation::warning)
            .toList();
    found.addAll(lost);
    terminal.report(
        List.copyOf(found),
        each -> options.warnings().isFatal(each) || lost.contains(each),
        checked.source());
    if (checked.isRefused() || !lost.isEmpty()) {
      throw new Failure(file + " has errors, so its tests are not run");
    }
    return checked.source().program();
  }

  private void run(Path file, Program program, Predicate<String> isWanted, Score score) {
    TestRunner runner = new TestRunner(program, steps, terminal.caller()::isGone);
    for (Function test : program.functions()) {
      if (test.isTest() && isWanted.test(test.name())) {
        Optional<Diagnostic> failure = Driver.onDeepStack(() -> runner.failure(test));
        String outcome = failure.isEmpty() ? "ok" : "FAILED";
        terminal.print("%s: %s ... %s\n".formatted(file, test.name(), outcome));
        terminal.report(failure.stream().toList());
        score.add(failure.isEmpty());
      }
    }
  }
}
