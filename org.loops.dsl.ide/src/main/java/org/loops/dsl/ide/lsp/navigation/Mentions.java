package org.loops.dsl.ide.lsp.navigation;

import com.google.common.base.Suppliers;
import com.google.common.collect.Iterables;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.loops.dsl.diagnostics.SourceFile;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.frontend.context.SymbolIndex;
import org.loops.dsl.ide.lsp.text.FileOffset;
import org.loops.dsl.ide.lsp.text.Folders;
import org.loops.dsl.ide.lsp.text.Lexeme;
import org.loops.dsl.ide.lsp.text.Texts;
import org.loops.dsl.ide.lsp.workspace.Build;
import org.loops.dsl.ide.lsp.workspace.CheckedFile;
import org.loops.dsl.ide.lsp.workspace.RequireGraph;
import org.loops.dsl.ide.lsp.workspace.Workspace;

/**
 * Every place that names one thing, in all programs of the workspace, and in the fragments that are
 * in none. A shared file may name a param that each of its includers declares for itself. Those
 * declarations then count as one, since none can change its name without the others.
 *
 * <p>For example, {@code poly.jinc} uses {@code N}, which {@code a.jazz} and {@code b.jazz} each
 * declare. From {@code N} in {@code a.jazz}, the search reaches the use, and from there the
 * declaration in {@code b.jazz}.
 */
public final class Mentions {
  private final Workspace workspace;
  private final RequireGraph graph;
  private final Supplier<List<Path>> orphans;
  private final Map<SourceFile, Path> identities = new HashMap<>();
  private final Set<Build> builds = new LinkedHashSet<>();
  private final Map<FileOffset, SymbolIndex.Occurrence> found = new LinkedHashMap<>();
  private final Set<Path> searchedFiles = new HashSet<>();

  private Mentions(Workspace workspace, RequireGraph graph) {
    this.workspace = workspace;
    this.graph = graph;
    this.orphans = Suppliers.memoize(graph::orphans);
  }

  public static Mentions of(CheckedFile file, Span cursor) {
    return find(file, cursor, RequireGraph.afresh(file.workspace()));
  }

  /** Checks the programs that a rename will need, as far as the last listing knows them. */
  public static void prefetch(CheckedFile file, Span cursor) {
    find(file, cursor, RequireGraph.of(file.workspace()));
  }

  private static Mentions find(CheckedFile file, Span cursor, RequireGraph graph) {
    Mentions mentions = new Mentions(file.workspace(), graph);
    mentions.builds.add(file.build());
    file.occurrencesAt(cursor).forEach(mentions::add);
    int known = 0;
    while (known < mentions.found.size()) {
      known = mentions.found.size();
      mentions.addPrograms();
      mentions.builds.forEach(mentions::search);
    }
    return mentions;
  }

  /** One occurrence for each place. */
  public Collection<SymbolIndex.Occurrence> occurrences() {
    return found.values();
  }

  /** The builds that were searched. */
  public Set<Build> builds() {
    return builds;
  }

  public boolean includes(Span name) {
    return found.containsKey(start(name));
  }

  /**
   * A word with this spelling that no declaration explains, and that may so be one more mention. It
   * is looked for in fragments that no program requires, and in programs with a failed {@code
   * require}.
   */
  public Optional<Span> doubtful(String name) {
    Set<FileOffset> explained = new HashSet<>();
    List<Span> words = new ArrayList<>();
    Map<Path, List<Span>> byFile = new HashMap<>();
    boolean isShared = found.keySet().stream().map(FileOffset::file).anyMatch(Folders::isFragment);
    for (Path entry : Iterables.concat(orphans.get(), isShared ? graph.incomplete() : List.of())) {
      List<Span> own =
          graph
              .filesOf(entry)
              .flatMap(file -> byFile.computeIfAbsent(file, absent -> words(name, file)).stream())
              .toList();
      if (words.addAll(own)) {
        workspace.build(entry).symbols().occurrences().stream()
            .filter(each -> each.symbol().name().equals(name))
            .forEach(each -> explained.add(start(each.span())));
      }
    }
    return words.stream().filter(word -> !explained.contains(start(word))).findFirst();
  }

  private List<Span> words(String name, Path file) {
    return workspace.tree(file).stream()
        .filter(tree -> tree.file().text().contains(name))
        .flatMap(tree -> Lexeme.of(tree.file()).stream())
        .filter(lexeme -> lexeme.text().equals(name))
        .map(Lexeme::span)
        .toList();
  }

  private void addPrograms() {
    for (SymbolIndex.Occurrence each : List.copyOf(found.values())) {
      boolean local = each.symbol().scope().isPresent();
      Path file = start(each.span()).file();
      if (!local && searchedFiles.add(file)) {
        Stream.concat(
                graph.programsWith(Texts.pathOf(each.span().file())),
                orphans.get().stream()
                    .filter(orphan -> graph.filesOf(orphan).anyMatch(file::equals)))
            .map(workspace::build)
            .forEach(builds::add);
      }
    }
  }

  private void search(Build build) {
    for (SymbolIndex.Occurrence each : build.symbols().occurrences()) {
      if (includes(each.span()) || includes(each.symbol().declaration())) {
        add(each);
      }
    }
  }

  private void add(SymbolIndex.Occurrence occurrence) {
    Span declaration = occurrence.symbol().declaration();
    found.putIfAbsent(
        start(declaration), new SymbolIndex.Occurrence(declaration, occurrence.symbol()));
    found.putIfAbsent(start(occurrence.span()), occurrence);
  }

  private FileOffset start(Span span) {
    Path file = identities.computeIfAbsent(span.file(), each -> Texts.identity(Texts.pathOf(each)));
    return new FileOffset(file, span.start());
  }
}
