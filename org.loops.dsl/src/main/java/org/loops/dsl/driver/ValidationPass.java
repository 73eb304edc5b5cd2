package org.loops.dsl.driver;

import com.google.common.base.CharMatcher;
import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.loops.dsl.Validation;
import org.loops.dsl.backend.emit.Assembly;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Site;
import org.loops.dsl.validator.Leg;
import org.loops.dsl.validator.Stages;
import org.loops.dsl.validator.Validator;
import org.loops.dsl.validator.report.Explainer;
import org.loops.dsl.validator.report.PairedTexts;
import org.loops.dsl.validator.report.Reference;

/** The last step: runs the validator's legs side by side, and reports what is not proved. */
final class ValidationPass {
  private static final Duration TICK = Duration.ofMillis(100);

  private final Run run;
  private final Validation.Request request;
  private final AtomicBoolean isAbandoned = new AtomicBoolean();
  private final Map<String, Validation.Verdict> verdicts = new LinkedHashMap<>();

  private ValidationPass(Run run, Validation.Request request) {
    this.run = run;
    this.request = request;
  }

  /** Hands the assembly on. A refused program has nothing to prove. */
  static Assembly run(Assembly assembly, Run run) {
    Optional<Validation.Request> request = run.options().validation();
    if (request.isPresent() && !run.isRefused()) {
      run.validation = Optional.of(new ValidationPass(run, request.get()).validate(assembly));
    }
    return assembly;
  }

  private Validation validate(Assembly assembly) {
    Stages stages = run.evidence.orElseThrow().stages(assembly, run);
    stages.exports().forEach(each -> verdicts.put(each.name(), Validation.Verdict.UNPROVED));
    read(stages, assembly).ifPresent(texts -> prove(stages.withCode(texts.code()), texts));
    return new Validation(request, Collections.unmodifiableMap(verdicts));
  }

  private Optional<PairedTexts> read(Stages stages, Assembly own) {
    List<Optional<Site>> sites = new ArrayList<>();
    for (Assembly.Line line : own.lines()) {
      sites.addAll(Collections.nCopies(1 + CharMatcher.is('\n').countIn(line.text()), line.site()));
    }
    try {
      return Optional.of(
          new PairedTexts(stages.code(), request.assembly(), line -> sites.get(line - 1)));
    } catch (Refusal unreadable) {
      Diagnostic why = unreadable.diagnostic();
      run.reporter()
          .report(
              Diagnostic.of(
                  Code.UNREADABLE_ASSEMBLY, why.span(), "cannot read this line: " + why.message()));
      return Optional.empty();
    }
  }

  private void prove(Stages stages, PairedTexts texts) {
    Validator validator = new Validator(stages, request.budget(), isAbandoned::get);
    Reference source = new InterpretedSource(stages.typed(), run::isCancelled);
    Explainer explainer = new Explainer(validator, texts, source, run::isCancelled);
    List<Function> open = new ArrayList<>();
    for (Function export : stages.exports()) {
      explainer
          .glance(export)
          .ifPresentOrElse(found -> refuse(export, found), () -> open.add(export));
    }
    runLegs(validator, open);
    for (Function export : open) {
      validator
          .failure(export)
          .ifPresentOrElse(
              failure -> refuse(export, explainer.explain(export, failure)),
              () -> verdicts.put(export.name(), Validation.Verdict.VALIDATED));
    }
    for (Function function : validator.neverSafe()) {
      String message = "no run of `%s` is safe and ends, so its proof says nothing";
      run.reporter()
          .report(
              function
                  .site()
                  .diagnostic(Code.NEVER_SAFE, message.formatted(function.name()))
                  .cure("`-checksafety` shows what is unsafe"));
    }
  }

  private void refuse(Function export, Diagnostic complaint) {
    run.reporter().report(complaint);
    verdicts.put(export.name(), verdict(complaint));
  }

  private static Validation.Verdict verdict(Diagnostic complaint) {
    return switch (complaint.code()) {
      case CODE_DIFFERS -> Validation.Verdict.DIFFERS;
      case OUT_OF_BUDGET -> Validation.Verdict.OUT_OF_BUDGET;
      default -> Validation.Verdict.UNPROVED;
    };
  }

  /** Only this thread speaks to the observer. */
  private void runLegs(Validator validator, List<Function> exports) {
    int threads = Math.min(Runtime.getRuntime().availableProcessors(), Leg.values().length);
    ExecutorService pool = Executors.newFixedThreadPool(threads, Driver::deepThread);
    AtomicInteger done = new AtomicInteger();
    int all = validator.proofs();
    try {
      List<Future<?>> legs = new ArrayList<>();
      for (Leg leg : Leg.values()) {
        legs.add(pool.submit(() -> validator.run(leg, exports, done::incrementAndGet)));
      }
      pool.shutdown();
      while (!Uninterruptibles.awaitTerminationUninterruptibly(pool, TICK)) {
        if (run.isCancelled()) {
          throw new CancellationException();
        }
        run.observer().validating(done.get(), all);
      }
      legs.forEach(Futures::getUnchecked);
    } catch (CancellationException overtaken) {
      isAbandoned.set(true);
      throw overtaken;
    } finally {
      run.observer().validating(all, all);
    }
  }
}
