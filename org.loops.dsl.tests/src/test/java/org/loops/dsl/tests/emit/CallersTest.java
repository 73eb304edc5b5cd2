package org.loops.dsl.tests.emit;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.loops.dsl.Product;
import org.loops.dsl.tests.harness.Compiled;
import org.loops.dsl.tests.harness.Tools;

/** What callers see: the conventions, the header and the export information. */
class CallersTest {
  private static final Path SOURCES = Tools.RESOURCES.resolve("emit");

  @ParameterizedTest
  @CsvSource({"linux, -ATT", "windows, -ATT", "windows, -intel"})
  void gccCallsUnderEachConvention(String convention, String syntax) {
    Compiled compiled =
        Compiled.file(SOURCES.resolve("conventions.jazz"), "-call-conv", convention, syntax, "-g");
    List<String> abi =
        convention.equals("windows")
            ? List.of("-DWINDOWS", "-DABI=__attribute__((ms_abi))")
            : List.of("-DABI=");
    assertThat(drive("gcc", compiled, "conventions.c", abi)).isEqualTo(new Tools.Finished(0, ""));
  }

  @ParameterizedTest
  @ValueSource(strings = {"gcc", "g++"})
  void theHeaderDeclaresWhatTheAssemblyDefines(String compiler) {
    assumeTrue(Tools.isInstalled(compiler), compiler + " is not installed");
    Compiled compiled = Compiled.file(SOURCES.resolve("signatures.jazz"));
    assertThat(drive(compiler, compiled, "signatures.c", List.of()))
        .isEqualTo(new Tools.Finished(0, ""));
    assertThat(compiled.with("--emit=header").product(Product.HEADER))
        .contains("two_vectors has no prototype");
  }

  @Test
  void exportInformationDescribesEachParameter() {
    JsonObject root = exportInformation(Tools.read(SOURCES.resolve("signatures.jazz")));
    JsonObject function = root.getAsJsonArray("functions").get(2).getAsJsonObject();
    assertThat(root.getAsJsonArray("functions").size()).isEqualTo(5);
    assertThat(function.get("parameters"))
        .isEqualTo(
            JsonParser.parseString(
                """
                [{"name": "out", "type": "u32[8]", "annotations": {}, "writable": true, "alignment": 1},
                 {"name": "in", "type": "u256[1]", "annotations": {"secret": true}, "writable": false, "alignment": 32}]
                """));
  }

  @Test
  void exportInformationHasTheFieldsOfJasminc() {
    JsonObject root =
        exportInformation(
            """
            param int P = 3;
            namespace A { param int Q /* = 4; */ = P *
              2; }
            #[required_alignment = { in = u256 }]
            export fn f(reg ptr u8[P] out, reg ptr u256[A::Q] in, reg si32 n) -> reg ptr u8[P], reg si32 {
              return out, n;
            }
            """);
    JsonObject function = root.getAsJsonArray("functions").get(0).getAsJsonObject();
    assertThat(root.get("arch_target").getAsString()).isEqualTo("x86-64");
    assertThat(root.get("params"))
        .isEqualTo(
            JsonParser.parseString(
                """
                [{"name": "P", "expr": "3"}, {"name": "A::Q", "expr": "P * 2"}]
                """));
    assertThat(function.get("args"))
        .isEqualTo(
            JsonParser.parseString(
                """
                [{"name": "out", "kind": "reg mut ptr", "type": "u8[3]", "align": 8},
                 {"name": "in", "kind": "reg const ptr", "type": "u256[6]", "align": 256},
                 {"name": "n", "kind": "reg", "type": "u32", "align": 8}]
                """));
    assertThat(function.get("rets"))
        .isEqualTo(
            JsonParser.parseString(
                """
                [{"name": "out", "kind": "reg mut ptr", "type": "u8[3]"},
                 {"name": "n", "kind": "reg", "type": "u32"}]
                """));
  }

  private static JsonObject exportInformation(String source) {
    Compiled compiled = Compiled.source(source, "-print-export-info-json");
    return JsonParser.parseString(compiled.product(Product.EXPORT_INFO)).getAsJsonObject();
  }

  @Test
  void macosNamesItsSymbolsAndSectionsItsOwnWay() {
    String assembly =
        Compiled.source(
                "u64 g = 1; export fn f() -> reg u64 { reg u64 r = g; return r; }",
                "-system",
                "macosx")
            .assembly();
    assertThat(assembly).contains(".globl\t_f\n");
    assertThat(assembly).contains("\t.const\n");
    assertThat(assembly).doesNotContainMatch("\\.type|\\.size|\\.note|\\.L");
  }

  @ParameterizedTest
  @CsvSource({
    "linux, x86_64-linux, -ATT",
    "linux, x86_64-linux, -intel",
    "macosx, x86_64-apple-macos, -ATT",
    "macosx, x86_64-apple-macos, -intel"
  })
  void llvmAssemblesIt(String system, String triple, String syntax) {
    assumeTrue(Tools.isInstalled("llvm-mc"), "llvm-mc is not installed");
    for (String name : List.of("aligned-frames", "assembler-words", "randombytes", "vectors")) {
      Path source = Tools.RESOURCES.resolve("programs/jasmin/" + name + ".jazz");
      String text =
          Compiled.file(source, "-system", system, syntax, "-g", "-stack-zero", "loop").assembly();
      Path assembly = Tools.write(Tools.directory().resolve("program.s"), text);
      assertThat(
              Tools.succeed(
                  "llvm-mc",
                  "-triple=" + triple,
                  "-filetype=obj",
                  "-o",
                  assembly.resolveSibling("program.o"),
                  assembly))
          .isEmpty();
    }
  }

  private static Tools.Finished drive(
      String compiler, Compiled compiled, String driver, List<String> flags) {
    Path directory = Tools.directory();
    Tools.write(
        directory.resolve("generated.h"), compiled.with("--emit=header").product(Product.HEADER));
    Path assembly = Tools.write(directory.resolve("program.s"), compiled.assembly());
    Path program = directory.resolve("program");
    List<Object> command =
        new ArrayList<>(
            List.of(
                compiler,
                "-O1",
                "-Wall",
                "-Werror",
                "-Wl,--fatal-warnings",
                "-I",
                directory,
                "-o",
                program,
                SOURCES.resolve(driver),
                assembly));
    command.addAll(flags);
    Tools.succeed(command.toArray());
    return Tools.run(program);
  }
}
