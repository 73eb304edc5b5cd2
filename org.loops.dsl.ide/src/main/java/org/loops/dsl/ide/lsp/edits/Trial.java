package org.loops.dsl.ide.lsp.edits;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.loops.dsl.Warnings;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ide.lsp.text.FileOffset;
import org.loops.dsl.ide.lsp.text.Patch;
import org.loops.dsl.ide.lsp.workspace.Build;
import org.loops.dsl.ide.lsp.workspace.Workspace;

/**
 * Applies a patch to a copy of one program, and compiles that. Every edit that the server offers
 * has been through here: it must remove the message that it is for, and add no error.
 *
 * <p>For example, the fix {@code lenght} to {@code length} removes an unknown name. If {@code
 * length} has the wrong type there, that line has a new error, and the fix fails. If the back end
 * now runs and reports another line, that error was only hidden, and the fix passes.
 */
final class Trial {
  /** The stages of a compilation. An error keeps its function from the later ones. */
  enum Stage {
    PARSER,
    FRONT_END,
    /** With the checkers that are on. */
    BACK_END
  }

  /** A message, in a form that is the same before and after the patch. */
  private record Mistake(Code code, FileOffset start) {}

  /** Warnings that the program may not do what it says. A trial counts them as errors. */
  private static final Set<Code> GRAVE = Set.of(Code.UNINITIALISED, Code.ANNOTATION_IGNORED);

  private final Warnings warnings;
  private final Patch patch;
  private final Build before;
  private final Build after;

  Trial(Workspace workspace, Build before, Patch patch) {
    this.warnings = workspace.settings().compiler().warnings();
    this.patch = patch;
    this.before = before;
    this.after = workspace.copy(before, patch);
  }

  Build after() {
    return after;
  }

  /**
   * The errors that the patch adds up to that stage, and the target if it stays. An error of a
   * later stage on a line that is not edited does not count, since the target only hid it. Throws
   * {@link PassFailure} for a bug.
   */
  List<Diagnostic> objections(Optional<Diagnostic> target, Stage last) {
    List<Diagnostic> early = objectionsAt(Stage.FRONT_END, target);
    return early.isEmpty() && last == Stage.BACK_END ? objectionsAt(last, target) : early;
  }

  /** The front end's message like that one, perhaps from another program with the same file. */
  Optional<Diagnostic> counterpart(Diagnostic message) {
    return before.checked().diagnostics().stream()
        .filter(each -> old(each).equals(old(message)))
        .findFirst();
  }

  private List<Diagnostic> objectionsAt(Stage stage, Optional<Diagnostic> target) {
    Optional<Mistake> unwanted = target.map(this::old);
    Stage reached =
        target
            .flatMap(this::counterpart)
            .filter(Diagnostic::isError)
            .map(each -> stageOf(each, before))
            .orElse(Stage.BACK_END);
    List<Diagnostic> objections = new ArrayList<>();
    for (Diagnostic each : messages(after, stage)) {
      Span origin = patch.origin(each.span());
      Mistake mistake = new Mistake(each.code(), patch.start(origin));
      boolean wasHidden = stageOf(each, after).compareTo(reached) > 0 && !patch.editsLineOf(origin);
      if (unwanted.equals(Optional.of(mistake))
          || (counts(each)
              && !wasHidden
              && messages(before, stage).stream().map(this::old).noneMatch(mistake::equals))) {
        objections.add(each);
      }
    }
    return objections;
  }

  private boolean counts(Diagnostic message) {
    return message.isError()
        || GRAVE.contains(message.code())
        || (warnings.isFatal(message) && warnings.enabled().contains(message.code()));
  }

  private Mistake old(Diagnostic message) {
    return new Mistake(message.code(), patch.start(message.span()));
  }

  private static Stage stageOf(Diagnostic message, Build build) {
    if (message.code() == Code.SYNTAX) {
      return Stage.PARSER;
    }
    return build.checked().diagnostics().contains(message) ? Stage.FRONT_END : Stage.BACK_END;
  }

  private static List<Diagnostic> messages(Build build, Stage last) {
    if (last != Stage.BACK_END) {
      return build.checked().diagnostics();
    }
    if (build.machine().failure().isPresent()) {
      throw build.machine().failure().get();
    }
    return build.diagnostics();
  }
}
