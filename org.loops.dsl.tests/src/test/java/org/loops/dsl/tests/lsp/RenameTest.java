package org.loops.dsl.tests.lsp;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.nio.file.Path;
import java.util.List;
import org.eclipse.lsp4j.jsonrpc.ResponseErrorException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.loops.dsl.tests.harness.Tools;

/** A rename reaches every use, or says why it cannot. */
@ExtendWith(Project.Provider.class)
class RenameTest {
  private static final String MIX = "fn mix(reg u64 x) -> reg u64 { x += 1; return x; }\n";
  private static final String USER =
      "export fn f(reg u64 y) -> reg u64 { y = mix(y); return y; }\n";

  @AfterEach
  void reset(Project project) {
    project.configure("{}");
  }

  private static String refusal(Buffer buffer, String place, String name) {
    return assertThrows(ResponseErrorException.class, () -> buffer.rename(place, name))
        .getMessage();
  }

  @Test
  void aMissingLibraryMayUseTheName(Project project) {
    Buffer main = project.open(MIX + "from Lib require \"lib.jinc\"\n" + USER);

    assertThat(refusal(main, "mix", "stir")).containsMatch("missing may use `mix`.*`Lib`");
    project.apply(main.rename("y)", "word"));
    assertThat(main.text()).contains("word = mix(word)");
  }

  @Test
  void aLibraryWithoutItsIncludePathMayHaveUsers(Project project) {
    Path main = project.write("main.jazz", "from Lib require \"lib.jinc\"\n" + USER);
    project.write("namesake.jazz", "from Other require \"other.jinc\"\n" + MIX + USER);
    Buffer library = project.open("vendor/lib.jinc", MIX);
    assertThat(refusal(library, "mix", "stir")).contains("`mix` at main.jazz:2 may be the same");

    project.configure(
        "{\"includePaths\": {\"Lib\": \"%s/vendor\"}}".formatted(project.directory()));
    project.apply(library.rename("mix", "stir"));
    assertThat(project.text(main)).contains("stir(y)");
    assertThat(project.text(main.resolveSibling("namesake.jazz"))).doesNotContain("stir");
  }

  @Test
  void whatAnotherProgramLacksIsNotInThisOne(Project project) {
    project.write("other.jazz", "from Lib require \"lib.jinc\"\n" + USER);

    assertThat(project.open(MIX + USER).rename("mix", "stir").getChanges()).hasSize(1);
  }

  @Test
  void aFragmentThatNothingRequiresIsRenamedToo(Project project) {
    project.write("lib.jinc", MIX);
    Buffer main = project.open("require \"lib.jinc\"\n" + USER);
    main.rename("mix", "once");
    Path draft = project.write("drafts/new.jinc", "require \"../lib.jinc\"\r\n/* é 😀 */ " + USER);
    Path namesake = project.write("namesake.jinc", MIX + USER);

    project.apply(main.rename("mix", "stir"));
    assertThat(project.text(draft)).contains("y = stir(y);");
    assertThat(project.text(namesake)).isEqualTo(MIX + USER);
  }

  @Test
  void aFragmentThatCountsOnAnIncluderMayMeanTheName(Project project) {
    project.write("new.jinc", "// Calls mix.\n" + USER);

    assertThat(refusal(project.open(MIX), "mix", "stir"))
        .contains("`mix` at new.jinc:2 may be the same");
  }

  @Test
  void aFileOutsideTheWorkspaceStaysAsItIs(Project project) {
    Path outside = Tools.write(Tools.directory().resolve("lib.jinc"), MIX);
    project.configure("{\"includePaths\": {\"Lib\": \"%s\"}}".formatted(outside.getParent()));
    Buffer main = project.open("from Lib require \"lib.jinc\"\n" + USER);
    Buffer library = project.open(outside.toString(), MIX);

    assertThat(refusal(main, "mix", "stir")).contains("would change " + outside);
    assertThat(refusal(library, "mix", "stir")).contains("would change " + outside);
    assertThat(library.rename("x) ->", "word").getChanges()).hasSize(1);
  }

  @Test
  void aProgramOutsideTheWorkspaceHasItsOwnDirectory(Project project) {
    Path outside = Tools.write(Tools.directory().resolve("lib.jinc"), MIX);
    Buffer main =
        project.open(
            outside.resolveSibling("main.jazz").toString(), "require \"lib.jinc\"\n" + USER);

    assertThat(main.rename("mix", "stir").getChanges()).hasSize(2);
  }

  @Test
  void twoExportsCannotGetOneSymbol(Project project) {
    Buffer main = project.open("namespace A { export fn f() { } }\nexport fn B__f() { }\n");

    assertThat(refusal(main, "A {", "B")).contains("both be exported as `B__f`");
    assertThat(refusal(main, "B__f", "A__f")).contains("both be exported as `A__f`");
  }

  @Test
  void aContractKeepsItsOwnNamesAndItsMeaning(Project project) {
    String source =
        """
        param int MOST = 4;
        #[safety = { args = { n, m }, requires = n < m }]
        export fn f(reg u64 n k) { }
        #[safety = { requires = "size <= MOST" }]
        export fn g(reg u64 size) { }
        """;
    Buffer main = project.open(source);
    assertThat(refusal(main, "size) {", "MOST")).contains("would change its meaning");

    project.apply(main.rename("n k", "a"));
    project.apply(main.rename("m }", "b"));
    project.apply(main.rename("size) {", "c"));
    assertThat(main.text())
        .isEqualTo(source.replace("n k", "a k").replace("m }", "b }").replace("size", "c"));
  }

  @Test
  void namesInAnnotationsAreRenamed(Project project) {
    String source =
        """
        param int SIZE = 64;
        #[stacksize = SIZE, required_alignment = { table = u64 }]
        #[safety = { requires = count <= 4 && count < SIZE }]
        export fn f(reg ptr u64[4] table, reg u64 count) -> reg u64 {
          reg u64 i; stack u64 slot; reg u64 r = 0, flag = #init_msf();
          #[update_msf = flag] for i = 0 to count [spill=slot] { r += 1; }
          r += table[0];
          return r;
        }
        """;
    Buffer main = project.open(source);
    assertThat(main.diagnostics()).isEmpty();

    for (String name : List.of("SIZE", "table", "count", "slot", "flag")) {
      project.apply(main.rename(name, name + "2"));
      source = source.replace(name, name + "2");
      assertThat(main.text()).isEqualTo(source);
    }
  }
}
