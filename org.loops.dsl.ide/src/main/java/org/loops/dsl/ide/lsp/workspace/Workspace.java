package org.loops.dsl.ide.lsp.workspace;

import com.google.common.base.Suppliers;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.loops.dsl.diagnostics.Fix;
import org.loops.dsl.ide.lsp.text.Document;
import org.loops.dsl.ide.lsp.text.Folders;
import org.loops.dsl.ide.lsp.text.ParseCache;
import org.loops.dsl.ide.lsp.text.Patch;
import org.loops.dsl.ide.lsp.text.Texts;
import org.loops.dsl.syntax.SyntaxTree;

/**
 * All files and settings at one moment. An edit makes the next workspace, and cancels the builds of
 * this one that it affects.
 */
public final class Workspace {
  private final Texts texts;
  private final Folders folders;
  private final Settings settings;
  private final ParseCache parser;
  private final Map<Path, Build> builds = new HashMap<>();
  private final Map<Path, Path> entries = new ConcurrentHashMap<>();
  private final Map<Record, Supplier<Optional<Fix>>> verdicts = new ConcurrentHashMap<>();
  private volatile boolean superseded;
  private boolean wasRebuilt;

  public Workspace(Texts texts, Folders folders, Settings settings, ParseCache parser) {
    this.texts = texts;
    this.folders = folders;
    this.settings = settings;
    this.parser = parser;
  }

  public Texts texts() {
    return texts;
  }

  public Folders folders() {
    return folders;
  }

  public Settings settings() {
    return settings;
  }

  public boolean isSuperseded() {
    return superseded;
  }

  /** Hands on the builds that are in use and that the change does not touch; cancels the others. */
  public synchronized Workspace next(Texts newTexts, Folders newFolders, Settings newSettings) {
    superseded = true;
    Workspace next = new Workspace(newTexts, newFolders, newSettings, parser);
    for (Build build : builds.values()) {
      if (newSettings.compilesAs(settings)
          && entries.containsValue(build.entry())
          && build.isChecked()
          && build.holdsFor(newTexts)) {
        next.builds.put(build.entry(), build);
      } else {
        build.cancel();
      }
    }
    return next;
  }

  /** Starts afresh if a file has changed on disk, which the server may not have seen yet. */
  public synchronized Build build(Path entry) {
    Build build = builds.get(entry);
    if (build == null || isStale(build)) {
      wasRebuilt |= build != null;
      build = new Build(entry, texts, settings, parser, () -> false);
      builds.put(entry, build);
      if (superseded) {
        build.cancel();
      }
    }
    return build;
  }

  /** Whether a file has changed on disk since a build has read it. */
  public synchronized boolean isStale() {
    return wasRebuilt || builds.values().stream().anyMatch(this::isStale);
  }

  private boolean isStale(Build build) {
    return build.isChecked() && !build.holdsFor(texts);
  }

  /** A build that nobody else sees, to learn what the patch would do. */
  public Build copy(Build original, Patch patch) {
    return new Build(
        original.entry(), patch.applyTo(texts), settings, parser.copy(), original::isCancelled);
  }

  /** Tries each proposed edit once, since an editor asks again with each move of the cursor. */
  public Optional<Fix> verdictOn(Record proposal, Supplier<Optional<Fix>> trial) {
    return verdicts.computeIfAbsent(proposal, absent -> Suppliers.memoize(trial::get)).get();
  }

  List<ParseCache.Requirement> requirements(Path file) {
    return parser.requirements(file, texts);
  }

  public Optional<SyntaxTree> tree(Path file) {
    return parser.tree(file, texts);
  }

  /** The file as its entry sees it, or by itself if the walk from there never gets to it. */
  public Optional<CheckedFile> checked(Path file) {
    return Stream.of(entryOf(file), file)
        .map(this::build)
        .flatMap(build -> build.tree(file).map(tree -> new CheckedFile(this, build, tree)).stream())
        .findFirst();
  }

  /** A fragment is checked as part of the first program that requires it, if one does. */
  public Path entryOf(Path file) {
    return entries.computeIfAbsent(
        file,
        absent ->
            Folders.isFragment(file)
                ? RequireGraph.of(this).programsWith(file).findFirst().orElse(file)
                : file);
  }

  /** The open files, and those that the folders have. */
  public List<Path> sources(Folders listed) {
    return Stream.concat(texts.documents().stream().map(Document::path), listed.sources().stream())
        .distinct()
        .toList();
  }

  public Optional<Path> locate(Path requirer, ParseCache.Requirement requirement) {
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
