package org.loops.dsl.driver;

import java.nio.file.Path;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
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
import org.loops.dsl.arch.Target;
import org.loops.dsl.checks.bounds.ConstantBounds;
import org.loops.dsl.checks.safety.SafetyChecker;
import org.loops.dsl.frontend.Analysis;
import org.loops.dsl.frontend.FrontEnd;
import org.loops.dsl.interpreter.Execs;
import org.loops.dsl.ir.ArgumentAlignments;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Verifier;
import org.loops.dsl.x86.emit.Assembly;
import org.loops.dsl.x86.emit.CHeader;
import org.loops.dsl.x86.emit.ExportInfo;
import org.loops.dsl.x86.isa.X86;

/**
 * Runs the passes in their order, and times, dumps and checks each. A pass drops the functions that
 * it finds wrong and the rest go on, so that one run reports all independent errors.
 */
public final class Driver {
  /** The one processor that loopc compiles for. */
  public static final Target TARGET = X86.TARGET;

  /** The passes recurse on the tree. The system commits only the pages that they touch. */
  private static final long STACK_BYTES = 512L << 20;

  private Driver() {}

  public static Compilation compileUntil(
      Pass last, Path entry, Options options, Observer observer) {
    Run run = new Run(options, observer, last);
    return onDeepStack(() -> backEnd(frontEnd(entry, run), run));
  }

  public static Compilation compile(Pipeline.Checked checked, Options options, Observer observer) {
    Run run = new Run(options, observer, Pass.EMISSION);
    checked.diagnostics().forEach(run.reporter()::report);
    return onDeepStack(() -> backEnd(checked.source(), run));
  }

  public static Pipeline.Checked check(Path entry, Options options, Observer observer) {
    Run run = new Run(options, observer, Pass.FRONTEND);
    Analysis source = onDeepStack(() -> frontEnd(entry, run));
    return new Pipeline.Checked(source, run.diagnostics(), run.isRefused());
  }

  public static List<Step> steps() {
    return Stream.concat(Stream.of(Passes.FRONT_END), Passes.TABLE.steps().stream()).toList();
  }

  private static Analysis frontEnd(Path entry, Run run) {
    Analysis source =
        run.step(
            Passes.FRONT_END,
            () ->
                FrontEnd.analyse(
                    entry,
                    run.options().source(),
                    TARGET,
                    TreePasses::expandOnTrial,
                    run.reporter()),
            TreePasses.tree(Verifier.Stage.TYPED).of(Analysis::program));
    if (run.options().safety().isEmpty()) {
      run.blaming(Pass.FRONTEND, () -> ConstantBounds.warnings(source.program()))
          .forEach(run.reporter()::report);
    }
    return source;
  }

  private static Compilation backEnd(Analysis source, Run run) {
    String evaluations =
        run.reporter().hasErrors() || !run.reaches(Pass.LOWERING)
            ? ""
            : Execs.run(source.program(), run.reporter(), run::isCancelled);
    Program sliced = Slicing.slice(source.program(), run.options().slice());
    SafetyPipeline checker = new SafetyPipeline(source, sliced, run);
    Optional<SafetyChecker.Report> safety = checker.prove();
    Optional<Assembly> assembly = Passes.TABLE.run(sliced, run);
    ArgumentAlignments alignments = checker.alignments(safety);
    Map<Product, String> products = new EnumMap<>(Product.class);
    for (Product product : run.isRefused() ? Set.<Product>of() : run.options().products()) {
      run.blaming(
              Pass.EMISSION,
              () -> text(product, source, sliced, assembly, alignments, run.options()))
          .ifPresent(text -> products.put(product, text));
    }
    return new Compilation(
        source,
        run.frames(),
        run.compiled(),
        assembly.orElse(new Assembly(List.of())),
        evaluations,
        run.diagnostics(),
        run.isRefused(),
        Collections.unmodifiableMap(products),
        safety);
  }

  private static Optional<String> text(
      Product product,
      Analysis source,
      Program sliced,
      Optional<Assembly> assembly,
      ArgumentAlignments alignments,
      Options options) {
    return switch (product) {
      case ASM -> assembly.map(Assembly::text);
      case JASMIN ->
          Optional.of(
              PlainPipeline.run(sliced)
                  .text(
                      source.transcript(),
                      AssemblyOptions.of(options.target()).forTarget(options.optimise()).debug()));
      case HEADER ->
          Optional.of(
              CHeader.of(
                  sliced,
                  alignments,
                  AssemblyOptions.of(options.target()).forTarget(options.optimise())));
      case EXPORT_INFO ->
          assembly.map(done -> ExportInfo.json(sliced, alignments, Params.of(source.symbols())));
    };
  }

  /** For any work that walks a program, which may nest as deeply as the front end allows. */
  public static <T> T onDeepStack(Supplier<T> work) {
    try {
      return CompletableFuture.supplyAsync(
              work, task -> new Thread(null, task, "loopc", STACK_BYTES).start())
          .join();
    } catch (CompletionException failure) {
      throw failure.getCause() instanceof RuntimeException cause ? cause : failure;
    }
  }
}
