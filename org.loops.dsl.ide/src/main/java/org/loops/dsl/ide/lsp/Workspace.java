package org.loops.dsl.ide.lsp;

import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.loops.dsl.diagnostics.Fix;
import org.loops.dsl.syntax.SyntaxTree;

/** All files and settings at one moment. An edit makes the next one and ends this one's work. */
final class Workspace {
  private final Texts texts;
  private final Folders folders;
  private final Settings settings;
  private final Parser parser;
  private final Map<Path, Build> builds = new HashMap<>();
  private final Map<Path, Path> contexts = new ConcurrentHashMap<>();
  private volatile boolean superseded;

  Workspace(Texts texts, Folders folders, Settings settings, Parser parser) {
    this.texts = texts;
    this.folders = folders;
    this.settings = settings;
    this.parser = parser;
  }

  Texts texts() {
    return texts;
  }

  Folders folders() {
    return folders;
  }

  Settings settings() {
    return settings;
  }

  boolean isSuperseded() {
    return superseded;
  }

  /** Hands on the builds that are in use and that the change does not touch; cancels the others. */
  synchronized Workspace next(Texts newTexts, Folders newFolders, Settings newSettings) {
    superseded = true;
    Workspace next = new Workspace(newTexts, newFolders, newSettings, parser);
    builds.forEach(
        (entry, build) -> {
          if (newSettings.compilesAs(settings)
              && contexts.containsValue(entry)
              && build.isChecked()
              && build.holdsFor(newTexts)) {
            next.builds.put(entry, build);
          } else {
            build.cancel();
          }
        });
    return next;
  }

  /** Starts afresh if a file has changed on disk, since an editor does not watch every file. */
  synchronized Build build(Path entry) {
    Build build = builds.get(entry);
    if (build == null || (build.isChecked() && !build.holdsFor(texts))) {
      build = new Build(entry, texts, settings, parser);
      builds.put(entry, build);
      if (superseded) {
        build.cancel();
      }
    }
    return build;
  }

  /** A build that nobody else sees, to learn what these edits would do. */
  Build trial(Path entry, List<Fix.Edit> edits) {
    return new Build(entry, texts.after(edits), settings, parser);
  }

  Optional<SyntaxTree> tree(Path file) {
    return parser.tree(file, texts);
  }

  /** The file as its entry sees it, or by itself if the walk from there never gets to it. */
  Optional<CheckedFile> checked(Path file) {
    return Stream.of(entryOf(file), file)
        .map(this::build)
        .flatMap(build -> build.tree(file).map(tree -> new CheckedFile(this, build, tree)).stream())
        .findFirst();
  }

  /** A fragment is checked as part of the first program that requires it, if one does. */
  Path entryOf(Path file) {
    return contexts.computeIfAbsent(
        file,
        absent ->
            Folders.isFragment(file) ? programsRequiring(file).findFirst().orElse(file) : file);
  }

  /** Those that are open first, and then the nearest. */
  Stream<Path> programsRequiring(Path file) {
    Path wanted = Texts.identity(file);
    Set<Path> dead = new HashSet<>();
    return Stream.concat(sources().stream(), folders.sourcesAround(file).stream())
        .filter(each -> !Folders.isFragment(each))
        .distinct()
        .sorted(
            Comparator.comparing((Path each) -> texts.document(each).isEmpty())
                .thenComparing(each -> distance(file, each))
                .thenComparing(Comparator.naturalOrder()))
        .filter(each -> reaches(each, wanted, dead));
  }

  List<Path> sources() {
    return Stream.concat(texts.documents().stream().map(Document::path), folders.sources().stream())
        .distinct()
        .toList();
  }

  static int distance(Path from, Path to) {
    return from.getRoot().equals(to.getRoot())
        ? from.relativize(to).getNameCount()
        : Integer.MAX_VALUE;
  }

  /** {@code dead} has the files from which an earlier search found no way to the wanted one. */
  private boolean reaches(Path entry, Path wanted, Set<Path> dead) {
    Set<Path> seen = new HashSet<>();
    Deque<Path> pending = new ArrayDeque<>(List.of(entry));
    while (!pending.isEmpty()) {
      Path file = pending.remove();
      Path identity = Texts.identity(file);
      if (identity.equals(wanted)) {
        return true;
      }
      if (!dead.contains(identity) && seen.add(identity)) {
        for (Parser.Requirement requirement : parser.requirements(file, texts)) {
          locate(file, requirement).ifPresent(pending::add);
        }
      }
    }
    dead.addAll(seen);
    return false;
  }

  Optional<Path> locate(Path requirer, Parser.Requirement requirement) {
    Optional<Path> directory =
        requirement.library().isPresent()
            ? requirement.library().map(settings.libraries()::get)
            : Optional.ofNullable(requirer.getParent());
    try {
      return directory.map(each -> each.resolve(requirement.file()).normalize());
    } catch (InvalidPathException reportedByTheFrontEnd) {
      return Optional.empty();
    }
  }
}
