package org.loops.dsl.driver;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.loops.dsl.Observer;
import org.loops.dsl.Options;
import org.loops.dsl.Pass;
import org.loops.dsl.PassFailure;
import org.loops.dsl.Step;
import org.loops.dsl.Validation;
import org.loops.dsl.arch.Abi;
import org.loops.dsl.arch.Feature;
import org.loops.dsl.backend.BackEnd;
import org.loops.dsl.backend.debug.DebugNotes;
import org.loops.dsl.checks.safety.SafetyChecker;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.frontend.Analysis;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Program;
import org.loops.dsl.machine.Frame;

/**
 * One compilation under way. It times, dumps and checks each step, and keeps what outlives them.
 */
final class Run {
  private final Options options;
  private final Observer observer;
  private final Pass last;
  private final Reporter reporter = new Reporter();
  private Duration timeOfPass = Duration.ZERO;

  // What a step leaves for a later one, or for the result.
  Analysis analysis;
  Program source;
  final Optional<Evidence> evidence;
  Optional<DebugNotes> debug = Optional.empty();
  Optional<Validation> validation = Optional.empty();
  Optional<SafetyChecker.Report> safety = Optional.empty();
  Optional<String> plain = Optional.empty();
  Map<String, Frame> frames = Map.of();
  Set<String> compiled = Set.of();
  Map<String, List<Feature>> features = Map.of();

  Run(Options options, Observer observer, Pass last) {
    this.options = options;
    this.observer = observer;
    this.last = last;
    this.evidence = options.validation().map(request -> new Evidence());
  }

  Options options() {
    return options;
  }

  BackEnd backEnd() {
    return options.target().processor().backEnd();
  }

  Abi convention() {
    return backEnd().conventions().get(options.target().convention());
  }

  Set<String> clearingRegisters() {
    return source.functions().stream()
        .filter(Function::isExported)
        .filter(
            each ->
                options.target().zeroRegisters() || each.site().has(KnownAnnotation.ZERO_REGISTERS))
        .map(Function::name)
        .collect(Collectors.toSet());
  }

  Reporter reporter() {
    return reporter;
  }

  Observer observer() {
    return observer;
  }

  boolean reaches(Pass pass) {
    return pass.compareTo(last) <= 0;
  }

  boolean isCancelled() {
    return observer.isCancelled();
  }

  <T> T step(Step step, boolean endsPass, Supplier<T> work, Chain.Form<T> form) {
    if (observer.isCancelled()) {
      throw new CancellationException();
    }
    long start = System.nanoTime();
    T result = observer.revise(step, blaming(step.pass(), work));
    Duration time = Duration.ofNanos(System.nanoTime() - start);
    Supplier<String> dump = () -> blaming(step.pass(), () -> form.printer().apply(result));
    observer.finished(step, time, dump);
    timeOfPass = timeOfPass.plus(time);
    if (endsPass) {
      observer.finished(step.pass(), timeOfPass, dump);
      timeOfPass = Duration.ZERO;
    }
    if (options.verify()) {
      blaming(step.pass(), () -> form.verified(result));
    }
    return result;
  }

  <T> T blaming(Pass pass, Supplier<T> work) {
    try {
      return work.get();
    } catch (CancellationException overtaken) {
      throw overtaken;
    } catch (RuntimeException | Error fault) {
      throw new PassFailure(pass, fault, diagnostics());
    }
  }

  List<Diagnostic> diagnostics() {
    return options.warnings().select(reporter.diagnostics());
  }

  boolean isRefused() {
    return diagnostics().stream().anyMatch(options.warnings()::isFatal);
  }
}
