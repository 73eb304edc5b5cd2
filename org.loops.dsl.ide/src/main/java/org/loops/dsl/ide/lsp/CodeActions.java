package org.loops.dsl.ide.lsp;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.eclipse.lsp4j.CodeAction;
import org.eclipse.lsp4j.CodeActionKind;
import org.eclipse.lsp4j.CodeActionParams;
import org.eclipse.lsp4j.Command;
import org.eclipse.lsp4j.jsonrpc.messages.Either;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Fix;
import org.loops.dsl.diagnostics.Span;

/**
 * The fixes of the diagnostics in a range, also of warnings that are off, and the rewrites there.
 */
final class CodeActions {
  private CodeActions() {}

  static List<Either<Command, CodeAction>> in(CheckedFile file, CodeActionParams params) {
    Span range = Positions.span(file.file(), params.getRange());
    List<CodeAction> actions = new ArrayList<>();
    for (Diagnostic diagnostic : diagnostics(file, range)) {
      Stream.concat(diagnostic.fixes().stream(), UnrollFix.of(diagnostic, file.build()).stream())
          .forEach(fix -> actions.add(action(fix, diagnostic, file.workspace())));
    }
    WhileToFor.at(file, range)
        .ifPresent(fix -> actions.add(action(fix, CodeActionKind.QuickFix, file.workspace())));
    List<String> wanted = params.getContext().getOnly();
    return actions.stream()
        .filter(action -> wanted == null || wanted.stream().anyMatch(action.getKind()::startsWith))
        .map(Either::<Command, CodeAction>forRight)
        .toList();
  }

  /** A function with an error never gets to the back end, so its fixes need not wait for that. */
  private static List<Diagnostic> diagnostics(CheckedFile file, Span range) {
    List<Diagnostic> early = touching(file.build().checked().diagnostics(), range);
    return early.stream().anyMatch(Diagnostic::isError)
        ? early
        : touching(file.build().machine().diagnostics(), range);
  }

  private static List<Diagnostic> touching(List<Diagnostic> all, Span range) {
    return all.stream().filter(each -> Positions.touch(each.span(), range)).toList();
  }

  private static CodeAction action(Fix fix, Diagnostic diagnostic, Workspace workspace) {
    if (!workspace.settings().shows(diagnostic)) {
      return action(fix, CodeActionKind.RefactorRewrite, workspace);
    }
    CodeAction action = action(fix, CodeActionKind.QuickFix, workspace);
    action.setDiagnostics(List.of(Publisher.translate(diagnostic, workspace)));
    return action;
  }

  private static CodeAction action(Fix fix, String kind, Workspace workspace) {
    CodeAction action = new CodeAction(fix.title());
    action.setKind(kind);
    action.setEdit(workspace.texts().workspaceEdit(fix.edits()));
    return action;
  }
}
