package org.loops.dsl.ide.lsp.workspace;

import com.google.common.base.Suppliers;
import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.loops.dsl.ide.lsp.text.Folders;
import org.loops.dsl.ide.lsp.text.ParseCache;
import org.loops.dsl.ide.lsp.text.Texts;

/**
 * Which files require which, by their syntax alone. It serves one request, for which it lists the
 * folders once and reads each file once.
 */
public final class RequireGraph {
  /** The identities of the files that one requires, and whether any is missing. */
  private record Node(List<Path> required, boolean lacksFile) {}

  private final Workspace workspace;
  private final Folders folders;
  private final Supplier<List<Path>> sources;
  private final Map<Path, List<Path>> sourcesAround = new HashMap<>();
  private final Map<Path, Node> nodes = new HashMap<>();

  /** A {@code require} starts from the path by which its own file was reached. */
  private final Map<Path, Path> reachedAs = new HashMap<>();

  private RequireGraph(Workspace workspace, Folders folders) {
    this.workspace = workspace;
    this.folders = folders;
    this.sources = Suppliers.memoize(() -> workspace.sources(folders));
  }

  public static RequireGraph of(Workspace workspace) {
    return new RequireGraph(workspace, workspace.folders());
  }

  /** Lists the folders again: an edit must reach a new file that the editor has not reported. */
  public static RequireGraph afresh(Workspace workspace) {
    return new RequireGraph(workspace, workspace.folders().listedAgain());
  }

  /** The programs that are or require the file: those that are open first, and then the nearest. */
  public Stream<Path> programsWith(Path file) {
    Path wanted = Texts.identity(file);
    List<Path> around =
        sourcesAround.computeIfAbsent(file.getParent(), absent -> folders.sourcesAround(file));
    return Stream.concat(sources.get().stream(), around.stream())
        .filter(each -> !Folders.isFragment(each))
        .distinct()
        .sorted(
            Comparator.comparing((Path each) -> workspace.texts().document(each).isEmpty())
                .thenComparing(each -> Folders.distance(file, each))
                .thenComparing(Comparator.naturalOrder()))
        .filter(each -> filesOf(each).anyMatch(wanted::equals));
  }

  /** The fragments that no program requires. */
  public List<Path> orphans() {
    Set<Path> required = programs().flatMap(this::filesOf).collect(Collectors.toSet());
    return sources.get().stream().filter(each -> !required.contains(Texts.identity(each))).toList();
  }

  /** The programs with a {@code require} that leads nowhere. */
  public List<Path> incomplete() {
    return programs()
        .filter(program -> filesOf(program).anyMatch(file -> node(file).lacksFile()))
        .toList();
  }

  /** The identities of the entry and of all that it requires. */
  public Stream<Path> filesOf(Path entry) {
    return Streams.stream(
        Traverser.<Path>forGraph(file -> node(file).required()).breadthFirst(reach(entry)));
  }

  private Stream<Path> programs() {
    return sources.get().stream().filter(each -> !Folders.isFragment(each));
  }

  private Path reach(Path file) {
    Path identity = Texts.identity(file);
    reachedAs.putIfAbsent(identity, file);
    return identity;
  }

  private Node node(Path identity) {
    return nodes.computeIfAbsent(identity, absent -> read(reachedAs.get(identity)));
  }

  private Node read(Path file) {
    List<ParseCache.Requirement> wanted = workspace.requirements(file);
    List<Path> found =
        wanted.stream()
            .flatMap(each -> workspace.locate(file, each).stream())
            .filter(workspace.texts()::has)
            .map(this::reach)
            .toList();
    return new Node(found, found.size() < wanted.size());
  }
}
