package org.loops.dsl.ide.lsp.edits;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.eclipse.lsp4j.CodeAction;
import org.eclipse.lsp4j.CodeActionContext;
import org.eclipse.lsp4j.CodeActionKind;
import org.eclipse.lsp4j.CodeActionParams;
import org.eclipse.lsp4j.Command;
import org.eclipse.lsp4j.jsonrpc.messages.Either;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Fix;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ide.lsp.protocol.ClientFeatures;
import org.loops.dsl.ide.lsp.protocol.ClientFeatures.Feature;
import org.loops.dsl.ide.lsp.protocol.Commands;
import org.loops.dsl.ide.lsp.text.Positions;
import org.loops.dsl.ide.lsp.views.VectorView;
import org.loops.dsl.ide.lsp.workspace.CheckedFile;
import org.loops.dsl.ide.lsp.workspace.Diagnostics;
import org.loops.dsl.ide.lsp.workspace.MissingFiles;

/** The fixes of the diagnostics in a range, also of disabled warnings, and the rewrites there. */
public final class CodeActions {
  private final CheckedFile file;
  private final Span range;
  private final CodeActionContext context;
  private final ClientFeatures features;
  private final List<CodeAction> actions = new ArrayList<>();
  private final Set<List<Fix.Edit>> offered = new HashSet<>();

  private CodeActions(CheckedFile file, CodeActionParams params, ClientFeatures features) {
    this.file = file;
    this.range = Positions.span(file.file(), params.getRange());
    this.context = params.getContext();
    this.features = features;
  }

  public static List<Either<Command, CodeAction>> in(
      CheckedFile file, CodeActionParams params, ClientFeatures features) {
    CodeActions all = new CodeActions(file, params, features);
    if (all.isWanted(CodeActionKind.QuickFix)) {
      all.includePaths();
    }
    all.edits();
    return all.actions.stream().flatMap(action -> all.forTheEditor(action).stream()).toList();
  }

  private Optional<Either<Command, CodeAction>> forTheEditor(CodeAction action) {
    if (features.has(Feature.ACTION_LITERALS)) {
      return Optional.of(Either.forRight(action));
    }
    if (action.getCommand() != null) {
      return Optional.of(Either.forLeft(action.getCommand()));
    }
    Command edit = new Command(action.getTitle(), Commands.APPLY_EDIT, List.of(action.getEdit()));
    return features.has(Feature.APPLIES_EDITS)
        ? Optional.of(Either.forLeft(edit))
        : Optional.empty();
  }

  private void includePaths() {
    MissingFiles missing = new MissingFiles(file.build(), file.workspace().settings());
    for (MissingFiles.Mark mark : missing.marksIn(file.file())) {
      if (mark.library().isPresent() && Positions.touch(mark.diagnostic().span(), range)) {
        for (Command command : IncludePathFix.of(mark.library().get(), file, features)) {
          add(command.getTitle(), CodeActionKind.QuickFix, Optional.of(mark.diagnostic()))
              .setCommand(command);
        }
      }
    }
  }

  private void edits() {
    diagnostics().stream()
        .flatMap(diagnostic -> Proposal.of(diagnostic, file.build()).stream())
        .forEach(proposal -> offer(proposal, kindFor(proposal.target().orElseThrow())));
    VectorView.offer(file, range).ifPresent(fix -> offer(fix, CodeActionKind.RefactorRewrite));
    WhileToFor.at(file, range).ifPresent(fix -> offer(fix, CodeActionKind.QuickFix));
  }

  /** A function with an error never gets to the back end, so its fixes need not wait for that. */
  private List<Diagnostic> diagnostics() {
    List<Diagnostic> early = touching(file.build().checked().diagnostics());
    return early.stream().anyMatch(Diagnostic::isError)
        ? early
        : touching(file.build().diagnostics());
  }

  private List<Diagnostic> touching(List<Diagnostic> all) {
    return all.stream().filter(each -> Positions.touch(each.span(), range)).toList();
  }

  private String kindFor(Diagnostic diagnostic) {
    return file.workspace().settings().shows(diagnostic)
        ? CodeActionKind.QuickFix
        : CodeActionKind.RefactorRewrite;
  }

  private void offer(Fix rewrite, String kind) {
    offer(new Proposal(file.build(), rewrite, Optional.empty()), kind);
  }

  /** Two fixes that need each other result in the same edits, which are offered only once. */
  private void offer(Proposal proposal, String kind) {
    if (isWanted(kind)) {
      proposal
          .vetted(file.workspace())
          .filter(fix -> offered.add(fix.edits()))
          .ifPresent(
              fix ->
                  add(fix.title(), kind, proposal.target())
                      .setEdit(file.workspace().texts().workspaceEdit(fix.edits())));
    }
  }

  private boolean isWanted(String kind) {
    List<String> only = context.getOnly();
    return only == null || only.stream().anyMatch(kind::startsWith);
  }

  private CodeAction add(String title, String kind, Optional<Diagnostic> target) {
    CodeAction action = new CodeAction(title);
    action.setKind(kind);
    target
        .filter(file.workspace().settings()::shows)
        .map(each -> List.of(Diagnostics.translate(each, file.workspace(), features)))
        .ifPresent(action::setDiagnostics);
    actions.add(action);
    return action;
  }
}
