package org.loops.dsl.tests.generator;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.loops.dsl.Product;
import org.loops.dsl.Validation;
import org.loops.dsl.driver.Processor;
import org.loops.dsl.ir.Program;
import org.loops.dsl.tests.harness.Argument;
import org.loops.dsl.tests.harness.Compiled;
import org.loops.dsl.tests.harness.Dice;
import org.loops.dsl.tests.harness.Emulator;
import org.loops.dsl.tests.harness.Interpreted;
import org.loops.dsl.tests.harness.JasminTools;
import org.loops.dsl.tests.harness.Library;
import org.loops.dsl.tests.harness.Tally;
import org.loops.dsl.tests.harness.Tools;

/**
 * {@code -Dgenerated=N} sets the number of programs that are run, {@code -Demulated=N} of those for
 * each target that {@code -Darch=REGEX} leaves, {@code -Dvalidated=N} of those that are proved,
 * {@code -Dtampered=N} of those whose assembly is edited, and {@code -Dseed=N} the first seed.
 */
class DifferentialTest {
  private static final long PROGRAMS = Long.getLong("generated", 200);
  private static final long EMULATED = Long.getLong("emulated", 30);
  private static final long VALIDATED = Long.getLong("validated", 20);
  private static final long TAMPERED = Long.getLong("tampered", 6);
  private static final int EDITS = 5;
  private static final long FIRST_SEED = Long.getLong("seed", 0);
  private static final int BATCH = 25;
  private static final int MOST_FAULTS = 5;

  @ParameterizedTest
  @CsvSource({"GENERAL, 50", "CROWDED, 20", "ALIASING, 30"})
  void theCompiledCodeAgreesWithTheInterpreter(Family family, int percentOfAll) {
    compareAll(new Comparison(family), PROGRAMS * percentOfAll / 100);
  }

  @ParameterizedTest
  @MethodSource("emulated")
  void theEmulatedCodeAgreesWithTheInterpreter(Processor processor) {
    Emulator.of(processor.toString());
    compareAll(new Comparison(Family.GENERAL, processor), EMULATED * 4 / 5);
    compareAll(new Comparison(Family.ALIASING, processor), EMULATED / 5);
  }

  static Stream<Processor> emulated() {
    return processors().filter(each -> each != Processor.X86_64);
  }

  static Stream<Processor> processors() {
    return Stream.of(Processor.values())
        .filter(each -> each.toString().matches(System.getProperty("arch", ".*")));
  }

  private static void compareAll(Comparison comparison, long count) {
    Family family = comparison.family();
    List<Integer> lines = new ArrayList<>();
    List<String> faults = new ArrayList<>();
    for (long first = 0; first < count && faults.size() < MOST_FAULTS; first += BATCH) {
      Comparison.Verdict verdict =
          comparison.check(
              samples(
                  family,
                  comparison.processor(),
                  FIRST_SEED + first,
                  Math.min(BATCH, count - first)));
      verdict.findings().forEach(found -> faults.add(describe(Shrinker.shrink(comparison, found))));
      verdict.agreed().forEach(sample -> lines.add((int) sample.text().lines().count()));
    }
    assertWithMessage("%s", String.join("\n", faults)).that(faults.size()).isEqualTo(0);
    System.out.printf(
        "%s: %d programs, of which %d with %d lines are accepted, and agree%n",
        family, count, lines.size(), lines.stream().mapToInt(each -> each).sum());
    assertWithMessage("programs accepted").that((long) lines.size()).isAtLeast(count * 3 / 4);
  }

  /**
   * Every fourth program is compiled under {@code -O0}. A proof is slow to fail, so the budget is
   * small unless {@code -Dbudget} raises it.
   */
  @ParameterizedTest
  @CsvSource({"GENERAL, 50", "CROWDED, 20", "ALIASING, 30"})
  void theCompiledCodeIsValidated(Family family, int percentOfAll) {
    validateAll(family, Processor.X86_64, VALIDATED * percentOfAll / 100);
  }

  @ParameterizedTest
  @MethodSource("emulated")
  void theEmulatedCodeIsValidated(Processor processor) {
    validateAll(Family.GENERAL, processor, VALIDATED / 4);
  }

  private static void validateAll(Family family, Processor processor, long count) {
    String flags = "-arch %s --budget=%d".formatted(processor, Long.getLong("budget", 1_000_000));
    Tally tally = new Tally();
    for (Sample sample : samples(family, processor, FIRST_SEED, count)) {
      tally.add(
          sample.name(),
          sample.text(),
          (sample.seed() % 4 == 3 ? flags + " -O0" : flags).split(" "));
    }
    tally.check(family + " for " + processor);
  }

