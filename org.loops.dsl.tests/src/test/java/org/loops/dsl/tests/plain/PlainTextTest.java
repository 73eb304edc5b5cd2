package org.loops.dsl.tests.plain;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.loops.dsl.tests.harness.Compiled;
import org.loops.dsl.tests.harness.JasminTools;
import org.loops.dsl.tests.harness.Tools;

/** What {@code --emit=jasmin} keeps of the source, and what Jasmin's own tools make of it. */
class PlainTextTest {
  private static final Path LIBRARY = Tools.RESOURCES.resolve("plain/library.jazz");
  private static final Path LOWERED = Tools.RESOURCES.resolve("plain/lowered.jazz");

  @Test
  void plainJasminKeepsItsText() {
    String source = Tools.read(LIBRARY);
    String text = Compiled.file(LIBRARY).plainJasmin();
    assertThat(text).startsWith(Tools.read(LIBRARY.resolveSibling("sizes.jinc")));
    assertThat(text).endsWith(source.substring(source.indexOf("#[ct")).replace("::", "__"));
    assertThat(text)
        .contains(
            """
            inline fn Block__first(reg ptr u8[BYTES] block) -> reg u64 {
              reg u64 x;
              x = block[:u64 WORDS - 4];
            """);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "stack u8[BYTES / 2] unused;",
        "reg u64 i, r",
        "while (i < (WORDS - 1)) {",
        "r += block[:u64 i + (WORDS - 3)];",
        "r *= 0x1f;"
      })
  void aLoweredFunctionKeepsItsParamsExpressionsAndNames(String kept) {
    assertThat(Compiled.file(LOWERED).plainJasmin()).contains(kept);
  }

  @Test
  void eachStatementNamesItsSourceLine() {
    List<String> lines =
        Compiled.file(LOWERED, "-g").plainJasmin().lines().map(String::strip).toList();
    assertThat(lines)
        .containsAtLeast(
            "param int BYTES = 8 * WORDS; // " + LOWERED.resolveSibling("sizes.jinc") + ":2",
            "while (i < (WORDS - 1)) { // " + LOWERED + ":8",
            "r ^= skip; // " + LOWERED + ":10",
            "i += 1; // " + LOWERED + ":8",
            "return r; // " + LOWERED + ":13")
        .inOrder();
    assertThat(lines.stream().filter(line -> line.contains("=") && !line.contains(" // ")).toList())
        .isEmpty();
  }

  @Test
  void aFileNameStaysInItsComment() {
    Path file =
        Tools.write(Tools.directory().resolve("a\nexport fn g() {}.jazz"), "export fn f() {}");
    assertThat(Compiled.file(file, "-g").roundTrip().result().compiled()).containsExactly("f");
  }

  @ParameterizedTest
  @ValueSource(strings = {"\r\n", "\r"})
  void lineEndsMakeNoDifference(String lineEnd) {
    String source =
        """
        u8[3] text = "a\\x0ab"; // one
        /* two
         /* three */ */
        export fn f() {

          // four
        }
        """;
    assertThat(Compiled.source("\uFEFF" + source.replace("\n", lineEnd)).plainJasmin())
        .isEqualTo("u8[3] text = \"a\\x0ab\";\n\nexport fn f() {\n\n}\n");
  }

  @Test
  void anAssignmentThatMovesNothingKeepsItsAnnotation() {
    Path file = Tools.RESOURCES.resolve("programs/plain/declassify-in-place.jazz");
    assertThat(Compiled.file(file).plainJasmin()).contains("#[declassify] x = ");
  }

  @Test
  void aStringOfTwoLinesBecomesOne() {
    assertThat(Compiled.source("u8[5] text = \"a\r\nb\\\n   //\";").plainJasmin())
        .isEqualTo("u8[5] text = \"a\\nb//\";\n");
  }

  @Test
  void aSliceKeepsTheGlobalsThatItsOwnAreComputedFrom() {
    String source =
        """
        u64 a = 1; u64 b = a + 1; u64 c = 3;
        export fn f() -> reg u64 { reg u64 r = b; return r; }
        export fn g() {}\
        """;
    assertThat(Compiled.source(source, "-slice", "f").plainJasmin())
        .isEqualTo(
            "u64 a = 1;\nu64 b = a + 1;\nexport fn f() -> reg u64 { reg u64 r = b; return r; }\n");
  }

  @ParameterizedTest
  @CsvSource({"jasminc, -nowarning -pasm", "jasmin2ec, --model normal", "jasmin2ec, --model CT"})
  void aToolMakesTheSameOfPlainJasmin(String tool, String options) {
    JasminTools.assumePresent();
    Tools.Finished original = JasminTools.run(tool, original(), options.split(" "));
    Tools.Finished emitted =
        JasminTools.run(tool, Compiled.file(LIBRARY).plainJasmin(), options.split(" "));
    assertThat(original.status()).isEqualTo(0);
    assertThat(emitted).isEqualTo(original);
  }

  @ParameterizedTest
  @CsvSource({"copy, 0", "leak, 1"})
  void jasminCtGivesItsVerdict(String function, int status) {
    JasminTools.assumePresent();
    String text = Compiled.file(LIBRARY).plainJasmin();
    assertThat(JasminTools.run("jasmin-ct", text, "--slice", function).status()).isEqualTo(status);
  }

  @Test
  void anEarlyExitIsNoLeakUnderSpeculation() {
    JasminTools.assumePresent();
    Tools.Finished checked =
        JasminTools.run("jasmin-ct", Compiled.file(LOWERED).plainJasmin(), "--sct");
    assertWithMessage("%s", checked.output()).that(checked.status()).isEqualTo(0);
  }

  private static String original() {
    return Tools.read(LIBRARY)
        .replace("sizes.jinc", LIBRARY.resolveSibling("sizes.jinc").toString());
  }
}
