package org.loops.dsl.tests;

import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.loops.dsl.tests.harness.Expectations;
import org.loops.dsl.tests.harness.JasminTools;
import org.loops.dsl.tests.harness.Tools;

/** Runs each file under {@code programs}. {@code -Dprograms=REGEX} chooses some by their paths. */
class ProgramsTest {
  private static final Path PROGRAMS = Tools.RESOURCES.resolve("programs");

  @TestFactory
  Stream<DynamicTest> programs() {
    return each(Expectations::check);
  }

  @TestFactory
  Stream<DynamicTest> programsThroughJasminc() {
    JasminTools.assumePresent();
    return each(Expectations::checkThroughJasminc);
  }

  private static Stream<DynamicTest> each(Consumer<Path> check) {
    Pattern chosen = Pattern.compile(System.getProperty("programs", ""));
    return Tools.filesUnder(PROGRAMS, ".jazz").stream()
        .map(PROGRAMS::relativize)
        .filter(name -> chosen.matcher(name.toString()).find())
        .map(name -> DynamicTest.dynamicTest(name.toString(), () -> check(name, check)));
  }

  /** Maven's report does not show the names of dynamic tests. */
  private static void check(Path name, Consumer<Path> check) {
    try {
      check.accept(PROGRAMS.resolve(name));
    } catch (AssertionError | RuntimeException failure) {
      throw new AssertionError(name + ": " + failure.getMessage(), failure);
    }
  }
}
