package org.loops.dsl.tests.frontend;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.diagnostics.SourceFile;
import org.loops.dsl.diagnostics.TerminalRenderer;
import org.loops.dsl.ir.analysis.Verifier;
import org.loops.dsl.syntax.SourceFormatter;
import org.loops.dsl.tests.harness.Tools;

/**
 * Damages the test programs at random. The front end must answer each with messages that can be
 * shown, or with a well-typed program, and the formatter must keep whatever parses. For a long run,
 * give {@code -Dmutants=N} and {@code -Dseed=N}.
 */
class MutationTest {
  private static final Pattern PIECE = Pattern.compile("\\s*(?:\\w+|\"[^\"\n]*\"|[<>=!&|:.]+|\\S)");
  private static final List<String> NOISE =
      List.of(
          "/*",
          "*/",
          "//",
          "\"",
          "\\",
          "\r",
          "\n",
          "é",
          " /* c */",
          " // c\n",
          " -1",
          " 0",
          " 99999999999999999999");
  private static final int FORMATTED_ONE_IN = 4;

  private final Random random = new Random(Long.getLong("seed", 1));
  private final SourceFormatter formatter = new SourceFormatter();
  private final List<List<String>> programs =
      Tools.filesUnder(Tools.RESOURCES.resolve("programs"), ".jazz").stream()
          .map(file -> Tools.read(file).replaceAll("(?m)^//.*\n", ""))
          .map(text -> PIECE.matcher(text).results().map(MatchResult::group).toList())
          .toList();

  @Test
  void noMutantCrashes() {
    int mutants = Integer.getInteger("mutants", 2000);
    int accepted = 0;
    for (int count = 0; count < mutants; count++) {
      String mutant = mutate(pick(programs));
      try {
        accepted += isAccepted(mutant) ? 1 : 0;
        if (count % FORMATTED_ONE_IN == 0) {
          checkFormatting(mutant);
        }
      } catch (RuntimeException | AssertionError failure) {
        throw new AssertionError("on this mutant:\n" + mutant + "\n" + failure, failure);
      }
    }
    assertWithMessage("mutants that get through the whole front end")
        .that(accepted)
        .isGreaterThan(mutants / 50);
  }

  private static boolean isAccepted(String mutant) {
    Analysed run = Analysed.of(mutant);
    run.diagnostics()
        .forEach(
            each ->
                assertThat(new TerminalRenderer(false).render(each)).contains(each.code().id()));
    Verifier.verify(run.analysis().program(), Verifier.Stage.TYPED);
    return run.diagnostics().stream().noneMatch(Diagnostic::isError);
  }

  private void checkFormatting(String mutant) {
    format(mutant)
        .ifPresent(
            once -> {
              assertThat(once.replaceAll("\\s", "")).isEqualTo(mutant.replaceAll("\\s", ""));
              assertThat(format(once)).hasValue(once);
            });
  }

  private Optional<String> format(String text) {
    return formatter.format(new SourceFile("mutant.jazz", text), new Reporter());
  }

  private String mutate(List<String> original) {
    List<String> pieces = new ArrayList<>(original);
    for (int edits = 1 + random.nextInt(2); edits > 0 && !pieces.isEmpty(); edits--) {
      int at = random.nextInt(pieces.size());
      int end = Math.min(pieces.size(), at + 1 + random.nextInt(8));
      switch (random.nextInt(10)) {
        case 0 -> pieces.remove(at);
        case 1 -> pieces.subList(at, end).clear();
        case 2 -> pieces.subList(at, pieces.size()).clear();
        case 3 -> pieces.add(at, pick(NOISE));
        case 4 -> pieces.add(at, pick(pick(programs)));
        case 5 ->
            pieces.addAll(random.nextInt(pieces.size()), List.copyOf(pieces.subList(at, end)));
        default ->
            pieces.set(
                at, similar(pieces.get(at), random.nextBoolean() ? original : pick(programs)));
      }
    }
    return String.join("", pieces);
  }

  /** A piece of the same sort often leaves the syntax whole, and so tries the type checker. */
  private String similar(String piece, List<String> donor) {
    List<String> alike = donor.stream().filter(other -> sort(other) == sort(piece)).toList();
    return alike.isEmpty() ? piece : pick(alike);
  }

  private static int sort(String piece) {
    return Character.getType(piece.charAt(piece.length() - 1));
  }

  private <T> T pick(List<T> options) {
    return options.get(random.nextInt(options.size()));
  }
}
