package org.loops.dsl.ide.lsp.edits;

import com.google.common.collect.Lists;
import java.nio.file.Path;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.eclipse.lsp4j.Range;
import org.eclipse.lsp4j.WorkspaceEdit;
import org.eclipse.lsp4j.jsonrpc.ResponseErrorException;
import org.eclipse.lsp4j.jsonrpc.messages.ResponseErrorCode;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Fix;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.diagnostics.SourceFile;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.frontend.context.Symbol;
import org.loops.dsl.frontend.context.SymbolIndex;
import org.loops.dsl.ide.lsp.assist.Scope;
import org.loops.dsl.ide.lsp.navigation.Mentions;
import org.loops.dsl.ide.lsp.protocol.Lifecycle;
import org.loops.dsl.ide.lsp.text.Patch;
import org.loops.dsl.ide.lsp.text.Positions;
import org.loops.dsl.ide.lsp.text.Texts;
import org.loops.dsl.ide.lsp.workspace.Build;
import org.loops.dsl.ide.lsp.workspace.CheckedFile;
import org.loops.dsl.syntax.SourceParser;
import org.loops.dsl.syntax.SyntaxTree;

/**
 * Renames everywhere, or refuses. It tries the edits on each program that they touch: besides
 * passing the {@link Trial}, every name must still stand for the declaration that it stood for.
 */
public final class Rename {
  private Rename() {}

  public static Range prepare(CheckedFile file, Span cursor) {
    return Positions.range(named(file, cursor).span());
  }

  public static WorkspaceEdit to(String newName, CheckedFile file, Span cursor) {
    Symbol symbol = named(file, cursor).symbol();
    if (!isName(newName)) {
      throw refusal("`%s` cannot be a name in Jasmin".formatted(newName));
    }
    Mentions mentions = Mentions.of(file, cursor);
    List<Span> names = mentions.occurrences().stream().map(SymbolIndex.Occurrence::span).toList();
    Patch patch = new Patch(Lists.transform(names, name -> new Fix.Edit(name, newName)));
    if (symbol.scope().isEmpty()) {
      requireAllInSight(symbol.name(), mentions);
      requireOwnFiles(patch, file);
    }
    for (Build build : mentions.builds()) {
      requireParsed(symbol.name(), build);
      requireNoRival(newName, build, mentions);
      Trial trial = new Trial(file.workspace(), build, patch);
      requireSameMeaning(newName, build, trial.after());
      requireNoNewError(newName, trial);
    }
    return file.workspace().texts().workspaceEdit(patch.edits());
  }

  private static SymbolIndex.Occurrence named(CheckedFile file, Span cursor) {
    return file.occurrencesAt(cursor).stream()
        .findFirst()
        .orElseThrow(() -> refusal("there is no declared name here"));
  }

  private static boolean isName(String text) {
    Reporter reporter = new Reporter();
    SourceParser.parse(new SourceFile("", "param int " + text + " = 0;"), reporter);
    return text.matches("\\w+") && !reporter.hasErrors();
  }

  private static void requireAllInSight(String oldName, Mentions mentions) {
    for (Build build : mentions.builds()) {
      for (Diagnostic error : build.checked().diagnostics()) {
        if (error.code() == Code.UNREADABLE_FILE) {
          throw refusal(
              "a file that is missing may use `%s`. Mend this first: %s, at %s"
                  .formatted(oldName, error.message(), Positions.describe(error.span())));
        }
      }
    }
    Optional<Span> doubtful = mentions.doubtful(oldName);
    if (doubtful.isPresent()) {
      throw refusal(
          ("`%s` at %s may be the same, but no declaration is in sight there."
                  + " Add the `require` or the include path that its file lacks")
              .formatted(oldName, Positions.describe(doubtful.get())));
    }
  }

