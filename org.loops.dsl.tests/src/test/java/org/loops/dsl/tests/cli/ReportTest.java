package org.loops.dsl.tests.cli;

import static com.google.common.truth.Truth.assertThat;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Lists;
import com.networknt.schema.JsonSchema;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SpecVersion;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.loops.dsl.tests.harness.Invocation;
import org.loops.dsl.tests.harness.Tools;

/** {@code --format=json} and {@code --format=sarif}. */
class ReportTest {
  private static final JsonSchema SARIF =
      JsonSchemaFactory.getInstance(SpecVersion.VersionFlag.V7)
          .getSchema(ReportTest.class.getResourceAsStream("/schema/sarif-schema-2.1.0.json"));

  private static final String LEAK =
      """
      #[ct="secret * public -> secret"]
      export fn same(reg ptr u8[16] tag guess) -> reg u64 {
        reg u64 i equal;
        /* 🔑 */ equal = for all i in (0..15): (tag[i] == guess[i]);
        return equal;
      }
      """;

  private final Path folder = Tools.directory();

  private Path file(String name, String text) {
    return Tools.write(folder.resolve(name), text);
  }

  private static JsonNode json(Invocation run) throws IOException {
    return new ObjectMapper()
        .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
        .readTree(run.out());
  }

  /** The one run of a log that the schema accepts. */
  private static JsonNode sarif(Invocation run) throws IOException {
    JsonNode log = json(run);
    assertThat(SARIF.validate(log)).isEmpty();
    assertThat(log.at("/runs/0/invocations/0/exitCode").asInt()).isEqualTo(run.status());
    return log.at("/runs/0");
  }

