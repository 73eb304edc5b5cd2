package org.loops.dsl.tests.emit;

import static com.google.common.truth.Truth.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.tests.harness.Argument;
import org.loops.dsl.tests.harness.Compiled;
import org.loops.dsl.tests.harness.Emulator;
import org.loops.dsl.tests.harness.Library;
import org.loops.dsl.tests.harness.Tools;

/** Branches and addresses of the 32-bit targets reach as far as they must. */
class ReachTest {
  private static final String SUMS =
      """
      u32 STEP = 3;
      export fn sum(reg u32 x) -> reg u32 {
        inline int i;
        if (x != 0) { for i = 0 to %d { x += STEP; } }
        return x;
      }
      """;

  @ParameterizedTest
  @CsvSource({"arm-m4, it\teq; beq", "riscv, beq"})
  void aLongFunctionJumpsOverItsCode(String arch, String branch) {
    Compiled compiled = Compiled.source(SUMS.formatted(9000), "-arch", arch);

    assertThat(compiled.assembly()).contains(branch);
    try (Library library = compiled.link()) {
      assertThat(library.call("sum", Argument.of(0)).word()).isEqualTo(0);
      assertThat(library.call("sum", Argument.of(1)).word()).isEqualTo(27001);
    }
  }

  @Test
  void aJumpThatTheLinkerCouldRefuseIsAnError() {
    Compiled compiled = Compiled.source(SUMS.formatted(62_501), "-arch", "riscv");
    assertThat(compiled.codes()).containsExactly(Code.LIMIT_EXCEEDED);
    assertThat(compiled.result().isRefused()).isTrue();
  }

  @Test
  void aGlobalNeedsNoRelocationAtLoadTime() {
    Emulator emulator = Emulator.of("arm-m4");
    String assembly = Compiled.source(SUMS.formatted(1), "-arch", emulator.arch()).assembly();
    Path source = Tools.write(Tools.directory().resolve("sum.s"), assembly);
    Path library = source.resolveSibling("sum.so");
    Tools.succeed(emulator.compiler(), "-shared", "-nostdlib", "-o", library, source);

    assertThat(Tools.succeed("readelf", "-r", library)).contains("no relocations");
  }
}
