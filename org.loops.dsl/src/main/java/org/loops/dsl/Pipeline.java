package org.loops.dsl;

import static java.util.stream.Collectors.toUnmodifiableSet;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import java.util.function.Supplier;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.expansion.Expansion;
import org.loops.dsl.frontend.Analysis;
import org.loops.dsl.frontend.FrontEnd;
import org.loops.dsl.interpreter.Execs;
import org.loops.dsl.ir.Printer;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Verifier;
import org.loops.dsl.lowering.Lowering;
import org.loops.dsl.machine.Frame;
import org.loops.dsl.machine.LaidOutProgram;
import org.loops.dsl.machine.MachineFunction;
import org.loops.dsl.machine.MachinePrinter;
import org.loops.dsl.machine.MachineProgram;
import org.loops.dsl.memory.MemoryLayout;
import org.loops.dsl.regalloc.Allocation;
import org.loops.dsl.x86.emit.Assembly;
import org.loops.dsl.x86.emit.CHeader;
import org.loops.dsl.x86.emit.Emission;
import org.loops.dsl.x86.emit.ExportInfo;
import org.loops.dsl.x86.emit.Peepholes;
import org.loops.dsl.x86.isa.CallingConvention;
import org.loops.dsl.x86.select.Selection;

/**
 * Runs the passes in their order, and times, dumps and checks each. A pass drops the functions that
 * it finds wrong and the rest go on, so that one run reports all independent errors.
 */
public final class Pipeline {
  /** The passes recurse on the tree. The system commits only the pages that they touch. */
  private static final long STACK_BYTES = 512L << 20;

  /** The result of the front end alone. */
  public record Checked(Analysis source, List<Diagnostic> diagnostics, boolean isRefused) {}

  private final Options options;
  private final Observer observer;
  private final Pass last;
  private final Reporter reporter = new Reporter();
  private Map<String, Frame> frames = Map.of();

  private Pipeline(Options options, Observer observer, Pass last) {
    this.options = options;
    this.observer = observer;
    this.last = last;
  }

  /** Throws {@link PassFailure} for a fault of loopc's own, and nothing for one of the program. */
  public static Compilation compile(Path entry, Options options, Observer observer) {
    return compileUntil(Pass.EMISSION, entry, options, observer);
  }

  /** Stops after that pass. Before the last one, there is no assembly and no export information. */
  public static Compilation compileUntil(
      Pass last, Path entry, Options options, Observer observer) {
    Pipeline pipeline = new Pipeline(options, observer, last);
    return onDeepStack(() -> pipeline.backEnd(pipeline.frontEnd(entry)));
  }

  /** Goes on from where {@link #check} has stopped, under the same options. */
  public static Compilation compile(Checked checked, Options options, Observer observer) {
    Pipeline pipeline = new Pipeline(options, observer, Pass.EMISSION);
    checked.diagnostics().forEach(pipeline.reporter::report);
    return onDeepStack(() -> pipeline.backEnd(checked.source()));
  }

  public static Checked check(Path entry, Options options, Observer observer) {
    Pipeline pipeline = new Pipeline(options, observer, Pass.FRONTEND);
    Analysis source = onDeepStack(() -> pipeline.frontEnd(entry));
    return new Checked(source, pipeline.diagnostics(), pipeline.isRefused());
  }

  /** No variable holds a form in between, so each is freed as soon as the next is made. */
  private Compilation backEnd(Analysis source) {
    String evaluations =
        reporter.hasErrors() || last == Pass.FRONTEND
            ? ""
            : Execs.run(source.program(), reporter, observer::isCancelled);
    Optional<MachineProgram> code =
        Optional.of(source)
            .flatMap(ifReached(Pass.LOWERING, this::lower))
            .flatMap(ifReached(Pass.EXPANSION, this::expand))
            .flatMap(ifReached(Pass.MEMORY, this::layOut))
            .flatMap(ifReached(Pass.SELECTION, this::select))
            .flatMap(ifReached(Pass.ALLOCATION, this::allocate))
            .flatMap(ifReached(Pass.PEEPHOLES, this::tune))
            .filter(tuned -> last == Pass.EMISSION);
    Assembly assembly = code.map(this::emit).orElse(new Assembly(List.of()));
    Map<Product, String> products =
        isRefused() ? Map.of() : blaming(Pass.EMISSION, () -> products(source, assembly));
    return new Compilation(
        source,
        frames,
        code.stream()
            .flatMap(program -> program.functions().stream())
            .map(MachineFunction::name)
            .collect(toUnmodifiableSet()),
        assembly,
        evaluations,
        diagnostics(),
        isRefused(),
        products);
  }