  @Test
  void theSchemaCanRefuse() throws IOException {
    Invocation run = Invocation.of("ct", "--format=sarif", file("a.jazz", LEAK));
    assertThat(
            SARIF.validate(
                new ObjectMapper().readTree(run.out().replace("\"error\"", "\"fatal\""))))
        .isNotEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          FILE                     | 0 |       | export fn f() {}
          FILE                     | 0 | W0109 | #[vector] export fn f() {}
          FILE -werror             | 1 | W0109 | #[vector] export fn f() {}
          FILE                     | 1 | E0101 | export fn f() {
          FILE                     | 0 |       | fn f() -> reg u64 { reg u64 x = 1; return x; } exec f()
          FILE -checksafety        | 1 | E1003 | export fn f(reg u64 x) -> reg u64 { x = x / x; return x; }
          ct FILE --print          | 0 |       | export fn f() {}
          ct FILE                  | 1 | E0802 | export fn f(#[secret] reg u64 p) { [p] = 0; }
          validate FILE            | 0 |       | export fn f() {}
          validate FILE --budget=1 | 1 | E1103 | export fn f(reg u64 x) -> reg u64 { x *= x; return x; }
          check FILE FILE          | 1 | E0802 | export fn f(#[secret] reg u64 p) { [p] = 0; }
          test FILE                | 1 | E0603 | #[test] fn f() { assert("{0}", "a" == "b"); }
          run FILE f 0             | 1 | E0212 | fn f(reg u64 x) { x = x / x; }
          fmt FILE                 | 1 | E0101 | fn f( {
          """)
  void eachCommandPrintsOnlyTheDocument(String command, int status, String code, String source)
      throws IOException {
    String path = file("a.jazz", source).toString();
    Function<String, Invocation> in =
        format ->
            Invocation.of(
                Stream.of((command + " --format=" + format).split(" "))
                    .map(word -> word.replace("FILE", path))
                    .toArray());
    List<String> codes = Stream.ofNullable(code).toList();
    List<String> levels = Lists.transform(codes, any -> status == 0 ? "warning" : "error");
    Invocation run = in.apply("json");
    assertThat(run.status()).isEqualTo(status);
    assertThat(run.err()).doesNotContain("error[");
    assertThat(json(run).findValuesAsText("code")).isEqualTo(codes);
    assertThat(json(run).findValuesAsText("severity")).isEqualTo(levels);
    JsonNode log = sarif(in.apply("sarif"));
    assertThat(log.findValuesAsText("ruleId")).isEqualTo(codes);
    assertThat(log.findValuesAsText("level")).isEqualTo(levels);
    assertThat(log.at("/tool/driver/rules").findValuesAsText("id")).isEqualTo(codes);
  }

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n", "\r"})
  void aLeakHasItsNotesAndAFixThatMendsIt(String lineEnd) throws IOException {
    Path file = file("a {b}#1%.jazz", "\uFEFF" + LEAK.replace("\n", lineEnd));
    JsonNode result = sarif(Invocation.of("ct", file, "--format", "sarif")).at("/results/0");
    assertThat(result.at("/message/text").asText()).contains("\nhelp: with `#[constant_time]`");
    assertThat(result.at("/relatedLocations/0/message/text").asText()).contains("declared secret");
    JsonNode change = result.at("/fixes/0/artifactChanges/0");
    assertThat(Path.of(URI.create(change.at("/artifactLocation/uri").asText())).toString())
        .isEqualTo(file.toString());
    JsonNode region = change.at("/replacements/0/deletedRegion");
    List<String> lines = new ArrayList<>(LEAK.lines().toList());
    int index = region.get("startLine").asInt() - 1;
    String line = lines.get(index);
    int at = line.offsetByCodePoints(0, region.get("startColumn").asInt() - 1);
    String inserted = change.at("/replacements/0/insertedContent/text").asText();
    lines.set(index, line.substring(0, at) + inserted + line.substring(at));
    assertThat(lines.get(index)).contains("*/ #[constant_time] equal");
    assertThat(Invocation.of("ct", file("b.jazz", String.join("\n", lines))).status()).isEqualTo(0);
  }

  @Test
  void aFixThatWouldChangeAResultIsLeftOut() throws IOException {
    String counting = LEAK.replace("(0..15): (", "(0..15): { [:u8 i] = 0; } (");
    JsonNode leak =
        json(Invocation.of("ct", "--format=json", file("a.jazz", counting))).at("/diagnostics/0");
    assertThat(leak.get("code").asText()).isEqualTo("E0801");
    assertThat(leak.get("fixes")).isEmpty();
  }

  @Test
  void aMessageWithoutAPlaceIsInTheDocumentToo() throws IOException {
    Path missing = folder.resolve("none.jazz");
    JsonNode invocation = sarif(Invocation.of(missing, "--format=sarif")).at("/invocations/0");
    assertThat(invocation.get("executionSuccessful").asBoolean(true)).isFalse();
    assertThat(invocation.findValue("text").asText()).startsWith("cannot read");
    Invocation untidy =
        Invocation.of("fmt", "--check", "--format=json", file("a.jazz", "fn  f() {}"));
    assertThat(json(untidy).at("/diagnostics/0/message").asText()).endsWith("is not formatted");
  }

  @Test
  void aReportHasMoreErrorsThanATerminalShows() throws IOException {
    Path file = file("a.jazz", "fn f(reg u64 x) {" + "x = 1 + true;".repeat(120) + "}");
    assertThat(json(Invocation.of(file, "--format=json")).get("diagnostics")).hasSize(120);
  }

  @Test
  void nothingElseGetsStandardOutput() throws IOException {
    Path file = file("a.jazz", "export fn f() {}");
    for (String option : List.of("-pasm", "--emit=header", "-print-dependencies", "--format=xml")) {
      Invocation run = Invocation.of(file, "--format=json", option);
      assertThat(run.status()).isEqualTo(2);
      assertThat(run.out()).isEmpty();
    }
    assertThat(json(Invocation.of(file, "--format=json", "-o", "/dev/stdout")).toString())
        .contains("--format takes standard output");
    Path output = folder.resolve("a.s");
    assertThat(json(Invocation.of(file, "--format=json", "-o", output)).get("diagnostics"))
        .isEmpty();
    assertThat(Tools.read(output)).contains("ret");
  }
}
