package org.loops.dsl.tests;

import static com.google.common.truth.Truth.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.loops.dsl.Options;
import org.loops.dsl.Product;
import org.loops.dsl.Warnings;
import org.loops.dsl.frontend.FrontEnd;
import org.loops.dsl.frontend.Sources;
import org.loops.dsl.ide.cli.Flags;

/** The ways to make {@link Options} agree with each other. */
class ApiTest {
  private static Options.Builder assembly() {
    return Options.builder().products(Set.of(Product.ASM));
  }

  @Test
  void theConstructorAndCheckingGiveWhatTheBuilderDoes() {
    var source = new FrontEnd.Options(Map.of(), /* strict= */ false, Sources.DISK);
    Options usual = Options.checking(source, Warnings.DEFAULT);
    Options options =
        new Options(
            source,
            usual.slice(),
            usual.autoSpill(),
            usual.optimise(),
            usual.target(),
            Set.of(Product.ASM),
            usual.warnings(),
            usual.verify());
    assertThat(options).isEqualTo(assembly().build());
    assertThat(assembly().checkSafety().build().withSafety(Optional.empty())).isEqualTo(options);
  }

  @Test
  void toBuilderKeepsEveryOption() {
    String flags =
        "-I A=b --strict -slice f -auto-spill -O0 -intel -werror --verify -checksafety --validate";
    Options options = Flags.parse(List.of(flags.split(" "))).options(Map.of());
    assertThat(options.source().libraries()).containsExactly("A", Path.of("b"));
    assertThat(options.toBuilder().build()).isEqualTo(options);
  }
}
