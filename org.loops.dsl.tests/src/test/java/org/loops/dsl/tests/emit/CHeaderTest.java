package org.loops.dsl.tests.emit;

import static com.google.common.truth.Truth.assertThat;
import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.loops.dsl.Product;
import org.loops.dsl.tests.harness.Compiled;
import org.loops.dsl.tests.harness.Tools;

/** The header serves C and C++, whatever the names in the program. */
class CHeaderTest {
  private static final String CLASHES =
      """
      export fn new(reg u64 SIZE_MAX EOF) -> reg u64 { reg u64 r = SIZE_MAX - EOF; return r; }
      export fn new_(reg u64 int8_t_ int8_t) -> reg u64 { reg u64 r = int8_t_ + int8_t; return r; }
      export fn INT8_MAX(reg u64 __x86_64__ _1) -> reg u64, reg u64 { return _1, __x86_64__; }
      export fn __inner(reg u64 uint64_t x) -> reg u64 { reg u64 r = x + 1; return r; }
      export fn pack_t() -> reg u64 { reg u64 r = 4; return r; }
      """;

  /** The words in the C headers that Jasmin reserves too. */
  private static final Set<String> KEYWORDS =
      Set.of(
          "bool const else false for if inline int namespace param ptr return true type uint while"
              .split(" "));

  @ParameterizedTest
  @ValueSource(strings = {"gcc", "g++"})
  void eachNameLeadsToItsOwnFunction(String compiler) {
    assumeTrue(Tools.isInstalled(compiler), compiler + " is not installed");
    Compiled compiled = Compiled.source(CLASHES);
    Path driver =
        Tools.write(
            header(compiled).resolveSibling("main.c"),
            """
            #include <stdio.h>
            #include "generated.h"
            int main(void) {
              struct INT8_MAX_results pair = INT8_MAX_(1, 2);
              printf("%lu %lu %lu %lu %lu", new__(7, 2), new_(7, 2), pair.first, __inner(0, 2), pack_t());
              return 0;
            }
            """);
    Path assembly = Tools.write(driver.resolveSibling("program.s"), compiled.assembly());
    Path program = driver.resolveSibling("program");
    Tools.succeed(compiler, "-Wall", "-Werror", "-o", program, driver, assembly);
    assertThat(Tools.succeed(program)).isEqualTo("5 9 2 3 4");
  }

  @Test
  void aRenamedFunctionHasTheSymbolOfItsSystem() {
    Compiled compiled = Compiled.source(CLASHES, "-system", "macosx");
    List<String> symbols = matches("(?<=__asm__\\(\")\\w+", Tools.read(header(compiled)));
    assertThat(symbols).containsExactly("_new", "_INT8_MAX", "___inner");
    assertThat(matches("(?m)^\\w+(?=:)", compiled.assembly())).containsAtLeastElementsIn(symbols);
  }

  /** Of the thousands of names with a leading underscore, it takes a sample. */
  @ParameterizedTest
  @CsvSource({"gcc, stdint.h, u64", "g++, immintrin.h, u128"})
  void noNameOfTheIncludedHeadersBreaksIt(String compiler, String included, String type) {
    assumeTrue(Tools.isInstalled(compiler), compiler + " is not installed");
    Path includes =
        Tools.write(
            Tools.directory().resolve("includes.c"),
            "#include <%s>\n#include <stdint.h>\n".formatted(included));
    String functions =
        matches("\\b[A-Za-z_]\\w+", Tools.succeed(compiler, "-E", "-P", "-dD", includes)).stream()
            .filter(name -> !KEYWORDS.contains(name))
            .filter(name -> !name.startsWith("_") || name.hashCode() % 16 == 0)
            .map(name -> "export fn %1$s(reg %2$s %1$s x) {}\n".formatted(name, type))
            .collect(joining());
    assertThat(functions).contains("SIZE_MAX");
    Path driver =
        Tools.write(
            header(Compiled.source(functions)).resolveSibling("main.c"),
            "#include \"generated.h\"\n");
    Tools.succeed(compiler, "-Wall", "-Werror", "-fno-builtin", "-fsyntax-only", driver);
  }

  private static Path header(Compiled compiled) {
    return Tools.write(
        Tools.directory().resolve("generated.h"),
        compiled.with("--emit=header").product(Product.HEADER));
  }

  private static List<String> matches(String pattern, String text) {
    return Pattern.compile(pattern)
        .matcher(text)
        .results()
        .map(MatchResult::group)
        .distinct()
        .toList();
  }
}
