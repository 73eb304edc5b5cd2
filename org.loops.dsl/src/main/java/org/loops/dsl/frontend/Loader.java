package org.loops.dsl.frontend;

import com.google.common.collect.Iterables;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.FileErrors;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.diagnostics.SourceFile;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.frontend.context.AlreadyReported;
import org.loops.dsl.frontend.context.Context;
import org.loops.dsl.frontend.context.Names;
import org.loops.dsl.frontend.expressions.LiteralReader;
import org.loops.dsl.syntax.Limits;
import org.loops.dsl.syntax.SourceParser;
import org.loops.dsl.syntax.SyntaxTree;
import org.loops.dsl.syntax.ast.Item;
import org.loops.dsl.syntax.ast.Name;
import org.loops.dsl.syntax.ast.Require;
import org.loops.dsl.syntax.ast.StringLiteral;

/**
 * Follows {@code require}. A file is parsed once, and walked once in each namespace. As in jasminc,
 * a path counts by its spelling: {@code link/..} is the directory that holds the link, and a file
 * that links give two paths is two files.
 */
final class Loader {

  private record Visit(Path file, String namespace) {}

  private final FrontEnd.Options options;
  private final Context context;
  private final Names names;
  private final Reporter reporter;
  private final Map<Path, SyntaxTree> parsed = new LinkedHashMap<>();
  private final Set<Visit> visited = new HashSet<>();

  /** The files being walked, each with the place that required it. */
  private final Map<Path, Span> open = new HashMap<>();

  private Path current;
  private long tokens;

  Loader(FrontEnd.Options options, Context context, Names names, Reporter reporter) {
    this.options = options;
    this.context = context;
    this.names = names;
    this.reporter = reporter;
  }

  List<SourceFile> files() {
    return parsed.values().stream().map(SyntaxTree::file).toList();
  }

  void enter(Path entry, Consumer<List<Item>> visitor) {
    // Messages name the entry as it was given, unless the system could take that for another file.
    Path file = Iterables.contains(entry, Path.of("..")) ? entry.normalize() : entry;
    context.run(() -> visit(file, new Span(new SourceFile(file.toString(), ""), 0, 0), visitor));
  }

  void require(Require clause, Consumer<List<Item>> visitor) {
    for (StringLiteral name : clause.getPaths()) {
      Span at = context.span(name);
      if (!context.run(() -> context.index.link(at, visit(locate(clause, name), at, visitor)))) {
        names.unknown.expectAny();
      }
    }
  }

  private Path locate(Require clause, StringLiteral name) {
    String text = LiteralReader.text(context.span(name));
    try {
      Path path =
          clause.getRoot() == null
              ? current.resolveSibling(text)
              : library(clause.getRoot()).resolve(text);
      return path.normalize();
    } catch (InvalidPathException invalid) {
      throw context.refusal(
          Code.UNREADABLE_FILE, name, "this is not a file name that the system can take");
    }
  }

  private Path library(Name root) {
    Path directory = options.libraries().get(root.getText());
    if (directory == null) {
      String message = "no directory has the name `%s`".formatted(root.getText());
      throw context
          .refusal(Code.UNREADABLE_FILE, root, message)
          .cure("name one with `-I %s=DIRECTORY`, or in JASMINPATH".formatted(root.getText()));
    }
    return directory;
  }

  private SourceFile visit(Path path, Span request, Consumer<List<Item>> visitor) {
    Path identity = options.sources().absolute(path).normalize();
    Visit visit = new Visit(identity, names.prefix());
    if (open.containsKey(identity) && !visited.contains(visit)) {
      throw new Refusal(circle(path, request, open.get(identity)));
    }
    if (open.size() > Limits.NESTING) {
      throw Limits.exceeded(request, "this chain of `require`s", Limits.NESTING, "levels");
    }
    if (tokens > Limits.TOKENS) {
      throw new AlreadyReported();
    }
    SyntaxTree tree =
        parsed.computeIfAbsent(
            identity, absent -> options.sources().parse(read(path, request), reporter));
    if (visited.add(visit)) {
      tokens += tree.tokens();
      if (tokens > Limits.TOKENS) {
        throw Limits.exceeded(request, "with this file, the program", Limits.TOKENS, "tokens");
      }
      Path requirer = current;
      current = path;
      open.put(identity, request);
      names.unknown.expect(tree.damage().words());
      context.within(tree, () -> visitor.accept(tree.items()));
      if (tree.damage().abandoned()) {
        names.unknown.expectAny();
      }
      open.remove(identity);
      current = requirer;
    }
    return tree.file();
  }

  private static Diagnostic circle(Path path, Span request, Span first) {
    String message =
        "`%s` requires itself inside a namespace, through this line, which would never end";
    Diagnostic error =
        Diagnostic.of(Code.CIRCULAR_REQUIRE, request, message.formatted(path))
            .cure("move what the files share into a file of its own");
    return first.text().isEmpty() ? error : error.label(first, "first required here");
  }

  private SourceFile read(Path path, Span request) {
    try {
      return SourceParser.decode(path.toString(), options.sources().read(path));
    } catch (IOException failure) {
      String message = "cannot read `%s`: %s".formatted(path, FileErrors.reason(failure));
      throw new Refusal(Code.UNREADABLE_FILE, request, message);
    }
  }
}
