package org.loops.dsl.tests.cli;

import static com.google.common.truth.Truth.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.loops.dsl.tests.harness.Invocation;
import org.loops.dsl.tests.harness.Tools;

/** No command exits with 0 without having run the check that it was asked for. */
class FailClosedTest {
  private static final String LOCAL = "fn local() {}";
  private static final String PROGRAM = LOCAL + "#[ct=\"() -> ()\"] export fn f() { local(); }";

  @ParameterizedTest
  @CsvSource({
    "-checksafety ct FILE, 2, `ct` must be the first argument",
    "-I A=b ct FILE, 2, but `-I` stands before it",
    "FILE ct FILE, 2, `ct` must be the first argument",
    "-checksafety fmt --check FILE, 2, `fmt` must be the first argument",
    "-checksafety -print-dependencies FILE, 2, only prints and stops",
    "-checksafety -slice typo FILE, 1, no export function `typo`",
    "-checksafety -nowarning -slice f -slice typo FILE, 1, no export function `typo`",
    "-checksafety -slice local FILE, 1, no export function `local`",
    "--validate -print-dependencies FILE, 2, only prints and stops",
    "--validate -until_ralloc FILE, 2, proves the assembly",
    "--validate --emit=jasmin FILE, 2, proves the assembly",
    "--budget=5 FILE, 2, does nothing without --validate",
    "validate --budget=0 FILE, 2, at least 1",
    "validate -pasm FILE, 2, gives only verdicts",
    "validate -slice local FILE, 1, no export function `local`",
    "validate FILE FILE.s, 1, cannot read",
    "-werror -safetyparam p; FILE, 1, does nothing without -checksafety"
  })
  void isRefused(String command, int status, String message) {
    Invocation run = run(command, PROGRAM);

    assertThat(run.status()).isEqualTo(status);
    assertThat(run.err()).contains(message);
  }

  @Test
  void aFileWithoutExportsIsNotSafe() {
    assertThat(run("-checksafety FILE", LOCAL))
        .isEqualTo(
            new Invocation(
                1, "", "loopc: error: -checksafety: there is no export function to check\n"));
  }

  @Test
  void theVerdictIsOnStandardErrorAsWithJasminc() {
    assertThat(run("-slice f -checksafety FILE", PROGRAM))
        .isEqualTo(new Invocation(0, "", "f: safe\n"));
  }

  private static Invocation run(String command, String text) {
    Path file = Tools.write(Tools.directory().resolve("main.jazz"), text);
    return Invocation.of((Object[]) command.replace("FILE", file.toString()).split(" ", -1));
  }
}
