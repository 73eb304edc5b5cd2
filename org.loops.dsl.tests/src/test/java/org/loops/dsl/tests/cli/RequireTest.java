package org.loops.dsl.tests.cli;

import static com.google.common.truth.Truth.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.loops.dsl.tests.harness.Invocation;
import org.loops.dsl.tests.harness.Tools;

/** A {@code require} finds the file that jasminc finds. */
class RequireTest {
  private static final String GIVES_N = " fn f() -> reg u64 { reg u64 r = N; return r; }";
  private static final Invocation BESIDE_THE_LINK = new Invocation(0, "2\n", "");

  private final Path directory = Tools.directory();
  private final Path link = directory.resolve("project/link");

  @BeforeEach
  void linkAFolder() throws IOException {
    write("library/n.jinc", "param int N = 1;");
    write("project/n.jinc", "param int N = 2;");
    Files.createSymbolicLink(
        link, write("library/deep/up.jinc", "require \"../n.jinc\"").getParent());
  }

  @Test
  void theParentOfALinkIsTheFolderThatHoldsIt() {
    assertThat(run("require \"link/up.jinc\"")).isEqualTo(BESIDE_THE_LINK);
    assertThat(run("require \"link/../n.jinc\"")).isEqualTo(BESIDE_THE_LINK);
    assertThat(run("require \"absent/../n.jinc\"")).isEqualTo(BESIDE_THE_LINK);
  }

  @Test
  void soItIsForALibrary() {
    Path main = write("main.jazz", "from L require \"../n.jinc\"" + GIVES_N);
    assertThat(Invocation.of("run", "-I", "L=" + link, main, "f")).isEqualTo(BESIDE_THE_LINK);
  }

  @Test
  void soItIsForTheEntryFile() {
    write("library/deep/main.jazz", "require \"../n.jinc\"" + GIVES_N);
    write("project/top.jazz", "require \"n.jinc\"" + GIVES_N);
    assertThat(Invocation.of("run", link.resolve("main.jazz"), "f")).isEqualTo(BESIDE_THE_LINK);
    assertThat(Invocation.of("run", link.resolve("../top.jazz"), "f")).isEqualTo(BESIDE_THE_LINK);
  }

  @Test
  void aFileIsReadOnceForEachOfItsPaths() {
    assertThat(run("require \"../library/deep/up.jinc\" \"link/up.jinc\""))
        .isEqualTo(BESIDE_THE_LINK);
    assertThat(run("require \"n.jinc\" \"../library/n.jinc\" \"./link/..//n.jinc\"").out())
        .isEqualTo("1\n");
  }

  @Test
  void aCircleEndsWhereItCloses() {
    write("project/a.jinc", "require \"b.jinc\" param int N = M + 1;");
    write("project/b.jinc", "require \"a.jinc\" \"b.jinc\" \"main.jazz\" param int M = 4;");
    assertThat(run("require \"a.jinc\"")).isEqualTo(new Invocation(0, "5\n", ""));
  }

  @Test
  void anIllFormedEntryOfJasminpathIsSkippedWithAWarning() {
    Path main = write("main.jazz", "from L require \"up.jinc\"" + GIVES_N);
    Map<String, String> environment = Map.of("JASMINPATH", "junk:L=" + link);
    Invocation checked = Invocation.in(environment, main);
    assertThat(checked.status()).isEqualTo(0);
    assertThat(checked.err()).startsWith("loopc: warning: the entry `junk` of JASMINPATH");
    assertThat(Invocation.in(environment, "run", main, "f"))
        .isEqualTo(new Invocation(0, "2\n", checked.err()));
    assertThat(Invocation.in(environment, "-nowarning", main)).isEqualTo(new Invocation(0, "", ""));
    assertThat(Invocation.in(environment, "-werror", main).status()).isEqualTo(1);
  }

  private Invocation run(String requires) {
    return Invocation.of("run", write("project/main.jazz", requires + GIVES_N), "f");
  }

  private Path write(String name, String text) {
    return Tools.write(directory.resolve(name), text);
  }
}
