package org.loops.dsl.tests.secrets;

import static com.google.common.truth.Truth.assertWithMessage;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.loops.dsl.driver.SecretsPipeline;
import org.loops.dsl.tests.harness.JasminTools;
import org.loops.dsl.tests.harness.SecretsRun;
import org.loops.dsl.tests.harness.Tools;

/** A generated program gets the verdict that jasmin-ct gives its plain Jasmin. */
class AgreementTest {
  private static final long PROGRAMS = Long.getLong("leaks", 100);
  private static final long FIRST_SEED = Long.getLong("seed", 0);

  @ParameterizedTest
  @EnumSource(Mode.class)
  void withJasminCt(Mode mode) {
    JasminTools.assumePresent();
    for (long seed = FIRST_SEED; seed < FIRST_SEED + PROGRAMS; seed++) {
      String text = mode.program(seed, RandomFlows.Dialect.COMMON);
      SecretsRun run = SecretsRun.of(text, SecretsPipeline.Request.of(mode.policy).sourceOnly());
      Tools.Finished theirs = JasminTools.run("jasmin-ct", run.plainJasmin(), mode.option);

      assertWithMessage("seed %s:\n%s\n%s\n%s", seed, text, run.messages(), theirs.output())
          .that(run.verdict().isRefused() ? 1 : 0)
          .isEqualTo(theirs.status());
    }
  }
}
