package org.loops.dsl.checks.secrets;

import java.util.ArrayList;
import java.util.List;
import org.loops.dsl.checks.secrets.levels.Level;
import org.loops.dsl.checks.secrets.levels.Trail;
import org.loops.dsl.checks.secrets.signatures.SecuritySignature;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Fix;

/**
 * Words a leak, with numbered notes that lead from where the secret entered to where it gets out.
 */
final class LeakErrors {
  /** Of a longer trail, the start and the end tell the most. */
  private static final int FIRST_NOTES = 4;

  private static final int LAST_NOTES = 8;

  private LeakErrors() {}

  static Diagnostic of(Inequalities.Flow flow, SecuritySignature signature) {
    Leak leak = flow.leak();
    Level.Dependence dependence = flow.dependence();
    Code code =
        (dependence.isSpeculative() || leak.isSpeculativeInCallee())
                && leak.kind().code != Code.BAD_SECURITY_TYPE
            ? Code.SPECULATIVE_LEAK
            : leak.kind().code;
    Diagnostic error =
        leak.site().diagnostic(code, leak.span(), message(leak, state(dependence, signature)));
    error = traced(error, dependence.trail().then(leak.trailInCallee()));
    Leak innermost = leak.innermost();
    if (leak.callee().isPresent()) {
      String declared = innermost.subject() + " is declared public";
      String use = innermost.kind().phrase + " it";
      error =
          error.label(innermost.span(), innermost.kind() == Leak.Kind.ARGUMENT ? declared : use);
    }
    return cured(withCureOfOrigin(error, dependence.trail()), innermost);
  }

  private static Diagnostic withCureOfOrigin(Diagnostic error, Trail trail) {
    List<Trail.Event> origin = trail.head(1).stream().map(Trail.Note::event).toList();
    if (origin.contains(Trail.Event.UNSET)) {
      return error.cure(
          "assign the whole variable on every path first; `#copy` does that for an array");
    }
    if (origin.contains(Trail.Event.UNWRITTEN)) {
      return error.cure(
          "write the cell before any branch that could skip it; `ArrayInit` writes nothing");
    }
    return origin.contains(Trail.Event.STRAY)
        ? error.cure(
            "mask the index of a run-time slice, or pass the pointer through `#protect_ptr`")
        : error;
  }

  private static String state(Level.Dependence dependence, SecuritySignature signature) {
    if (dependence.isSpeculative()) {
      return "may be secret under misspeculation";
    }
    if (dependence.source() == Level.SECRET) {
      return "is secret";
    }
    String level = signature.names().get(dependence.source());
    return level.isEmpty() ? "may be secret" : "may be secret at the level `%s`".formatted(level);
  }

  private static String message(Leak leak, String state) {
    if (leak.kind() == Leak.Kind.EXPORTED) {
      return "%s cannot be public, since the caller of an export function may be misspeculating"
          .formatted(leak.subject());
    }
    if (leak.kind() == Leak.Kind.CONSTRAINT) {
      return "the levels in the type of %s contradict each other".formatted(leak.subject());
    }
    return leak.callee()
        .map(Leak.InCallee::name)
        .map(
            name ->
                "`%s` needs a public value here, but %s %s".formatted(name, leak.subject(), state))
        .orElseGet(() -> "%s %s, which %s".formatted(leak.kind().phrase, leak.subject(), state));
  }

  private static Diagnostic traced(Diagnostic error, Trail trail) {
    int skipped = Math.max(0, trail.length() - FIRST_NOTES - LAST_NOTES);
    List<Trail.Note> notes =
        new ArrayList<>(trail.head(skipped == 0 ? trail.length() : FIRST_NOTES));
    notes.addAll(trail.tail(skipped == 0 ? 0 : LAST_NOTES));
    Diagnostic traced = error;
    for (int index = 0; index < notes.size(); index++) {
      String gap =
          skipped > 0 && index == FIRST_NOTES ? "after %d more steps, ".formatted(skipped) : "";
      Trail.Note note = notes.get(index);
      traced = traced.label(note.span(), "(%d) %s%s".formatted(index + 1, gap, note.text()));
    }
    return traced;
  }

  private static Diagnostic cured(Diagnostic error, Leak leak) {
    if (error.code() == Code.SPECULATIVE_LEAK) {
      return error.cure(
          leak.kind() == Leak.Kind.SPILLED_COUNTER
              ? "`#[update_msf=MSF]` on the loop protects its counter, and no store can reach an `#[mmx]` slot"
              : "pass it through `#protect` with an exact msf, or put `#init_msf()` before its use");
    }
    return switch (leak.kind()) {
      case EARLY_STOP ->
          error
              .cure(
                  "with `#[constant_time]` on the statement or its function, the loop visits every element")
              .fix(Fix.annotate(leak.site().span(), "#[constant_time]"));
      case TESTED_SEARCH, EXIT ->
          error
              .cure("compare in `#[constant_time] same = for all …`, which visits every element")
              .cure("then use the answer in a conditional move, or `#declassify` it for a branch");
      case BRANCH, MATCH ->
          error.cure(
              "choose without a branch, as in `x = y if c`, or `#declassify` what may be known");
      case LOOP, SPILLED_COUNTER ->
          error.cure("run the loop for the longest case, or `#declassify` what may be known");
      case ADDRESS ->
          error.cure(
              "visit every cell and choose by conditional moves, or `#declassify` what may be known");
      case GUARD -> error.cure("access the word in any case, and choose between registers");
      case DIVISION -> error.cure("divide by a constant with a multiplication and a shift");
      case INSTRUCTION ->
          error.cure("Intel's DOIT list lacks the instruction, so compute this with others");
      case RANDOM_BUFFER -> error.cure("clear the array with `ArrayInit` first, or use a new one");
      case ARGUMENT, RESULT, LOCAL ->
          error.cure("declare it secret, or `#declassify` what may be known");
      case EXPORTED ->
          error.cure("declare it `transient`, and call `#init_msf()` before its first use");
      case CONSTRAINT -> error;
    };
  }
}
