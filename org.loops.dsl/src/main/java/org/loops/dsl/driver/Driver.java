package org.loops.dsl.driver;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.loops.dsl.Compilation;
import org.loops.dsl.Observer;
import org.loops.dsl.Options;
import org.loops.dsl.Pass;
import org.loops.dsl.Pipeline;
import org.loops.dsl.Product;
import org.loops.dsl.Step;
import org.loops.dsl.backend.debug.DebugNotes;
import org.loops.dsl.backend.emit.Assembly;
import org.loops.dsl.checks.bounds.ConstantBounds;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.frontend.Analysis;
import org.loops.dsl.frontend.FrontEnd;
import org.loops.dsl.interpreter.Execs;
import org.loops.dsl.ir.Program;
import org.loops.dsl.lowering.vector.plan.VectorUnit.Allocator;
import org.loops.dsl.plain.EmptyArrays;
import org.loops.dsl.plain.PlainJasmin;
import org.loops.dsl.validator.Stages;

/**
 * Runs the passes in their order, and times, dumps and checks each. A pass drops the functions that
 * it finds wrong and the rest go on, so that one run reports all independent errors.
 */
public final class Driver {
  /** The passes recurse on the tree. The system commits only the pages that they touch. */
  private static final long STACK_BYTES = 512L << 20;

  private Driver() {}

  public static Compilation compileUntil(
      Pass last, Path entry, Options options, Observer observer) {
    Run run = new Run(options, observer, last);
    return onDeepStack(() -> afterFrontEnd(frontEnd(entry, run, /* endsPass= */ false), run));
  }

  public static Compilation compile(Pipeline.Checked checked, Options options, Observer observer) {
    return compileUntil(Pass.VALIDATION, checked, options, observer);
  }

  static Compilation compileUntil(
      Pass last, Pipeline.Checked checked, Options options, Observer observer) {
    Run run = new Run(options, observer, last);
    checked.diagnostics().forEach(run.reporter()::report);
    return onDeepStack(() -> afterFrontEnd(checked.source(), run));
  }

  public static Pipeline.Checked check(Path entry, Options options, Observer observer) {
    Run run = new Run(options, observer, Pass.FRONTEND);
    Analysis source = onDeepStack(() -> frontEnd(entry, run, /* endsPass= */ true));
    return new Pipeline.Checked(source, run.diagnostics(), run.isRefused());
  }

  /** Takes a typed program, or a part of one, whose errors a compilation has reported. */
  public static PlainJasmin plainJasmin(Program typed) {
    Program lowered =
        TreePasses.lower(VectorPass.run(typed, Allocator.JASMINC, new Reporter()).program());
    return PlainJasmin.of(
        typed, lowered, VectorPass.INLINING, Processor.of(typed.target()).plain());
  }

  /** What the validator would be given, unless the program is refused. */
  public static Optional<Stages> stages(Path entry, Options options) {
    Run run = new Run(options.toBuilder().validate().build(), Observer.NONE, Pass.EMISSION);
    Compilation done =
        onDeepStack(() -> afterFrontEnd(frontEnd(entry, run, /* endsPass= */ false), run));
    return run.evidence.filter(any -> !done.isRefused()).map(it -> it.stages(done.assembly(), run));
  }

  /** Those of x86-64. Every other target has some of them. */
  public static List<Step> steps() {
    return Stream.of(
            List.of(Passes.FRONT_END),
            Passes.table(Processor.X86_64.backEnd()).steps(),
            Passes.VALIDATION.steps())
        .flatMap(List::stream)
        .toList();
  }

  private static Analysis frontEnd(Path entry, Run run, boolean endsPass) {
    FrontEnd.Options options = run.options().source();
    Supplier<Analysis> analyse =
        () -> {
          Analysis read =
              FrontEnd.analyse(
                  entry,
                  options,
                  run.backEnd().target(),
                  TreePasses::expandOnTrial,
                  run.reporter());
          return run.options().target().features().runsVectorLoops() ? read : PlainLoops.of(read);
        };
    Analysis source =
        run.step(Passes.FRONT_END, endsPass, analyse, Passes.TYPED.of(Analysis::program));
    if (options.strict()) {
      EmptyArrays.refuse(source.program(), run.reporter());
    }
    if (run.options().safety().isEmpty()) {
      run.blaming(Pass.FRONTEND, () -> ConstantBounds.warnings(source.program()))
          .forEach(run.reporter()::report);
    }
    return source;
  }

  private static Compilation afterFrontEnd(Analysis source, Run run) {
    run.analysis = source;
    String evaluations =
        run.reporter().hasErrors() || !run.reaches(Pass.LOWERING)
            ? ""
            : Execs.run(source.program(), run.reporter(), run::isCancelled);
    Program sliced = Slicing.slice(source.program(), run.options().slice());

    run.evidence.ifPresent(kept -> kept.typed = sliced);
    if (run.options().target().describesVariables()) {
      Path folder = run.options().source().sources().absolute(Path.of(""));
      run.debug =
          Optional.of(new DebugNotes(sliced, source.files().get(0).name(), folder.toString()));
    }
    Optional<Assembly> assembly = Passes.table(run.backEnd()).run(sliced, run);
    assembly.ifPresent(text -> Passes.VALIDATION.run(text, run));
    Map<Product, String> products =
        run.blaming(Pass.EMISSION, () -> Products.of(sliced, assembly, run));
    return new Compilation(
        source,
        run.frames,
        run.compiled,
        assembly.orElse(new Assembly(List.of())),
        evaluations,
        run.diagnostics(),
        run.isRefused(),
        products,
        run.safety,
        run.validation);
  }

  static Thread deepThread(Runnable task) {
    return new Thread(null, task, "loopc", STACK_BYTES);
  }

  /** For any work that walks a program, which may nest as deeply as the front end allows. */
  public static <T> T onDeepStack(Supplier<T> work) {
    try {
      return CompletableFuture.supplyAsync(work, task -> deepThread(task).start()).join();
    } catch (CompletionException failure) {
      throw failure.getCause() instanceof RuntimeException cause ? cause : failure;
    }
  }
}
