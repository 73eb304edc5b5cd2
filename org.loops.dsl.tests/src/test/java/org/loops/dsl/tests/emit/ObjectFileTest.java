package org.loops.dsl.tests.emit;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.loops.dsl.tests.harness.ClassPathJar;
import org.loops.dsl.tests.harness.Compiled;
import org.loops.dsl.tests.harness.Tools;

/** The object file must take nothing away from the program that it is linked into. */
class ObjectFileTest {
  private static final Path SOURCE = Tools.RESOURCES.resolve("emit/unwound.jazz");

  private final Path directory = Tools.directory();

  @ParameterizedTest
  @ValueSource(strings = {"-ATT", "-intel"})
  void aLibraryKeepsBranchTrackingAndTheShadowStack(String syntax) {
    Path library = directory.resolve("library.so");
    Tools.succeed(
        "gcc", "-shared", "-nostdlib", "-Wl,-z,cet-report=error", "-o", library, assembly(syntax));

    assertThat(Tools.succeed("readelf", "--notes", library)).contains("x86 feature: IBT, SHSTK");
    String code = Tools.succeed("objdump", "--disassemble", library);
    for (String export : new String[] {"saves_registers", "realigns", "probes", "calls_c"}) {
      assertThat(code).containsMatch("<" + export + ">:\n.*endbr64");
    }
  }

  /** The function for {@code #randombytes} also finds the x87 unit ready. */
  @ParameterizedTest
  @CsvSource({
    "-ATT, ''",
    "-intel -O0 -stack-zero loop -stack-zero-size u256, ''",
    "-call-conv windows, __attribute__((ms_abi))"
  })
  void eachInstructionCanBeUnwound(String flags, String abi) {
    assumeTrue(Tools.isInstalled("g++"), "g++ is not installed");
    Path program = directory.resolve("program");
    Path driver = SOURCE.resolveSibling("unwound.cpp");
    Tools.succeed(
        "g++", "-Wall", "-Werror", "-DABI=" + abi, "-o", program, driver, assembly(flags));

    assertThat(Tools.run(program)).isEqualTo(new Tools.Finished(0, "caught 7"));
  }

  @Test
  void codeWithoutMmxHasNoEmms() {
    String text = Tools.read(SOURCE).replace("#[mmx] ", "");

    assertThat(Compiled.source(text).mnemonics()).doesNotContain("emms");
  }

  @Test
  void theFormatIsThatOfTheHost() {
    Path java = Path.of(System.getProperty("java.home"), "bin", "java");

    assertThat(
            Tools.succeed(
                java, "-Dos.name=Mac OS X", "-jar", ClassPathJar.write(), "-pasm", SOURCE))
        .isEqualTo(Compiled.file(SOURCE, "-system", "macosx").assembly());
  }

  private Path assembly(String flags) {
    String text = Compiled.file(SOURCE, flags.split(" ", -1)).assembly();
    return Tools.write(directory.resolve("program.s"), text);
  }
}
