package org.loops.dsl.ide.lsp;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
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
  private final CheckedFile file;
  private final Span range;
  private final ClientFeatures features;
  private final List<CodeAction> actions = new ArrayList<>();

  private CodeActions(CheckedFile file, Span range, ClientFeatures features) {
    this.file = file;
    this.range = range;
    this.features = features;
  }

  static List<Either<Command, CodeAction>> in(
      CheckedFile file, CodeActionParams params, ClientFeatures features) {
    CodeActions all =
        new CodeActions(file, Positions.span(file.file(), params.getRange()), features);
    all.includePaths();
    all.edits();
    List<String> wanted = params.getContext().getOnly();
    return all.actions.stream()
        .filter(action -> wanted == null || wanted.stream().anyMatch(action.getKind()::startsWith))
        .flatMap(action -> all.forTheEditor(action).stream())
        .toList();
  }

  private Optional<Either<Command, CodeAction>> forTheEditor(CodeAction action) {
    if (features.actionLiterals()) {
      return Optional.of(Either.forRight(action));
    }
    if (action.getCommand() != null) {
      return Optional.of(Either.forLeft(action.getCommand()));
    }
    Command edit = new Command(action.getTitle(), Commands.APPLY_EDIT, List.of(action.getEdit()));
    return features.appliesEdits() ? Optional.of(Either.forLeft(edit)) : Optional.empty();
  }

  private void includePaths() {
    MissingFiles missing = new MissingFiles(file.build(), file.workspace().settings());
    for (MissingFiles.Mark mark : missing.marksIn(file.file())) {
      if (mark.library().isPresent() && Positions.touch(mark.diagnostic().span(), range)) {
        for (Command command : IncludePathFix.of(mark.library().get(), file, features)) {
          add(command.getTitle(), mark.diagnostic()).setCommand(command);
        }
      }
    }
  }

  private void edits() {
    for (Diagnostic diagnostic : diagnostics()) {
      Stream.concat(diagnostic.fixes().stream(), UnrollFix.of(diagnostic, file.build()).stream())
          .forEach(fix -> setEdit(add(fix.title(), diagnostic), fix));
    }
    VectorView.offer(file, range)
        .ifPresent(fix -> setEdit(add(fix.title(), CodeActionKind.RefactorRewrite), fix));
    WhileToFor.at(file, range)
        .ifPresent(fix -> setEdit(add(fix.title(), CodeActionKind.QuickFix), fix));
  }

  /** A function with an error never gets to the back end, so its fixes need not wait for that. */
  private List<Diagnostic> diagnostics() {
    List<Diagnostic> early = touching(file.build().checked().diagnostics());
    return early.stream().anyMatch(Diagnostic::isError)
        ? early
        : touching(
            Stream.concat(
                    file.build().secrets().diagnostics().stream(),
                    file.build().machine().diagnostics().stream())
                .toList());
  }

  private List<Diagnostic> touching(List<Diagnostic> all) {
    return all.stream().filter(each -> Positions.touch(each.span(), range)).toList();
  }

  private CodeAction add(String title, Diagnostic diagnostic) {
    if (!file.workspace().settings().shows(diagnostic)) {
      return add(title, CodeActionKind.RefactorRewrite);
    }
    CodeAction action = add(title, CodeActionKind.QuickFix);
    action.setDiagnostics(List.of(Diagnostics.translate(diagnostic, file.workspace(), features)));
    return action;
  }

  private CodeAction add(String title, String kind) {
    CodeAction action = new CodeAction(title);
    action.setKind(kind);
    actions.add(action);
    return action;
  }

  private void setEdit(CodeAction action, Fix fix) {
    action.setEdit(file.workspace().texts().workspaceEdit(fix.edits()));
  }
}
