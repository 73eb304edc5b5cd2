package org.loops.dsl.tests.cli;

import static com.google.common.truth.Truth.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.loops.dsl.tests.harness.Invocation;
import org.loops.dsl.tests.harness.Tools;

/** {@code loopc check} passes only if all holds, and blames the right function. */
class CheckCommandTest {
  private static final String GOOD = "export fn good(reg u64 x) -> reg u64 { x += 1; return x; }\n";

  private final Path folder = Tools.directory();

  private Path file(String name, String text) {
    return Tools.write(folder.resolve(name), text);
  }

  private Invocation check(String source, String... options) {
    return Invocation.of(
        Stream.concat(Stream.of("check", file("a.jazz", source)), Stream.of(options)).toArray());
  }

  private static List<String> rows(Invocation run) {
    return run.out()
        .lines()
        .filter(line -> line.startsWith(" "))
        .map(line -> line.strip().replaceAll(" +", " "))
        .toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ok ok - - ok          |       | export fn f(reg u64 p) { if [p] == 1 { [p] = 0; } }
          ok ok ok - ok         |       | #[ct="public -> ()"] export fn f(reg u64 p) { [p] = 0; }
          ok ok ok ok ok        |       | #[sct="transient -> ()"] export fn f(reg u64 p) { _ = #init_msf(); [p] = 0; }
          ok ok ok FAILED ok    | E0805 | #[sct="transient -> ()"] export fn f(reg u64 p) { [p] = 0; }
          ok ok ok FAILED ok    | E0805 | export fn f(#[transient] reg u64 p) { [p] = 0; }
          ok ok FAILED - ok     | E0802 | #[ct="secret -> ()"] export fn f(reg u64 p) { [p] = 0; }
          ok ok FAILED - ok     | E0802 | export fn f(#[secret] reg u64 p) { [p] = 0; }
          ok ok FAILED - ok     | E0802 | export fn f(reg u64 p) { #[secret] reg u64 q = p; [q] = 0; }
          ok ok FAILED - ok     | E0802 | fn g(#[secret] reg u64 p) { [p] = 0; } export fn f(reg u64 p) { g(p); }
          ok ok FAILED - ok     | E0807 | #[ct="secret ->"] export fn f(reg u64 p) {}
          ok FAILED - - ok      | E1001 | export fn f(reg ptr u8[4] a, reg u64 i) -> reg ptr u8[4] { a[i] = 0; return a; }
          ok FAILED FAILED - ok | E1001 | #[ct="public * secret -> secret"] export fn f(reg ptr u8[4] a, reg u64 i) -> reg ptr u8[4] { a[i] = 0; return a; }
          """)
  void eachCheckHasItsColumn(String row, String code, String source) {
    Invocation run = check(GOOD + source);
    assertThat(rows(run)).containsExactly("good ok ok - - ok", "f " + row).inOrder();
    assertThat(run.out()).endsWith(code == null ? "2 passed, 0 failed\n" : "1 passed, 1 failed\n");
    assertThat(run.err()).matches(code == null ? "" : "(?s).*error\\[" + code + ".*");
    assertThat(run.status()).isEqualTo(code == null ? 0 : 1);
  }

  @Test
  void aLeakFailsOnlyTheFunctionsThatReachIt() {
    String source =
        """
        fn store(reg u64 p) { [p] = 0; }
        #[ct="public -> ()"] export fn open(reg u64 p) { store(p); }
        #[ct="secret -> ()"] export fn hidden(reg u64 p) { store(p); }
        """;
    assertThat(rows(check(source)))
        .containsExactly("open ok ok ok - ok", "hidden ok ok FAILED - ok");
    assertThat(check(source, "-slice", "open").out()).endsWith("1 passed, 0 failed\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          FAILED skipped skipped skipped skipped | export fn f() { x = 1; }
          FAILED skipped skipped skipped skipped | fn g() { x = 1; } #[stackzero] export fn f() { g(); }
          FAILED FAILED - - skipped              | export fn f(reg u64 i) { reg u64[2] a; a[i] = 0; }
          """)
  void aFunctionThatDoesNotCompileHasItsRowAndStopsValidation(String row, String source) {
    Invocation run = check(GOOD + source);
    assertThat(rows(run)).containsExactly("good ok ok - - skipped", "f " + row);
    assertThat(run.status()).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          -nowarning  | E0807              | export fn f(#[secert] reg u64 p) { [p] = 0; }
          -nowarning  | E0802              | fn unused(#[secret] reg u64 p) { [p] = 0; }
          -nowarning  | E0101              | export fn (
          -nowarning  | E0603              | fn f() { assert("", false); } exec f()
          -werror     | W0109              | #[vector] fn f() {}
          --strict    | E0106              | param int N = min(1, 2);
          --budget=1  | E1103              | export fn f(reg u64 x) -> reg u64 { x *= x; return x; }
          -slice=none | no export function | fn none() {}
          """)
  void nothingPassesThatIsNotProved(String option, String why, String source) {
    Invocation run = check(GOOD + source, option);
    assertThat(run.err()).contains(why);
    assertThat(run.out()).doesNotContain(" 0 failed");
    assertThat(run.status()).isEqualTo(1);
  }

  @Test
  void eachCheckSeesTheProgramThatTheOptionsGive() {
    String source =
        """
        param int N = 3;
        #[ct="secret * secret -> secret"]
        export fn f(reg ptr u8[4] a, reg u64 x) -> reg u64 {
          x = #POPCNT(x);
          x += (64u)a[N];
          return x;
        }
        """;
    assertThat(rows(check(source))).containsExactly("f ok ok ok - ok");
    assertThat(rows(check(source, "-DN=4"))).containsExactly("f FAILED FAILED ok - skipped");
    assertThat(rows(check(source, "-march=x86-64"))).containsExactly("f FAILED ok ok - skipped");
  }

  @Test
  void aFileThatCannotBeCheckedFailsAndStopsNoOther() {
    Invocation run =
        Invocation.of(
            "check",
            folder.resolve("none.jazz"),
            folder,
            file("empty.jazz", "fn f() {}"),
            file("good.jazz", GOOD));
    assertThat(run.err())
        .containsMatch(
            "cannot read .*none.jazz.*\n.*is a directory\n.*empty.jazz has no export function");
    assertThat(run.out()).endsWith("1 passed, 3 failed\n");
    assertThat(run.status()).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"-pasm", "--emit=header", "-o=a.s", "--budget=0", "--format=xml"})
  void badUsageChecksNothing(String option) {
    Invocation run = check(GOOD, option);
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.out()).isEmpty();
  }
}
