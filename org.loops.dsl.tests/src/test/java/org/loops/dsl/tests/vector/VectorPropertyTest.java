package org.loops.dsl.tests.vector;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static java.util.stream.Collectors.joining;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.tests.harness.Argument;
import org.loops.dsl.tests.harness.Compiled;
import org.loops.dsl.tests.harness.Dice;
import org.loops.dsl.tests.harness.JasminTools;
import org.loops.dsl.tests.harness.Library;
import org.loops.dsl.tests.harness.Outcome;

/**
 * Random loops give the same results with and without {@code #[vector]}, and touch no byte beyond
 * their buffers. {@code -Dloops=10000} runs that many, and {@code -Dseed} says with which batch to
 * start.
 */
class VectorPropertyTest {
  private static final int BATCH = 25;
  private static final int CALLS = 8;

  @Test
  void theAnnotationChangesNoResult() {
    checkBatches(Integer.getInteger("loops", 2 * BATCH), RandomVectorLoop::new);
  }

  @Test
  void aLoopThatStopsEarlyReadsNoOtherPage() {
    checkBatches(Integer.getInteger("loops", BATCH), RandomEarlyStop::new);
  }

  @Test
  void privateStateAndInnerLoopsChangeNoResult() {
    checkBatches(Integer.getInteger("loops", BATCH), dice -> new RandomRounds(dice, false));
  }

  @Test
  void lanesFromTheLoopAroundChangeNoResult() {
    checkBatches(Integer.getInteger("loops", BATCH), RandomNest::new);
  }

  @Test
  void aFilterAppendsTheSameCells() {
    checkBatches(Integer.getInteger("loops", BATCH), RandomFilter::new);
  }

  private static void checkBatches(int loops, Function<Dice, RandomLoop> generator) {
    int first = Integer.getInteger("seed", 0);
    int vectorised = 0;
    for (int seed = first; seed < first + loops / BATCH; seed++) {
      Dice dice = new Dice(seed);
      List<RandomLoop> batch = Stream.generate(() -> generator.apply(dice)).limit(BATCH).toList();
      vectorised += check(batch, seed);
    }
    System.out.printf("%d of %d loops were compared, and have vector code%n", vectorised, loops);
    assertThat(vectorised).isAtLeast(loops * 9 / 10);
  }

  private static String source(List<RandomLoop> batch, IntPredicate wanted, String annotation) {
    return RandomWords.LIBRARY
        + IntStream.range(0, batch.size())
            .filter(wanted)
            .mapToObj(
                at -> batch.get(at).text().replace("NAME", "f" + at).replace("VECTOR", annotation))
            .collect(joining());
  }

  /** Gives how many of the loops have vector code. */
  private static int check(List<RandomLoop> batch, int seed) {
    Compiled plain = compiled(Compiled.source(source(batch, at -> true, "")), seed);
    Compiled tried = compiled(Compiled.source(source(batch, at -> true, "#[vector]")), seed);
    Compiled vector =
        tried.result().isRefused()
            ? Compiled.source(source(batch, at -> has(tried, at), "#[vector]"))
            : tried;
    Compiled other =
        compiled(
            seed % 2 == 0 ? vector.with("-O0") : Compiled.source(vector.plainJasmin(), "--strict"),
            seed);
    IntPredicate fits = at -> has(plain, at) && has(other, at);
    Map<String, Library> variants = new LinkedHashMap<>();
    variants.put("by default", link(vector));
    variants.put("under " + other.flags(), link(other));
    if (JasminTools.arePresent() && !lacksGeneralRegisters(vector)) {
      variants.put("through jasminc", vector.linkThroughJasminc());
    }
    try (Library reference = link(plain)) {
      IntStream.range(0, batch.size())
          .filter(fits)
          .forEach(at -> compare(batch.get(at), "f" + at, reference, variants, seed));
    } finally {
      variants.values().forEach(Library::close);
    }
    List<String> functions = List.of(vector.assembly().split("(?m)^(?=f[0-9]+:)", -1));
    return (int)
        IntStream.range(0, batch.size())
            .filter(fits)
            .filter(
                at ->
                    functions.stream()
                        .anyMatch(code -> code.startsWith("f" + at + ":") && code.contains("mm")))
            .count();
  }

  /** jasminc needs one for the address of each table. Vector registers it must always find. */
  private static boolean lacksGeneralRegisters(Compiled batch) {
    return JasminTools.jasminc(batch.plainJasmin()).output().contains(" - register RAX");
  }

  /** A few loops have more values than the general registers hold. No other error may be. */
  private static Compiled compiled(Compiled batch, int seed) {
    assertWithMessage("seed %s\n%s", seed, batch.messages())
        .that(
            batch.diagnostics().stream()
                .filter(Diagnostic::isError)
                .map(Diagnostic::code)
                .filter(code -> code != Code.TOO_MANY_LIVE_VALUES)
                .toList())
        .isEmpty();
    return batch;
  }

  private static boolean has(Compiled batch, int loop) {
    return batch.result().compiled().contains("f" + loop);
  }

  private static Library link(Compiled batch) {
    return new Library(batch.result().source().program(), batch.result().assembly().text());
  }

  private static void compare(
      RandomLoop loop, String name, Library reference, Map<String, Library> variants, int seed) {
    for (int call = 0; call < CALLS; call++) {
      List<Argument> arguments = loop.arguments();
      Library.Placement placement =
          call % 2 == 0 ? Library.Placement.AFTER_GAP : Library.Placement.BEFORE_GAP;
      String variant = "without the annotation";
      try {
        Outcome expected = reference.call(name, arguments, placement);
        for (Map.Entry<String, Library> each : variants.entrySet()) {
          variant = each.getKey();
          assertThat(each.getValue().call(name, arguments, placement)).isEqualTo(expected);
        }
      } catch (AssertionError failure) {
        throw new AssertionError(
            "seed %d, %s, %s\n%s%s\n%s"
                .formatted(seed, name, variant, loop.text(), arguments, failure.getMessage()),
            failure);
      }
    }
  }
}
