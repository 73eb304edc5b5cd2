package org.loops.dsl.tests.emit;

import static com.google.common.truth.Truth.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.loops.dsl.tests.harness.Argument;
import org.loops.dsl.tests.harness.Compiled;
import org.loops.dsl.tests.harness.Emulator;
import org.loops.dsl.tests.harness.Library;
import org.loops.dsl.tests.harness.Tools;

/** Branches and addresses of the Cortex-M4 reach as far as they must. */
class ArmReachTest {
  private static final String SUMS =
      """
      u32 STEP = 3;
      export fn sum(reg u32 x) -> reg u32 {
        inline int i;
        if (x != 0) { for i = 0 to %d { x += STEP; } }
        return x;
      }
      """;

  private final Emulator emulator = Emulator.of("arm-m4");

  @Test
  void aLongFunctionBranchesFromAnItBlock() {
    Compiled compiled = Compiled.source(SUMS.formatted(9000), "-arch", emulator.arch());

    assertThat(compiled.assembly()).contains("it\teq; beq");
    try (Library library = compiled.link()) {
      assertThat(library.call("sum", Argument.of(0)).word()).isEqualTo(0);
      assertThat(library.call("sum", Argument.of(1)).word()).isEqualTo(27001);
    }
  }

  @Test
  void aGlobalNeedsNoRelocationAtLoadTime() {
    String assembly = Compiled.source(SUMS.formatted(1), "-arch", emulator.arch()).assembly();
    Path source = Tools.write(Tools.directory().resolve("sum.s"), assembly);
    Path library = source.resolveSibling("sum.so");
    Tools.succeed(emulator.compiler(), "-shared", "-nostdlib", "-o", library, source);

    assertThat(Tools.succeed("readelf", "-r", library)).contains("no relocations");
  }
}