  /**
   * Programs that the server cannot see may share a file outside the workspace. If no edited file
   * is in the workspace, the directory of the program counts as its own.
   */
  private static void requireOwnFiles(Patch patch, CheckedFile file) {
    List<Path> roots = file.workspace().folders().roots().stream().map(Texts::identity).toList();
    Predicate<Path> isInside = path -> roots.stream().anyMatch(path::startsWith);
    Path home = Texts.identity(file.build().entry()).getParent();
    Predicate<Path> isOwn =
        patch.files().stream().anyMatch(isInside) ? isInside : path -> path.startsWith(home);
    for (Path edited : patch.files()) {
      if (!isOwn.test(edited)) {
        throw refusal(
            ("this would change %s, which other programs may share."
                    + " Add its folder to the workspace to rename there too")
                .formatted(edited));
      }
    }
  }

  /** A use in a statement that does not parse would keep the old name. */
  private static void requireParsed(String oldName, Build build) {
    for (SyntaxTree tree : build.trees()) {
      if (tree.damage().abandoned() || tree.damage().words().contains(oldName)) {
        throw refusal(
            "mend the syntax errors in %s first, which may hide a use of `%s`"
                .formatted(Texts.pathOf(tree.file()).getFileName(), oldName));
      }
    }
  }

  private static void requireNoRival(String newName, Build build, Mentions mentions) {
    List<Symbol> symbols = build.symbols().symbols();
    List<Symbol> renamed =
        symbols.stream().filter(each -> mentions.includes(each.declaration())).toList();
    for (Symbol rival : symbols) {
      if (rival.name().equals(newName)
          && !mentions.includes(rival.declaration())
          && renamed.stream().anyMatch(each -> shareScope(each, rival))) {
        throw refusal(
            "`%s` is declared already, at %s"
                .formatted(newName, Positions.describe(rival.declaration())));
      }
    }
  }

  private static boolean shareScope(Symbol one, Symbol other) {
    if (one.scope().isPresent() && other.scope().isPresent()) {
      Span scope = one.scope().get();
      return scope.file() == other.scope().get().file() && scope.end() == other.scope().get().end();
    }
    return one.scope().isEmpty()
        && other.scope().isEmpty()
        && table(one) == table(other)
        && Scope.namespaceOf(one).equals(Scope.namespaceOf(other));
  }

  /** Values, types, functions and namespaces each have names of their own. */
  private static Symbol.Kind table(Symbol symbol) {
    return symbol.kind() == Symbol.Kind.PARAM ? Symbol.Kind.GLOBAL : symbol.kind();
  }

  private static void requireSameMeaning(String newName, Build before, Build after) {
    List<Integer> old = meanings(before);
    List<Integer> now = meanings(after);
    for (int at = 0; at < old.size(); at++) {
      if (at == now.size() || !old.get(at).equals(now.get(at))) {
        Span changed = before.symbols().occurrences().get(at).span();
        throw refusal(
            "`%s` would clash: `%s` at %s would change its meaning"
                .formatted(newName, changed.text(), Positions.describe(changed)));
      }
    }
  }

  /** The front end is enough, since no later pass depends on names. */
  private static void requireNoNewError(String newName, Trial trial) {
    List<Diagnostic> errors = trial.objections(Optional.empty(), Trial.Stage.FRONT_END);
    if (!errors.isEmpty()) {
      throw refusal(
          "with `%s`, there would be a new error at %s: %s"
              .formatted(
                  newName, Positions.describe(errors.get(0).span()), errors.get(0).message()));
    }
  }

  /** For each use of a name, in the order of the program, the number of its declaration. */
  private static List<Integer> meanings(Build build) {
    IdentityHashMap<Symbol, Integer> numbers = new IdentityHashMap<>();
    build.symbols().symbols().forEach(symbol -> numbers.put(symbol, numbers.size()));
    return build.symbols().occurrences().stream().map(each -> numbers.get(each.symbol())).toList();
  }

  private static ResponseErrorException refusal(String reason) {
    return Lifecycle.error(ResponseErrorCode.RequestFailed, reason);
  }
}