  private <A, B> Function<A, Optional<B>> ifReached(Pass pass, Function<A, B> work) {
    return input -> pass.compareTo(last) <= 0 ? Optional.of(work.apply(input)) : Optional.empty();
  }

  private Analysis frontEnd(Path entry) {
    return tree(
        Pass.FRONTEND,
        Verifier.Stage.TYPED,
        () -> FrontEnd.analyse(entry, options.source(), reporter),
        Analysis::program);
  }

  private Program lower(Analysis source) {
    return tree(
        Pass.LOWERING,
        Verifier.Stage.LOWERED,
        () -> Lowering.lower(sliced(source), Lowering.Target.MACHINE));
  }

  private Program expand(Program lowered) {
    var expansion = new Expansion.Options(options.autoSpill(), options.optimise());
    return tree(
        Pass.EXPANSION,
        Verifier.Stage.EXPANDED,
        () -> Expansion.expand(lowered, expansion, reporter));
  }

  private LaidOutProgram layOut(Program expanded) {
    LaidOutProgram laidOut =
        tree(
            Pass.MEMORY,
            Verifier.Stage.LAID_OUT,
            () -> MemoryLayout.layOut(expanded, reporter),
            LaidOutProgram::program);
    frames = laidOut.frames();
    return laidOut;
  }

  private MachineProgram select(LaidOutProgram laidOut) {
    var selection =
        new Selection.Options(
            options.optimise(), options.source().strict(), options.target().convention());
    return machine(Pass.SELECTION, () -> Selection.select(laidOut, selection, reporter));
  }

  private MachineProgram allocate(MachineProgram selected) {
    CallingConvention convention = options.target().convention();
    return machine(
        Pass.ALLOCATION,
        () -> Allocation.allocate(selected, convention, reporter, observer.registers()));
  }

  private MachineProgram tune(MachineProgram allocated) {
    return machine(Pass.PEEPHOLES, () -> options.optimise() ? Peepholes.run(allocated) : allocated);
  }

  private Assembly emit(MachineProgram tuned) {
    return run(
        Pass.EMISSION, () -> Emission.emit(tuned, options.target(), reporter), Assembly::text);
  }

  private Program sliced(Analysis source) {
    return Slicing.slice(source.program(), options.slice());
  }

  private Map<Product, String> products(Analysis source, Assembly assembly) {
    Map<Product, String> texts = new EnumMap<>(Product.class);
    for (Product product : options.products()) {
      texts.put(
          product,
          switch (product) {
            case ASM -> assembly.text();
            case JASMIN ->
                PlainPipeline.run(sliced(source))
                    .text(source.transcript(), options.target().debug());
            case HEADER -> CHeader.of(sliced(source), options.target().convention());
            case EXPORT_INFO -> ExportInfo.json(sliced(source), Params.of(source.symbols()));
          });
    }
    if (last != Pass.EMISSION) {
      texts.keySet().removeAll(List.of(Product.ASM, Product.EXPORT_INFO));
    }
    return Collections.unmodifiableMap(texts);
  }

  private Program tree(Pass pass, Verifier.Stage stage, Supplier<Program> work) {
    return tree(pass, stage, work, program -> program);
  }

  private <T> T tree(
      Pass pass, Verifier.Stage stage, Supplier<T> work, Function<T, Program> program) {
    T result = run(pass, work, done -> Printer.print(program.apply(done)));
    if (options.verify()) {
      return blaming(
          pass,
          () -> {
            Verifier.verify(program.apply(result), stage);
            return result;
          });
    }
    return result;
  }

  private MachineProgram machine(Pass pass, Supplier<MachineProgram> work) {
    return run(pass, work, MachinePrinter::print);
  }

  private <T> T run(Pass pass, Supplier<T> work, Function<T, String> printer) {
    if (observer.isCancelled()) {
      throw new CancellationException();
    }
    long start = System.nanoTime();
    T result = blaming(pass, work);
    Duration time = Duration.ofNanos(System.nanoTime() - start);
    observer.finished(pass, time, () -> blaming(pass, () -> printer.apply(result)));
    return result;
  }

  private <T> T blaming(Pass pass, Supplier<T> work) {
    try {
      return work.get();
    } catch (RuntimeException | Error fault) {
      throw new PassFailure(pass, fault, diagnostics());
    }
  }

  private List<Diagnostic> diagnostics() {
    return options.warnings().select(reporter.diagnostics());
  }

  private boolean isRefused() {
    return diagnostics().stream().anyMatch(options.warnings()::isFatal);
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
