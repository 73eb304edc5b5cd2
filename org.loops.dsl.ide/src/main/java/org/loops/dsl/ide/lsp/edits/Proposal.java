package org.loops.dsl.ide.lsp.edits;

import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.Multiset;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.loops.dsl.PassFailure;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Fix;
import org.loops.dsl.ide.lsp.text.Patch;
import org.loops.dsl.ide.lsp.workspace.Build;
import org.loops.dsl.ide.lsp.workspace.RequireGraph;
import org.loops.dsl.ide.lsp.workspace.Workspace;

/**
 * A fix or a rewrite that has yet to pass its {@link Trial}, in each program that has its files.
 *
 * @param target the message that it is for
 */
record Proposal(Build build, Fix fix, Optional<Diagnostic> target) {
  private static final int MOST_STEPS = 8;

  /** The fixes for these only change a spelling, so the back end need not run. */
  private static final Set<Code> SPELLINGS = Set.of(Code.OLDER_SPELLING, Code.IMPLICIT_INLINE);

  static List<Proposal> of(Diagnostic message, Build build) {
    return Stream.concat(message.fixes().stream(), UnrollFix.of(message, build).stream())
        .map(fix -> new Proposal(build, fix, Optional.of(message)))
        .toList();
  }

  /**
   * The fix as it may be offered. A pass stops at a function's first error, so a fix may only bring
   * out the next one. If that has a fix too, the two are offered as one.
   */
  Optional<Fix> vetted(Workspace workspace) {
    return workspace.verdictOn(this, () -> tried(workspace));
  }

  private Optional<Fix> tried(Workspace workspace) {
    Multiset<String> titles = LinkedHashMultiset.create(List.of(fix.title()));
    Optional<Patch> patch = patchOf(fix, build);
    try {
      while (patch.isPresent() && !patch.get().overlaps() && titles.size() <= MOST_STEPS) {
        Trial trial = new Trial(workspace, build, patch.get());
        List<Diagnostic> objections = trial.objections(target, lastStage());
        if (objections.isEmpty()) {
          return patch
              .filter(whole -> sparesOtherPrograms(whole, workspace))
              .map(whole -> new Fix(title(titles), whole.edits()));
        }
        Optional<Fix> next =
            of(objections.get(0), trial.after()).stream()
                .map(Proposal::fix)
                .findFirst()
                .filter(unused -> target.filter(Diagnostic::isError).isPresent());
        next.map(Fix::title).ifPresent(titles::add);
        patch = next.flatMap(each -> patchOf(each, trial.after())).flatMap(patch.get()::then);
      }
      return Optional.empty();
    } catch (PassFailure bug) {
      return Optional.empty();
    }
  }

  private boolean sparesOtherPrograms(Patch patch, Workspace workspace) {
    return patch.files().stream()
        .flatMap(RequireGraph.afresh(workspace)::programsWith)
        .distinct()
        .filter(entry -> !entry.equals(build.entry()))
        .map(entry -> new Trial(workspace, workspace.build(entry), patch))
        .toList()
        .parallelStream()
        .allMatch(
            trial -> !replacesKnownName(trial) && trial.objections(target, lastStage()).isEmpty());
  }

  /** A name in a shared file is not misspelt if another program declares it. */
  private boolean replacesKnownName(Trial other) {
    return target
        .filter(each -> each.code() == Code.UNKNOWN_NAME && other.counterpart(each).isEmpty())
        .isPresent();
  }

  private Trial.Stage lastStage() {
    return target.map(Diagnostic::code).filter(SPELLINGS::contains).isPresent()
        ? Trial.Stage.FRONT_END
        : Trial.Stage.BACK_END;
  }

  private static String title(Multiset<String> steps) {
    return steps.entrySet().stream()
        .map(
            step ->
                step.getElement()
                    + (step.getCount() > 1 ? " in " + step.getCount() + " places" : ""))
        .collect(Collectors.joining("; "));
  }

  private static Optional<Patch> patchOf(Fix fix, Build build) {
    return new FixEdits(build.checked().source(), build::treeOf)
        .of(fix)
        .map(plain -> new Patch(plain.edits()));
  }
}
