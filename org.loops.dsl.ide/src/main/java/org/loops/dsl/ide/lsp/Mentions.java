package org.loops.dsl.ide.lsp;

import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.loops.dsl.diagnostics.SourceFile;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.frontend.SymbolIndex;

/**
 * Every place that names one thing, in all programs of the workspace. A shared file may name a
 * param that each of its includers declares for itself. Those declarations then count as one, since
 * none can change its name without the others.
 */
final class Mentions {
  /** A place, in a form that is the same in every build. */
  private record Spot(Path file, int offset) {}

  private final Workspace workspace;
  private final Map<SourceFile, Path> identities = new HashMap<>();
  private final Set<Build> builds = new LinkedHashSet<>();
  private final Map<Spot, SymbolIndex.Occurrence> found = new LinkedHashMap<>();
  private final Set<Path> searchedFiles = new HashSet<>();

  private Mentions(Workspace workspace) {
    this.workspace = workspace;
  }

  static Mentions of(CheckedFile file, Span cursor) {
    Mentions mentions = new Mentions(file.workspace());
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

  /** One for each place. */
  Collection<SymbolIndex.Occurrence> occurrences() {
    return found.values();
  }

  /** Those that were searched. */
  Set<Build> builds() {
    return builds;
  }

  boolean includes(Span name) {
    return found.containsKey(spot(name));
  }

  private void addPrograms() {
    for (SymbolIndex.Occurrence each : List.copyOf(found.values())) {
      boolean local = each.symbol().scope().isPresent();
      if (!local && searchedFiles.add(spot(each.span()).file())) {
        workspace
            .programsRequiring(Texts.pathOf(each.span().file()))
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
        spot(declaration), new SymbolIndex.Occurrence(declaration, occurrence.symbol()));
    found.putIfAbsent(spot(occurrence.span()), occurrence);
  }

  private Spot spot(Span span) {
    Path file = identities.computeIfAbsent(span.file(), each -> Texts.identity(Texts.pathOf(each)));
    return new Spot(file, span.start());
  }
}
