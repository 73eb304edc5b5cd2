package org.loops.dsl.tests.loops;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static java.util.stream.Collectors.joining;

import java.math.BigInteger;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.loops.dsl.tests.harness.Argument;
import org.loops.dsl.tests.harness.Compiled;
import org.loops.dsl.tests.harness.Dice;
import org.loops.dsl.tests.harness.JasminTools;
import org.loops.dsl.tests.harness.Library;

/**
 * Compiles many random functions at once, in every way there is, and compares them with a model.
 */
final class Property {
  /** The arguments of one call, and the results that the model gives. */
  record Trial(List<Argument> arguments, List<BigInteger> results) {}

  /** The source of an export function, in which {@code NAME} stands for its name. */
  record Sample(String source, List<Trial> trials) {}

  static final int BATCHES = Integer.getInteger("batches", 2);
  private static final int SAMPLES_PER_BATCH = 150;

  private Property() {}

  /** {@code -Dbatches=N} tries more seeds. */
  static void check(java.util.function.Function<Dice, Sample> generator) {
    check(SAMPLES_PER_BATCH, generator);
  }

  static void check(int samplesPerBatch, java.util.function.Function<Dice, Sample> generator) {
    for (int seed = 0; seed < BATCHES; seed++) {
      Dice dice = new Dice(seed);
      List<Sample> samples =
          Stream.generate(() -> generator.apply(dice)).limit(samplesPerBatch).toList();
      Compiled compiled =
          Compiled.source(
              IntStream.range(0, samples.size())
                  .mapToObj(at -> samples.get(at).source().replace("NAME", "f" + at))
                  .collect(joining()));
      Compiled plain = compiled.roundTrip("--strict", "-wea");
      assertThat(plain.messages()).isEmpty();
      for (Compiled variant : List.of(compiled, compiled.with("-O0"), plain)) {
        run(samples, variant.link(), variant.flags().toString());
      }
      if (JasminTools.arePresent()) {
        run(samples, compiled.linkThroughJasminc(), "jasminc");
      }
    }
  }

  private static void run(List<Sample> samples, Library library, String variant) {
    try (library) {
      for (int at = 0; at < samples.size(); at++) {
        Sample sample = samples.get(at);
        try {
          for (Trial trial : sample.trials()) {
            assertWithMessage("arguments %s", trial.arguments())
                .that(library.call("f" + at, trial.arguments().toArray(Argument[]::new)).results())
                .isEqualTo(trial.results());
          }
        } catch (AssertionError failure) {
          throw new AssertionError(
              "under " + variant + "\n" + sample.source() + failure.getMessage(), failure);
        }
      }
    }
  }
}
