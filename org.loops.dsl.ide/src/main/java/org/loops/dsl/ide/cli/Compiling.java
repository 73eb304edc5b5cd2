package org.loops.dsl.ide.cli;

import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.loops.dsl.Compilation;
import org.loops.dsl.Observer;
import org.loops.dsl.Options;
import org.loops.dsl.Pass;
import org.loops.dsl.PassFailure;
import org.loops.dsl.Pipeline;
import org.loops.dsl.Validation;
import org.loops.dsl.driver.AllChecks;
import org.loops.dsl.frontend.Analysis;
import org.loops.dsl.ide.terminal.Failure;
import org.loops.dsl.ide.terminal.Terminal;
import org.loops.dsl.ir.Function;

/** One run of the compiler for a command, with its messages and verdicts. */
final class Compiling {
  private final Flags flags;
  private final Terminal terminal;
  private final Options options;
  private final Observer observer;

  Compiling(Flags flags, Tracing tracing, Terminal terminal) {
    this.flags = flags;
    this.terminal = terminal;
    this.options = flags.options(terminal);
    this.observer = tracing.observer(terminal);
  }

  Options options() {
    return options;
  }

  Pipeline.Checked check(Path entry) {
    return on(entry, () -> Pipeline.check(entry, options, observer));
  }

  AllChecks.Result checkAll(Path entry) {
    return on(entry, () -> AllChecks.run(entry, options, observer));
  }

  /** Hands the result on if all that was asked for holds, and gives the exit status. */
  int run(Path entry, Pass last, PrintWriter verdicts, Consumer<Compilation> delivery) {
    Compilation result = on(entry, () -> Pipeline.compileUntil(last, entry, options, observer));
    terminal.report(result.diagnostics(), options.warnings()::isFatal, result.source());
    result.safety().ifPresent(report -> terminal.err().append(report.text()).flush());
    result.validation().ifPresent(found -> verdicts.append(found.text()).flush());
    if (result.isRefused()) {
      return result.validation().filter(Validation::showsBug).isPresent() ? Main.BUG : Main.REFUSED;
    }
    checkSlices(result.source());
    if (result.safety().filter(report -> report.verdicts().isEmpty()).isPresent()) {
      throw new Failure("-checksafety: there is no export function to check");
    }
    if (flags.validation.validates && result.validation().filter(Validation::holds).isEmpty()) {
      throw new Failure(entry + " has no export function to validate");
    }
    delivery.accept(result);
    return Main.DONE;
  }

  private <T> T on(Path entry, Supplier<T> work) {
    Libraries.warnings(terminal.environment())
        .forEach(message -> terminal.warn(message, options.warnings()));
    if (!flags.safety.checks && !flags.safety.parameters.isEmpty()) {
      terminal.warn("-safetyparam does nothing without -checksafety", options.warnings());
    }
    CompileCommand.requireReadable(entry, terminal.caller());
    try {
      return work.get();
    } catch (PassFailure bug) {
      terminal.report(bug.diagnostics());
      throw bug;
    }
  }

  /** A check must not pass without having seen each function that is named. */
  void checkSlices(Analysis source) {
    for (String name : options.slice()) {
      Optional<Function> named =
          source.program().functions().stream().filter(each -> each.isNamed(name)).findFirst();
      if (flags.check().isPresent() && named.filter(Function::isExported).isEmpty()) {
        throw new Failure("-slice: there is no export function `" + name + "` to check");
      }
      if (named.isEmpty()) {
        terminal.warn("-slice: there is no function `" + name + "`", options.warnings());
      }
    }
  }
}
