package org.loops.dsl.tests.generator;

import static com.google.common.truth.Truth.assertThat;

import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.loops.dsl.driver.VectorPass;
import org.loops.dsl.ir.CountedLoop;
import org.loops.dsl.ir.ForEach;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.tests.harness.Compiled;

/**
 * Tries {@code #[vector]} on each loop of programs that were not written for it, as the editor
 * does. A loop must be refused cleanly, or keep the interpreter's results.
 */
class AnnotatedProgramsTest {
  private static final long PROGRAMS = Long.getLong("annotated", 25);
  private static final long FIRST_SEED = Long.getLong("seed", 0);
  private static final int BATCH = 25;

  @Test
  void eachLoopThatTakesTheAnnotationKeepsItsResults() {
    Comparison comparison = new Comparison(Family.GENERAL);
    long agreed = 0;
    for (long first = FIRST_SEED; first < FIRST_SEED + PROGRAMS; first += BATCH) {
      List<Sample> batch =
          LongStream.range(first, first + BATCH)
              .mapToObj(seed -> annotated(Family.GENERAL.sample(seed)))
              .filter(sample -> sample.text().contains("#[vector]"))
              .toList();
      Comparison.Verdict verdict = comparison.check(batch);

      assertThat(verdict.findings()).isEmpty();
      agreed += verdict.agreed().size();
    }
    System.out.printf("%d programs with vector loops agree%n", agreed);
    assertThat(agreed).isAtLeast(PROGRAMS * 2 / 5);
  }

  private static Sample annotated(Sample sample) {
    Program typed = Compiled.source(sample.text()).result().source().program();
    NavigableSet<Integer> starts = new TreeSet<>();
    for (Function function : typed.functions()) {
      Statement.walk(
          function.body(),
          statement -> {
            int start = statement.site().span().start();
            boolean isLoop =
                statement instanceof CountedLoop
                    || statement instanceof ForEach
                    || statement.isQuantified();
            String before =
                sample.text().substring(sample.text().lastIndexOf('\n', start) + 1, start);
            if (isLoop
                && before.matches("\\s*(#\\[.*\\]\\s*)?")
                && VectorPass.trial(typed, statement.site()).isPresent()) {
              starts.add(start);
            }
          });
    }
    StringBuilder text = new StringBuilder(sample.text());
    starts.descendingSet().forEach(start -> text.insert(start, "#[vector] "));
    return sample.withText(text.toString());
  }
}
