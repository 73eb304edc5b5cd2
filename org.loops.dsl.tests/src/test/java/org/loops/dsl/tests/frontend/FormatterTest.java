package org.loops.dsl.tests.frontend;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.diagnostics.SourceFile;
import org.loops.dsl.syntax.SourceFormatter;
import org.loops.dsl.tests.harness.Compiled;
import org.loops.dsl.tests.harness.Invocation;
import org.loops.dsl.tests.harness.Tools;

/** {@code loopc fmt} changes the space between tokens, and nothing that matters. */
class FormatterTest {
  private static final Path BEFORE = Tools.RESOURCES.resolve("formatter/before.jazz");
  private static final Path AFTER = Tools.RESOURCES.resolve("formatter/after.jazz");

  @TempDir Path directory;

  @Test
  void formatsInPlace() throws IOException {
    Path file = Files.copy(BEFORE, directory.resolve("a.jazz"));
    assertThat(Invocation.of("fmt", file)).isEqualTo(new Invocation(0, "", ""));
    assertThat(Tools.read(file)).isEqualTo(Tools.read(AFTER));
  }

  @Test
  void aLeadingCommaHangsUnderWhatOpensItsList() {
    SourceFormatter formatter = new SourceFormatter();
    String before = Tools.read(Tools.RESOURCES.resolve("formatter/commas-before.jazz"));
    String after = Tools.read(Tools.RESOURCES.resolve("formatter/commas-after.jazz"));
    for (String text : List.of(before, after, before.replace('\n', '\r'))) {
      assertThat(formatter.format(new SourceFile("a", text), new Reporter())).hasValue(after);
    }
  }

  @Test
  void checkListsWhatWouldChange() throws IOException {
    Path file = Files.copy(BEFORE, directory.resolve("a.jazz"));
    assertThat(Invocation.of("fmt", "--check", file, AFTER))
        .isEqualTo(new Invocation(1, file + "\n", ""));
    assertThat(Tools.read(file)).isEqualTo(Tools.read(BEFORE));
  }

  @Test
  void aBrokenFileStaysAsItIsAndTheNextIsFormatted() {
    Path broken = Tools.write(directory.resolve("broken.jazz"), "fn  f( {}");
    Path sound = Tools.write(directory.resolve("sound.jazz"), "fn  f( ){}");
    Invocation run = Invocation.of("fmt", broken, directory.resolve("absent.jazz"), sound);
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.err()).contains("broken.jazz:1:8: error[E0101]");
    assertThat(run.err()).contains("absent.jazz: no such file");
    assertThat(Tools.read(broken)).isEqualTo("fn  f( {}");
    assertThat(Tools.read(sound)).isEqualTo("fn f() {}\n");
  }

  @Test
  void keepsTheEncodingAndTheLineEnds() throws IOException {
    String mark = "\u00ef\u00bb\u00bf";
    Path file =
        Files.writeString(
            directory.resolve("a.jazz"),
            mark + "// café \u00c3\u00a0 \u00c3\u0085\r\nfn f(){g();}",
            ISO_8859_1);
    assertThat(Invocation.of("fmt", file).status()).isEqualTo(0);
    assertThat(Files.readString(file, ISO_8859_1))
        .isEqualTo(mark + "// café \u00c3\u00a0 \u00c3\u0085\r\nfn f() {\r\n  g();\r\n}\r\n");
  }

  @Test
  void takesFilesWithoutCode() {
    SourceFormatter formatter = new SourceFormatter();
    assertThat(formatter.format(new SourceFile("a", " \n"), new Reporter())).hasValue("");
    assertThat(formatter.format(new SourceFile("a", "\n // only this"), new Reporter()))
        .hasValue("// only this\n");
  }

  @Test
  void keepsTheAssemblyOfTheExamples() throws IOException {
    assertThat(compareAssembly(Tools.ROOT.resolve("examples"))).isAtLeast(4);
  }

  /** {@code -Dconformance=DIRECTORY} says where the suite is, if not beside the checkout. */
  @Test
  @Tag("slow")
  void keepsTheAssemblyOfTheConformanceSuite() throws IOException {
    Path suite = Tools.ROOT.resolve(System.getProperty("conformance", "../shared/conformance"));
    assumeTrue(Files.isDirectory(suite), "the conformance suite is absent");
    assertThat(compareAssembly(suite)).isAtLeast(340);
  }

  /** Formats a copy of all sources, and counts the programs that compile to compare. */
  private int compareAssembly(Path sources) throws IOException {
    SourceFormatter formatter = new SourceFormatter();
    for (String ending : List.of(".jazz", ".jinc")) {
      for (Path file : Tools.filesUnder(sources, ending)) {
        Optional<byte[]> once =
            formatter.format(file.toString(), Files.readAllBytes(file), new Reporter());
        if (once.isPresent()) {
          assertWithMessage("%s, formatted again", file)
              .that(formatter.format("again", once.get(), new Reporter()).orElseThrow())
              .isEqualTo(once.get());
          Path copy = directory.resolve(sources.relativize(file));
          Files.createDirectories(copy.getParent());
          Files.write(copy, once.get());
        }
      }
    }
    int compared = 0;
    for (Path file : Tools.filesUnder(sources, ".jazz")) {
      Compiled original = Compiled.file(file);
      if (!original.result().isRefused()) {
        assertWithMessage("%s", file)
            .that(Compiled.file(directory.resolve(sources.relativize(file))).assembly())
            .isEqualTo(original.assembly());
        compared++;
      }
    }
    return compared;
  }
}
