package org.loops.dsl.tests.isa;

import static com.google.common.truth.Truth.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.loops.dsl.tests.harness.Argument;
import org.loops.dsl.tests.harness.Compiled;
import org.loops.dsl.tests.harness.Invocation;
import org.loops.dsl.tests.harness.Library;
import org.loops.dsl.tests.harness.Tools;

/** No file but their rows knows of these two intrinsics, and yet each analysis follows them. */
class RowsAloneTest {
  private static final Path PROGRAM = Tools.RESOURCES.resolve("isa/beyond-jasmin.jazz");

  /** The product is an example in FIPS 197. */
  @Test
  void theInterpreterRunsThem() {
    assertThat(Invocation.of("run", PROGRAM, "product", "0x57", "0x83").out()).isEqualTo("193\n");
  }

  @Test
  void theSafetyCheckKnowsTheirRanges() {
    assertThat(Invocation.of("-checksafety", PROGRAM).status()).isEqualTo(0);
  }

  @Test
  void secretsFlowThroughThemAndTheirTimingIsNotPromised() {
    assertThat(Invocation.of("ct", PROGRAM).status()).isEqualTo(0);
    assertThat(Invocation.of("ct", "--doit", PROGRAM).err()).contains("3:23: error[E0803]");
  }

  @Test
  void theVectoriserSpellsOneOut() {
    Compiled compiled = Compiled.file(PROGRAM, "-slice", "each");
    byte[] cells = new byte[32];
    cells[28] = 12;

    assertThat(compiled.mnemonics()).contains("vpand");
    try (Library library = compiled.link()) {
      assertThat(library.call("each", Argument.of(cells)).buffer(0)[28]).isEqualTo(8);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"--strict", "--emit=jasmin"})
  void theyAreNotPlainJasmin(String option) {
    Invocation refused = Invocation.of(option, PROGRAM, "-o", Tools.directory().resolve("out"));

    assertThat(refused.status()).isEqualTo(1);
    assertThat(refused.err()).containsMatch("error\\[E0106\\]: .*`#VGF2P8MULB_128`");
  }
}
