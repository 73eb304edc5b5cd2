package org.loops.dsl.frontend.context;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.eclipse.emf.ecore.EObject;
import org.loops.dsl.arch.Target;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Annotations;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Type;
import org.loops.dsl.syntax.SyntaxTree;
import org.loops.dsl.syntax.ast.Body;
import org.loops.dsl.syntax.ast.Item;

/**
 * What all readers share: the file at hand, where mistakes go, and the notes that are kept for the
 * editor and for plain Jasmin. It knows no reader.
 */
public final class Context {
  public SymbolIndex index = new SymbolIndex();
  public Transcriber transcriber = new Transcriber();
  public final NearMiss nearMiss = new NearMiss();
  public OlderSpellings older = new OlderSpellings(transcriber);

  /** See {@link SafetyDemands}. */
  public final List<Diagnostic> overflows = new ArrayList<>();

  public final List<IgnoredAnnotation> ignoredAnnotations = new ArrayList<>();
  public final Target target;

  /** The word of an address on the target, which is also that of a general register. */
  public final Type.Word pointer;

  public final boolean strict;
  private Reporter reporter;
  private SyntaxTree tree;
  private boolean muted;
  private boolean isIsolated;
  private int failures;
  private Optional<Diagnostic> obstacle = Optional.empty();

  public Context(Target target, boolean strict, Reporter reporter) {
    this.target = target;
    this.pointer = Type.Word.of(target.pointerBits());
    this.strict = strict;
    this.reporter = reporter;
  }

  /** Whether it is a word that a general register can hold. */
  public boolean fitsRegister(Type type) {
    return type instanceof Type.Word word && word.bits() <= pointer.bits();
  }

  public SyntaxTree tree() {
    return tree;
  }

  public Span span(EObject node) {
    return tree.span(node);
  }

  /** The head of a compound statement, which ends before the brace of its body. */
  public Site head(EObject statement, Body body, Annotations annotations) {
    Span whole = span(statement);
    int length = whole.between(whole.start(), span(body).start()).text().stripTrailing().length();
    return Site.at(whole.between(whole.start(), whole.start() + length), annotations);
  }

  /** Walks another file, and comes back to this one. */
  public void within(SyntaxTree other, Runnable work) {
    SyntaxTree outer = tree;
    tree = other;

    work.run();

    tree = outer;
  }

  /** Walks an item. If it had a syntax error, it is only indexed: more errors would be guesses. */
  public void withinItem(Item item, Runnable work) {
    muted = tree.damage().touches(span(item));
    run(work);
    muted = false;
  }

  /**
   * Does the work in isolation, and gives its diagnostics instead of reporting them. It leaves no
   * failure and no note behind, and the names that it meets go into the index {@code met}.
   */
  public List<Diagnostic> inIsolation(Span span, SymbolIndex met, Runnable work) {
    Notes kept = new Notes(index, transcriber, older, reporter, tree, failures, obstacle);
    Transcriber scratch = new Transcriber();
    scratch.startDefinition(span);
    Reporter own = new Reporter();
    take(new Notes(met, scratch, new OlderSpellings(scratch), own, tree, 0, Optional.empty()));
    isIsolated = true;
    if (!run(work) && !own.hasErrors()) {
      own.report(
          Diagnostic.of(Code.UNKNOWN_NAME, span, "this uses a name whose definition has an error"));
    }
    isIsolated = false;
    take(kept);
    return own.diagnostics();
  }

  public boolean isIsolated() {
    return isIsolated;
  }

  /** All that reading leaves behind. */
  private record Notes(
      SymbolIndex index,
      Transcriber transcriber,
      OlderSpellings older,
      Reporter reporter,
      SyntaxTree tree,
      int failures,
      Optional<Diagnostic> obstacle) {}

  private void take(Notes notes) {
    index = notes.index();
    transcriber = notes.transcriber();
    older = notes.older();
    reporter = notes.reporter();
    tree = notes.tree();
    failures = notes.failures();
    obstacle = notes.obstacle();
  }

  public Diagnostic error(Code code, EObject node, String message) {
    return Diagnostic.of(code, span(node), message);
  }

  public Refusal refusal(Code code, EObject node, String message) {
    return new Refusal(error(code, node, message));
  }

  public void report(Diagnostic diagnostic) {
    if (diagnostic.isError()) {
      fail();
    }
    if (!muted) {
      reporter.report(diagnostic);
    }
  }

  /** Keeps the current function out of the program, without a message. */
  public void fail() {
    failures++;
  }

  /** Gives nothing if the work was abandoned. */
  public <T> Optional<T> attempt(Supplier<T> work) {
    try {
      return Optional.of(work.get());
    } catch (Refusal refusal) {
      report(refusal.diagnostic());
    } catch (AlreadyReported known) {
      fail();
    }
    return Optional.empty();
  }

  /** Tells whether the work ran to its end. */
  public boolean run(Runnable work) {
    return attempt(asSupplier(work)).isPresent();
  }

  public static Supplier<Boolean> asSupplier(Runnable work) {
    return () -> {
      work.run();
      return true;
    };
  }

  /** Gives nothing if the work met any error at all. */
  public <T> Optional<T> withoutErrors(Supplier<T> work) {
    int before = failures;
    return attempt(work).filter(result -> failures == before && !muted);
  }

  /** Marks the use of something that loopc adds to Jasmin. */
  public void extension(Span span, String what) {
    if (strict) {
      String message = what + " is not plain Jasmin, which `--strict` asks for";
      report(
          Diagnostic.of(Code.NOT_PLAIN_JASMIN, span, message)
              .cure("`--emit=jasmin` rewrites the program without it"));
    }
  }

  /** Notes why no code can be made for the current function. See {@link Signature#obstacle}. */
  public void obstruct(Diagnostic reason) {
    obstacle = obstacle.or(() -> Optional.of(reason));
  }

  public Optional<Diagnostic> takeObstacle() {
    Optional<Diagnostic> taken = obstacle;
    obstacle = Optional.empty();
    return taken;
  }
}
