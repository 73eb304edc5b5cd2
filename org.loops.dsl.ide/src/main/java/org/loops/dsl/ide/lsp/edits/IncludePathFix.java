package org.loops.dsl.ide.lsp.edits;

import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.eclipse.lsp4j.Command;
import org.loops.dsl.ide.lsp.protocol.ClientFeatures;
import org.loops.dsl.ide.lsp.protocol.ClientFeatures.Feature;
import org.loops.dsl.ide.lsp.protocol.Commands;
import org.loops.dsl.ide.lsp.text.Folders;
import org.loops.dsl.ide.lsp.text.Texts;
import org.loops.dsl.ide.lsp.workspace.CheckedFile;
import org.loops.dsl.ide.lsp.workspace.MissingFiles;

/** The fixes for a library that is not found: each directory nearby that has all its files. */
final class IncludePathFix {
  private static final int MOST_DIRECTORIES = 3;

  private IncludePathFix() {}

  static List<Command> of(MissingFiles.Library library, CheckedFile file, ClientFeatures features) {
    List<Command> fixes = new ArrayList<>();
    String name = library.name();
    for (Path directory : directories(library, file)) {
      String title = "Set the include path `%s` to %s".formatted(name, directory);
      fixes.add(new Command(title, Commands.SET_INCLUDE_PATH, List.of(name, directory.toString())));
    }
    if (features.has(Feature.ASKS_FOR_DIRECTORIES)) {
      String title = "Choose the include path `%s`…".formatted(name);
      fixes.add(new Command(title, Commands.SET_INCLUDE_PATH, List.of(name)));
    }
    return fixes;
  }

  /** Directories in a checkout that is named after the library come first, and then the nearest. */
  private static List<Path> directories(MissingFiles.Library library, CheckedFile file) {
    Path requirer = Texts.pathOf(file.file());
    // Not at the root, where `Lib` would have the system's libraries searched.
    List<Path> checkouts =
        upwardsFrom(requirer)
            .filter(above -> above.getParent() != null)
            .flatMap(above -> Folders.entries(above).stream())
            .filter(entry -> isNamedAfter(library, entry))
            .toList();
    return Stream.of(file.workspace().folders(), new Folders(checkouts))
        .flatMap(folders -> folders.sources().stream())
        .flatMap(IncludePathFix::upwardsFrom)
        .distinct()
        .filter(directory -> library.files().stream().allMatch(each -> has(directory, each)))
        .sorted(
            Comparator.comparing(
                    (Path directory) -> checkouts.stream().noneMatch(directory::startsWith))
                .thenComparing(directory -> Folders.distance(requirer, directory)))
        .limit(MOST_DIRECTORIES)
        .toList();
  }

  private static Stream<Path> upwardsFrom(Path file) {
    return Stream.iterate(file.getParent(), above -> above != null, Path::getParent);
  }

  /** For example, {@code formosa-keccak} is named after {@code Keccak}. */
  private static boolean isNamedAfter(MissingFiles.Library library, Path entry) {
    String words = "-" + entry.getFileName().toString().replaceAll("[._ ]", "-") + "-";
    String name = "-" + library.name().replace('_', '-') + "-";
    return words.toLowerCase(Locale.ROOT).contains(name.toLowerCase(Locale.ROOT));
  }

  private static boolean has(Path directory, String file) {
    try {
      return Files.isRegularFile(directory.resolve(file));
    } catch (InvalidPathException reportedByTheFrontEnd) {
      return false;
    }
  }
}
