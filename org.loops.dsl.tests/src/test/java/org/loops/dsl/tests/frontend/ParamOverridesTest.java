package org.loops.dsl.tests.frontend;

import static com.google.common.truth.Truth.assertThat;

import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.loops.dsl.Compilation;
import org.loops.dsl.Observer;
import org.loops.dsl.Options;
import org.loops.dsl.Pipeline;
import org.loops.dsl.Product;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.tests.harness.Compiled;

/** A param that is overridden is as if the source had that value. */
class ParamOverridesTest {
  private static final String PROGRAM =
      """
      param int N = %s;
      param int TWICE = 2 * N;
      param u8 MASK = %s;
      param bool ADDS = %s;
      param si32 SIGNED = 1;
      namespace Inner { param int STEP = %s; }
      export fn f(reg u8 x) -> reg u64 {
        x &= MASK;
        reg u64 r = (64u) x;
        if ADDS { r += TWICE + Inner::STEP; }
        return r;
      }
      """;

  private static Compilation compiled(Map<String, String> params) {
    Options options = Options.builder().params(params).products(Set.of(Product.values())).build();
    return Pipeline.compile(
        Compiled.saved(PROGRAM.formatted(4, 3, false, 1)), options, Observer.NONE);
  }

  @Test
  void eachProductHasTheNewValues() {
    Map<Product, String> products =
        compiled(Map.of("N", "-0x10", "MASK", "-2", "ADDS", "true", "Inner::STEP", "1_000"))
            .products();
    String edited = Compiled.source(PROGRAM.formatted(-16, 254, true, 1000)).assembly();
    assertThat(products.get(Product.ASM)).isEqualTo(edited);
    assertThat(Compiled.source(products.get(Product.JASMIN)).assembly()).isEqualTo(edited);
    assertThat(products.get(Product.EXPORT_INFO)).containsMatch("\"N\",\\s+\"expr\": \"-0x10\"");
  }

  @ParameterizedTest
  @CsvSource({
    "N, four",
    "N, ''",
    "N, 1;",
    "N, 0xg",
    "MASK, 256",
    "MASK, -129",
    "ADDS, 1",
    "SIGNED, 0x80000000"
  })
  void aValueMustBeALiteralOfTheType(String name, String value) {
    Diagnostic error = compiled(Map.of(name, value)).diagnostics().get(0);
    assertThat(error.code()).isEqualTo(Code.TYPE_MISMATCH);
    assertThat(error.message()).contains("`-D " + name + "=" + value + "`");
  }

  @Test
  void anUnknownNameIsAnError() {
    Compilation result = compiled(Map.of("STEP", "1", "f", "2"));
    assertThat(result.isRefused()).isTrue();
    assertThat(result.diagnostics().get(0).message()).endsWith("`STEP`, `f`");
    assertThat(result.diagnostics().get(0).cures()).containsExactly("did you mean `Inner::STEP`?");
  }
}
