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
import org.loops.dsl.x86.emit.ExportInfo;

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
    Compiled compiled = Compiled.file(SOURCES.resolve("signatures.jazz"));
    JsonObject root =
        JsonParser.parseString(ExportInfo.json(compiled.result().source().program()))
            .getAsJsonObject();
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
