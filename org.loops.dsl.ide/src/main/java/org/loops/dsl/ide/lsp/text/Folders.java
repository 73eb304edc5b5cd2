package org.loops.dsl.ide.lsp.text;

import com.google.common.base.Suppliers;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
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
    } catch (IOException unreadable) {
      return List.of();
    }
  }

  private List<Path> list() {
    Set<Path> found = new TreeSet<>();
    for (Path root : roots) {
      try {
        // The dot makes the walk enter a root that is a symbolic link.
        Files.walkFileTree(root.resolve("."), new Lister(found));
      } catch (IOException impossible) {
        throw new UncheckedIOException(impossible);
      }
    }
    return List.copyOf(found);
  }

  private static final class Lister extends SimpleFileVisitor<Path> {
    private final Set<Path> found;

    Lister(Set<Path> found) {
      this.found = found;
    }

    @Override
    public FileVisitResult preVisitDirectory(Path directory, BasicFileAttributes attributes) {
      boolean foreign = directory.getFileName().toString().matches("\\..+|node_modules");
      return foreign ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
    }

    @Override
    public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
      if (isSource(file) && Files.isRegularFile(file)) {
        found.add(file.normalize());
      }
      return FileVisitResult.CONTINUE;
    }

    @Override
    public FileVisitResult visitFileFailed(Path file, IOException failure) {
      return FileVisitResult.CONTINUE;
    }

    @Override
    public FileVisitResult postVisitDirectory(Path directory, IOException failure) {
      return FileVisitResult.CONTINUE;
    }
  }
}
