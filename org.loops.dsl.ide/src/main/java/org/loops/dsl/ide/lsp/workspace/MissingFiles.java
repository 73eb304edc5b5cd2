package org.loops.dsl.ide.lsp.workspace;

import com.google.common.collect.Iterables;
import com.google.common.collect.Multimaps;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.SourceFile;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.frontend.context.SymbolIndex;
import org.loops.dsl.ide.lsp.text.ParseCache;
import org.loops.dsl.ide.lsp.text.Texts;
import org.loops.dsl.syntax.SyntaxTree;
import org.loops.dsl.syntax.ast.Require;

/**
 * The {@code require}s of a program that have failed. The front end then keeps quiet about unknown
 * names, so a file could look sound and yet have no hints. Each open file gets one mark instead.
 */
public final class MissingFiles {
  /** The name after {@code from}, and the files that the program wants of it and did not get. */
  public record Library(String name, List<String> files) {}

  /** A diagnostic in an open file, and the library whose include path would remove it. */
  public record Mark(Diagnostic diagnostic, Optional<Library> library) {}

  private record Failure(Diagnostic error, Optional<String> library, List<String> files) {}

  private final Build build;
  private final Set<String> knownLibraries;
  private final List<Failure> failures = new ArrayList<>();

  public MissingFiles(Build build, Settings settings) {
    this.build = build;
    this.knownLibraries = settings.libraries().keySet();
    for (Diagnostic error : build.checked().diagnostics()) {
      if (error.code() == Code.UNREADABLE_FILE) {
        build.tree(Texts.pathOf(error.span().file())).ifPresent(tree -> add(error, tree));
      }
    }
  }

  private void add(Diagnostic error, SyntaxTree tree) {
    for (Require clause : ParseCache.clauses(tree)) {
      if (tree.span(clause).contains(error.span())) {
        List<ParseCache.Requirement> wanted = ParseCache.requirements(clause);
        List<String> files = wanted.stream().map(ParseCache.Requirement::file).toList();
        failures.add(new Failure(error, wanted.get(0).library(), files));
      }
    }
  }

  /** Leaves out the compiler's error at each use of an unknown library, which the marks replace. */
  public List<Diagnostic> others(List<Diagnostic> diagnostics) {
    List<Diagnostic> others = new ArrayList<>(diagnostics);
    failures.stream().filter(this::lacksPath).map(Failure::error).forEach(others::remove);
    return others;
  }

  /** One mark for each library, and one for the plain files that this file leads to. */
  public List<Mark> marksIn(SourceFile file) {
    Iterable<Failure> relevant =
        Iterables.filter(
            failures, each -> each.library().isPresent() || wayTo(each, file).isPresent());
    return Multimaps.index(relevant, Failure::library).asMap().values().stream()
        .map(alike -> mark(alike, file))
        .toList();
  }

  private Mark mark(Collection<Failure> alike, SourceFile file) {
    Failure nearest =
        alike.stream()
            .min(Comparator.comparing(each -> each.error().span().file() != file))
            .orElseThrow();
    List<String> files = alike.stream().flatMap(each -> each.files().stream()).distinct().toList();
    return new Mark(
        diagnostic(nearest, file), nearest.library().map(name -> new Library(name, files)));
  }

  private Diagnostic diagnostic(Failure failure, SourceFile file) {
    Diagnostic error = failure.error();
    boolean isHere = error.span().file() == file;
    if (isHere && !lacksPath(failure)) {
      return error;
    }
    Diagnostic mark =
        isHere
            ? Diagnostic.of(error.code(), error.span(), error.message())
            : Diagnostic.of(
                    error.code(),
                    wayTo(failure, file).orElseGet(() -> new Span(file, 0, file.endOf(1))),
                    error.message() + ", so this file is checked only in part")
                .label(error.span(), "the program requires it here");
    String cure = "set the directory of `%s` in `loopc.includePaths`, or with `-I` or JASMINPATH";
    return failure.library().map(cure::formatted).map(mark::cure).orElse(mark);
  }

  private boolean lacksPath(Failure failure) {
    return failure.library().filter(name -> !knownLibraries.contains(name)).isPresent();
  }

  /** The place in this file that fails, or its first {@code require} that leads to the failure. */
  private Optional<Span> wayTo(Failure failure, SourceFile file) {
    SourceFile goal = failure.error().span().file();
    Set<SourceFile> seen = new HashSet<>(Set.of(file));
    return goal == file
        ? Optional.of(failure.error().span())
        : linksOf(file)
            .filter(link -> reaches(link.target(), goal, seen))
            .map(SymbolIndex.Link::span)
            .findFirst();
  }

  private boolean reaches(SourceFile from, SourceFile goal, Set<SourceFile> seen) {
    return from == goal
        || (seen.add(from) && linksOf(from).anyMatch(link -> reaches(link.target(), goal, seen)));
  }

  private Stream<SymbolIndex.Link> linksOf(SourceFile file) {
    return build.symbols().links().stream().filter(link -> link.span().file() == file);
  }
}