  /** Each edit that the validator accepts is run on the processor. */
  @Test
  void noEditThatChangesAResultIsValidated() {
    Multiset<Validation.Verdict> verdicts = HashMultiset.create();
    for (long seed = FIRST_SEED; seed < FIRST_SEED + TAMPERED; seed++) {
      Dice dice = new Dice(seed);
      Sample sample = dice.among(Family.class).sample(seed);
      Compiled source = Compiled.source(sample.text());
      for (int edit = 0; edit < EDITS && !source.result().isRefused(); edit++) {
        String edited = Edits.one(source.assembly(), dice);
        Compiled proved = source.validating(edited);
        verdicts.addAll(proved.verdicts().values());
        assertThat(proved.messages()).doesNotContain("bug in");
        if (!proved.result().isRefused()) {
          compare(sample, source.result().source().program(), edited);
        }
      }
    }
    System.out.println("edits of the assembly: " + verdicts);
    assertThat(verdicts.count(Validation.Verdict.DIFFERS)).isAtLeast(verdicts.size() / 4);
  }

  /** jasminc refuses many of these programs, for limits of its own. */
  @ParameterizedTest
  @MethodSource("processors")
  void jasmincAgreesOnThePlainJasminThatItTakes(Processor processor) {
    JasminTools.assumePresent();
    List<Sample> samples =
        samples(
            Family.GENERAL,
            processor,
            FIRST_SEED,
            processor == Processor.X86_64 ? PROGRAMS / 2 : EMULATED);
    int taken = 0;
    for (Sample sample : samples) {
      Compiled source =
          Compiled.source(sample.text(), "--emit=jasmin", "-arch", processor.toString());
      if (source.result().isRefused()) {
        continue;
      }
      Tools.Finished compiled = JasminTools.jasminc(source.product(Product.JASMIN), processor);
      if (compiled.status() == 0) {
        taken++;
        compare(sample, source.result().source().program(), compiled.output());
      }
    }
    assertWithMessage("programs that jasminc takes").that(taken).isAtLeast(samples.size() / 4);
  }

  private static void compare(Sample sample, Program program, String assembly) {
    try (Library library = new Library(program, assembly, false)) {
      for (List<Argument> arguments : sample.calls(program.functionsByName().get(sample.name()))) {
        assertWithMessage("seed %s:\n%s", sample.seed(), sample.text())
            .that(library.call(sample.name(), arguments.toArray(Argument[]::new)))
            .isEqualTo(new Interpreted(program).call(sample.name(), arguments));
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"\tsar, \tshr", "\tadc, \tadd", "\tcmovb, \tcmovae"})
  void aPlantedMiscompileIsCaught(String right, String wrong) {
    Comparison comparison =
        new Comparison(
            Family.GENERAL,
            assembly -> assembly.replaceAll("\\b" + right + "([bwlq]?)\\b", wrong + "$1"));
    assertThat(
            findings(comparison)
                .map(Comparison.Finding::kind)
                .anyMatch("DEFAULT gives a wrong result"::equals))
        .isTrue();
  }

  @Test
  void aFindingShrinksToAFewLines() {
    Comparison comparison =
        new Comparison(Family.CROWDED, assembly -> assembly.replace("rolq", "rorq"));
    Comparison.Finding found = findings(comparison).findFirst().orElseThrow();
    String small = Shrinker.shrink(comparison, found).sample().text();
    assertThat(small).contains("<<r=");
    assertThat(found.sample().text().lines().count()).isGreaterThan(30);
    assertWithMessage("%s", small).that(small.lines().count()).isAtMost(12);
  }

  private static String describe(Comparison.Finding finding) {
    return "seed %s: %s\n%s\n%s"
        .formatted(
            finding.sample().seed(), finding.kind(), finding.sample().text(), finding.detail());
  }

  private static Stream<Comparison.Finding> findings(Comparison comparison) {
    return LongStream.range(0, 2 * BATCH)
        .mapToObj(
            seed -> comparison.check(samples(comparison.family(), comparison.processor(), seed, 1)))
        .flatMap(verdict -> verdict.findings().stream());
  }

  private static List<Sample> samples(Family family, Processor processor, long first, long count) {
    return LongStream.range(first, first + count)
        .mapToObj(seed -> family.sample(seed, processor))
        .toList();
  }
}
