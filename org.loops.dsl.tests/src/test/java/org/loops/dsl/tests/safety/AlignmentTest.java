package org.loops.dsl.tests.safety;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Streams;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.loops.dsl.Product;
import org.loops.dsl.checks.safety.Verdict;
import org.loops.dsl.tests.harness.Compiled;
import org.loops.dsl.tests.harness.Dice;
import org.loops.dsl.tests.harness.Invocation;
import org.loops.dsl.tests.harness.Tools;

/** The check, the export information and the header agree on alignment, and with the processor. */
class AlignmentTest {
  private static final int FUNCTIONS = Integer.getInteger("risky", 80);

  /** Each call gets the alignment that it is told of, and no more. */
  private static final String DRIVER =
      """
      #include <setjmp.h>
      #include <signal.h>
      #include <stdio.h>
      static _Alignas(64) char bytes[1024];
      static sigjmp_buf back;
      static void stop(int signal) { siglongjmp(back, 1); }
      #define TRY(f, a, p) \\
        void f(char *, char *, long, long); \\
        if (sigsetjmp(back, 1)) puts(#f); \\
        else for (long j = 0; j < 1024; j++) f(bytes + a, bytes + 512 + p, j %% 32, j / 32);
      int main(void) {
        signal(SIGSEGV, stop);
      %s}
      """;

  @Test
  void justTheRefusedFunctionsFault() {
    Dice dice = new Dice(Long.getLong("seed", 0));
    String text =
        IntStream.range(0, FUNCTIONS)
            .mapToObj(index -> RiskyOperands.of("f" + index, dice))
            .collect(joining("", RiskyOperands.PRELUDE, ""));
    Compiled compiled = Compiled.source(text);
    String calls =
        Streams.stream(functions(compiled))
            .map(JsonElement::getAsJsonObject)
            .map(
                each ->
                    "TRY(%s, %d, %d)\n"
                        .formatted(each.get("name").getAsString(), told(each, 0), told(each, 1)))
            .collect(joining());
    Path driver = Tools.write(Tools.directory().resolve("main.c"), DRIVER.formatted(calls));
    List<String> faulting = Tools.succeed(compiled.linkWith(driver)).lines().toList();

    List<String> refused =
        compiled.with("-checksafety").result().safety().orElseThrow().verdicts().stream()
            .filter(verdict -> !verdict.isSafe())
            .map(Verdict::function)
            .toList();
    assertWithMessage("%s", compiled.file()).that(refused).containsExactlyElementsIn(faulting);
    assertThat(refused.size()).isAtLeast(FUNCTIONS / 5);
    assertThat(refused.size()).isAtMost(FUNCTIONS * 4 / 5);
  }

  @Test
  void callersAreToldWhatTheCheckPresumes() {
    Compiled compiled =
        Compiled.source(
            """
            fn round(reg u128 v, reg ptr u128[1] key) -> reg u128 { v = #AESENC(v, key[0]); return v; }
            export fn f(reg ptr u128[4] keys other, reg u64 p, reg ptr u64[2] list) {
              reg u128 v = other[0];
              reg u64 q = list[1];
              v = round(v, keys[2:1]);
              v = #SHA256MSG1(v, [:u128 q + 32]);
              [#aligned :u32 p + 4] = 0;
              [:u128 p + 8] = v;
            }
            """);
    assertThat(compiled.with("-checksafety").result().safety().orElseThrow().text())
        .isEqualTo(
            """
            f: safe
              p: [4, 24), aligned to 4 bytes
              list[1]: [32, 48), aligned to 16 bytes
              keys: aligned to 16 bytes
            """);
    assertThat(compiled.with("--emit=header").product(Product.HEADER))
        .contains(
            """

            /* keys must be aligned to 16 bytes. */
            /* p must be aligned to 4 bytes. */
            /* list[1] must be aligned to 16 bytes. */
            void f(\
            """);
    assertThat(compiled.with("-checksafety", "--emit=header").product(Product.HEADER))
        .isEqualTo(compiled.with("--emit=header").product(Product.HEADER));
    JsonObject function = functions(compiled).get(0).getAsJsonObject();
    assertThat(IntStream.range(0, 4).map(index -> told(function, index)).boxed().toList())
        .isEqualTo(List.of(16, 1, 4, 1));
    JsonArray parameters = function.getAsJsonArray("parameters");
    assertThat(parameters.get(0).getAsJsonObject().get("alignment").getAsInt()).isEqualTo(16);
    assertThat(parameters.get(2).getAsJsonObject().get("alignment").getAsInt()).isEqualTo(4);
    assertThat(parameters.get(3).getAsJsonObject().get("cell_alignments"))
        .isEqualTo(JsonParser.parseString("{\"1\": 16}"));
  }

  @Test
  void theCheckAloneSeesWhereAnAssignmentPutsAnArray() {
    Invocation run =
        Invocation.of(
            "-checksafety",
            "-slice",
            "direct",
            Tools.RESOURCES.resolve("programs/safety/displaced-array.jazz"));
    assertThat(run.err()).contains("error[E1007]: `key` must be aligned");
    assertThat(run.err()).contains("direct: not proved safe");
  }

  private static JsonArray functions(Compiled compiled) {
    String json = compiled.with("-print-export-info-json").product(Product.EXPORT_INFO);
    return JsonParser.parseString(json).getAsJsonObject().getAsJsonArray("functions");
  }

  /** In bytes. */
  private static int told(JsonObject function, int parameter) {
    JsonObject entry = function.getAsJsonArray("args").get(parameter).getAsJsonObject();
    return entry.get("align").getAsInt() / Byte.SIZE;
  }
}
