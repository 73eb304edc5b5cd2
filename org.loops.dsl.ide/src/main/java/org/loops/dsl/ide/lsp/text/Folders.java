package org.loops.dsl.ide.lsp.text;

import com.google.common.base.Suppliers;
import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The folders that the editor has open, and the Jasmin files in them, listed on first use. */
public final class Folders {
  private final List<Path> roots;
  private final Supplier<List<Path>> sources = Suppliers.memoize(this::list);

  public Folders(List<Path> roots) {
    this.roots = roots;
  }

  public static boolean isSource(Path file) {
    return file.toString().endsWith(".jazz") || isFragment(file);
  }

  /** Whether the file is meant to be required, and not to be compiled by itself. */
  public static boolean isFragment(Path file) {
    return file.toString().endsWith(".jinc");
  }

  public static int distance(Path from, Path to) {
    return from.getRoot().equals(to.getRoot())
        ? from.relativize(to).getNameCount()
        : Integer.MAX_VALUE;
  }

  public Folders listedAgain() {
    return new Folders(roots);
  }

  public List<Path> roots() {
    return roots;
  }

  public List<Path> sources() {
    return sources.get();
  }

  /** For a file outside the folders: the sources in its directory and in each one above. */
  public List<Path> sourcesAround(Path file) {
    List<Path> found = new ArrayList<>();
    if (roots.stream().noneMatch(file::startsWith)) {
      for (Path above = file.getParent(); above != null; above = above.getParent()) {
        entries(above).stream().filter(Folders::isSource).forEach(found::add);
      }
    }
    return found;
  }

  /** None for a directory that cannot be read. */
  public static List<Path> entries(Path directory) {
    try (Stream<Path> entries = Files.list(directory)) {
      return entries.sorted().toList();
    } catch (IOException | UncheckedIOException unreadable) {
      return List.of();
    }
  }

  private List<Path> list() {
    return Streams.stream(Traverser.forTree(this::children).breadthFirst(roots))
        .filter(file -> isSource(file) && Files.isRegularFile(file))
        .map(Path::normalize)
        .distinct()
        .sorted()
        .toList();
  }

  /** Below a root, the walk enters no symbolic link and no hidden or foreign directory. */
  private List<Path> children(Path path) {
    boolean isEntered =
        roots.contains(path)
            || (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)
                && !path.getFileName().toString().matches("\\..+|node_modules"));
    return isEntered ? entries(path) : List.of();
  }
}
