package org.loops.dsl.ide.lsp.workspace;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.loops.dsl.Observer;
import org.loops.dsl.Options;
import org.loops.dsl.PassFailure;
import org.loops.dsl.Pipeline;
import org.loops.dsl.Validation;
import org.loops.dsl.arch.Target;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.diagnostics.SourceFile;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.driver.VectorPass;
import org.loops.dsl.frontend.Sources;
import org.loops.dsl.frontend.context.Symbol;
import org.loops.dsl.frontend.context.SymbolIndex;
import org.loops.dsl.ide.lsp.text.ParseCache;
import org.loops.dsl.ide.lsp.text.Texts;
import org.loops.dsl.interpreter.TestRunner;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Program;
import org.loops.dsl.lowering.vector.VectorLoop;
import org.loops.dsl.syntax.SyntaxTree;

/** One compilation of an entry file, in two steps. Each runs once, when it is first needed. */
public final class Build {
  private final Path entry;
  private final Options options;
  private final BooleanSupplier isObsolete;
  private final Map<Path, Texts.Stamp> stamps = new ConcurrentHashMap<>();
  private final Map<Path, SyntaxTree> trees = new ConcurrentHashMap<>();
  private final Supplier<Pipeline.Checked> checked = Suppliers.memoize(this::check);
  private final Supplier<MachineView> machine;
  private final Supplier<List<VectorLoop>> vectorLoops =
      Suppliers.memoize(() -> VectorPass.loopsOf(program()));
  private final Supplier<SecretsView> secrets;
  private final Optional<Validation.Request> validation;
  private final Map<String, Diagnostic> failedTests = new ConcurrentHashMap<>();
  private volatile Optional<ProofView> proofs;
  private volatile boolean isChecked;
  private volatile boolean isCancelled;

  Build(Path entry, Texts texts, Settings settings, ParseCache parser, BooleanSupplier isObsolete) {
    this.entry = entry;
    this.isObsolete = isObsolete;
    this.validation = settings.compiler().validation();
    this.proofs = validation.isPresent() ? Optional.empty() : Optional.of(ProofView.NONE);
    this.options =
        settings.options(
            new Sources() {
              @Override
              public byte[] read(Path path) throws IOException {
                stamps.put(path, texts.stamp(path));
                return texts.read(path);
              }

              @Override
              public SyntaxTree parse(SourceFile file, Reporter reporter) {
                SyntaxTree tree = parser.parse(file, reporter);
                trees.put(Texts.identity(Texts.pathOf(file)), tree);
                return tree;
              }
            });
    this.machine =
        Suppliers.memoize(() -> MachineView.compile(checked(), options, this::isCancelled));
    this.secrets =
        Suppliers.memoize(() -> new SecretsView(checked().source(), options, settings.secrets()));
  }

  public Path entry() {
    return entry;
  }

  public Pipeline.Checked checked() {
    return checked.get();
  }

  public SymbolIndex symbols() {
    return checked().source().symbols();
  }

  public boolean runsVectorLoops() {
    return options.target().features().runsVectorLoops();
  }

  public Program program() {
    return checked().source().program();
  }

  public Target target() {
    return program().target();
  }

  public Optional<SyntaxTree> tree(Path file) {
    checked();
    return Optional.ofNullable(trees.get(Texts.identity(file)));
  }

  /** The span must come from this build. */
  public SyntaxTree treeOf(Span span) {
    return tree(Texts.pathOf(span.file())).orElseThrow();
  }

  public Collection<SyntaxTree> trees() {
    checked();
    return trees.values();
  }

  /** The constant-time check, which needs only the front end. */
  public SecretsView secrets() {
    return secrets.get();
  }

  /** Throws a {@link CancellationException} if an edit overtakes it. */
  public MachineView machine() {
    return machine.get();
  }

  /** Empty while they are wanted and not yet done. It never waits. */
  public Optional<ProofView> proofs() {
    return proofs;
  }

  /** Runs the validator, unless that is done. An edit may overtake it, as it does the back end. */
  public void validate() {
    if (proofs.isEmpty()) {
      Options proving = options.toBuilder().safety(Optional.empty()).validation(validation).build();
      try {
        proofs = Optional.of(ProofView.of(checked(), proving, this::isCancelled));
      } catch (PassFailure bug) {
        proofs = Optional.of(ProofView.NONE);
        throw bug;
      }
    }
  }

  /** Gives what has stopped the test, unless it passes. An edit may overtake it. */
  public Optional<Diagnostic> runTest(String name) {
    TestRunner runner = new TestRunner(program(), TestRunner.DEFAULT_STEPS, this::isCancelled);
    Optional<Diagnostic> failure = runner.failure(program().functionsByName().get(name));
    failure.ifPresent(why -> failedTests.put(name, why));
    return failure;
  }

  /** Of the tests that were run since the last edit. */
  public List<Diagnostic> testFailures() {
    return List.copyOf(failedTests.values());
  }

  /** The diagnostics of all passes and of the checkers, but for the validator. */
  public List<Diagnostic> diagnostics() {
    return Stream.concat(
            secrets().withoutRepeats(machine().diagnostics()).stream(),
            secrets().diagnostics().stream())
        .toList();
  }

  /**
   * A message for each name after {@code -slice} that no function has. Functions with errors count
   * too.
   */
  public List<String> unknownSlices() {
    Set<String> known = new HashSet<>(Lists.transform(program().functions(), Function::symbol));
    symbols().symbols().stream()
        .filter(each -> each.kind() == Symbol.Kind.FUNCTION)
        .forEach(each -> known.add(each.qualifiedName()));
    return options.slice().stream()
        .filter(name -> !known.contains(name))
        .map(name -> "-slice: there is no function `%s` in %s".formatted(name, entry.getFileName()))
        .toList();
  }

  public List<VectorLoop> vectorLoops() {
    return vectorLoops.get();
  }

  /** Whether the front end has run to its end. */
  public boolean isChecked() {
    return isChecked;
  }

  /** Whether every file that this build has read, or tried to, is still the same. */
  boolean holdsFor(Texts texts) {
    return stamps.entrySet().stream()
        .allMatch(read -> texts.stamp(read.getKey()).equals(read.getValue()));
  }

  /** Stops the back end. The front end is quick, and older requests may still wait for it. */
  void cancel() {
    isCancelled = true;
  }

  boolean isCancelled() {
    return isCancelled || isObsolete.getAsBoolean();
  }

  private Pipeline.Checked check() {
    Pipeline.Checked result = Pipeline.check(entry, options, Observer.NONE);
    isChecked = true;
    return result;
  }
}
