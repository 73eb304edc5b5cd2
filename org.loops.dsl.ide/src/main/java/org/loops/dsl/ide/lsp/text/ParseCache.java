package org.loops.dsl.ide.lsp.text;

import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Streams;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.diagnostics.SourceFile;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.syntax.SourceParser;
import org.loops.dsl.syntax.SyntaxTree;
import org.loops.dsl.syntax.ast.AnnotatedItem;
import org.loops.dsl.syntax.ast.Item;
import org.loops.dsl.syntax.ast.Name;
import org.loops.dsl.syntax.ast.Namespace;
import org.loops.dsl.syntax.ast.Require;
import org.loops.dsl.syntax.ast.StringLiteral;

/** Keeps the last tree of each file, so that an edit costs the parsing of one file only. */
public final class ParseCache {
  private record Parsed(SyntaxTree tree, List<Diagnostic> errors) {}

  private record Scanned(Texts.Stamp stamp, List<Requirement> requirements) {}

  /** One string of a {@code require}, with the name after {@code from}. */
  public record Requirement(Optional<String> library, String file) {}

  private final Map<String, Parsed> trees =
      CacheBuilder.newBuilder().softValues().<String, Parsed>build().asMap();
  private final Map<Path, Scanned> scans = new ConcurrentHashMap<>();

  /** A cache for a trial: it starts with these trees, and what it parses stays out of this one. */
  public ParseCache copy() {
    ParseCache copy = new ParseCache();
    copy.trees.putAll(trees);
    return copy;
  }

  public SyntaxTree parse(SourceFile file, Reporter reporter) {
    Parsed parsed = trees.get(file.name());
    if (parsed == null || !parsed.tree().file().text().equals(file.text())) {
      Reporter own = new Reporter();
      parsed = new Parsed(SourceParser.parse(file, own), own.diagnostics());
      trees.put(file.name(), parsed);
    }
    parsed.errors().forEach(reporter::report);
    return parsed.tree();
  }

  /** Nothing for a file that cannot be read, which the front end reports where it is required. */
  public Optional<SyntaxTree> tree(Path path, Texts texts) {
    try {
      return Optional.of(
          parse(SourceParser.decode(path.toString(), texts.read(path)), new Reporter()));
    } catch (IOException | Refusal unreadable) {
      return Optional.empty();
    }
  }

  public List<Requirement> requirements(Path path, Texts texts) {
    Texts.Stamp stamp = texts.stamp(path);
    Scanned scanned = scans.get(path);
    if (scanned == null || !scanned.stamp().equals(stamp)) {
      List<Require> clauses = tree(path, texts).map(ParseCache::clauses).orElse(List.of());
      scanned =
          new Scanned(
              stamp, clauses.stream().flatMap(each -> requirements(each).stream()).toList());
      scans.put(path, scanned);
    }
    return scanned.requirements();
  }

  public static List<Requirement> requirements(Require clause) {
    Optional<String> library = Optional.ofNullable(clause.getRoot()).map(Name::getText);
    return clause.getPaths().stream()
        .map(StringLiteral::getText)
        .map(quoted -> new Requirement(library, quoted.substring(1, quoted.length() - 1)))
        .toList();
  }

  /**
   * The nodes of that type in the top-level items that the span touches, the outer before the
   * inner.
   */
  public static <T> Stream<T> nodesNear(Span span, Class<T> type, SyntaxTree tree) {
    return tree.items().stream()
        .filter(item -> Positions.touch(tree.span(item), span))
        .flatMap(item -> Streams.stream(item.eAllContents()))
        .filter(type::isInstance)
        .map(type::cast);
  }

  public static List<Require> clauses(SyntaxTree tree) {
    return tree.items().stream().flatMap(ParseCache::clausesIn).toList();
  }

  private static Stream<Require> clausesIn(Item item) {
    if (item instanceof AnnotatedItem annotated) {
      return clausesIn(annotated.getItem());
    }
    if (item instanceof Namespace namespace) {
      return namespace.getItems().stream().flatMap(ParseCache::clausesIn);
    }
    return item instanceof Require clause ? Stream.of(clause) : Stream.empty();
  }
}
