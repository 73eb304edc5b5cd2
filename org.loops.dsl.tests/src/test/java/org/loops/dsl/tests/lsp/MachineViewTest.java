package org.loops.dsl.tests.lsp;

import static com.google.common.truth.Truth.assertThat;
import static org.loops.dsl.tests.lsp.Editor.get;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.eclipse.lsp4j.HoverParams;
import org.eclipse.lsp4j.InlayHint;
import org.eclipse.lsp4j.InlayHintParams;
import org.eclipse.lsp4j.Range;
import org.eclipse.lsp4j.TextEdit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.loops.dsl.Product;
import org.loops.dsl.ide.lsp.views.Listing;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.tests.harness.Compiled;

/** Hovers, inlay hints and listings. What they say of the machine is held against the assembly. */
@ExtendWith(Project.Provider.class)
class MachineViewTest {
  private static String hover(Buffer buffer, String place) {
    return get(buffer.documents().hover(new HoverParams(buffer.id(), buffer.at(place))))
        .getContents()
        .getRight()
        .getValue();
  }

  /** The text with each hint in its place, in angle quotes. */
  private static String hinted(Buffer buffer) {
    List<InlayHint> hints =
        get(buffer.documents().inlayHint(new InlayHintParams(buffer.id(), buffer.whole())));
    return Buffer.edited(
        buffer.text(),
        hints.stream()
            .map(
                hint ->
                    new TextEdit(
                        new Range(hint.getPosition(), hint.getPosition()),
                        "«" + hint.getLabel().getLeft() + "»"))
            .toList());
  }

  private static String group(String text, String regex) {
    assertThat(text).containsMatch(regex);
    return Pattern.compile(regex).matcher(text).results().findFirst().orElseThrow().group(1);
  }

  @Test
  void theyFollowTheProcessorOfTheFlags(Project project) {
    project.configure("{\"compilerFlags\": [\"-arch\", \"riscv\"]}");
    Buffer main =
        project.open(
            """
            export fn f(reg u32 x) -> reg u32 {
              stack u32 saved = x;
              for reg u32 i = 0 to 9 { x = #MULHSU(x, i); }
              x += saved;
              return x;
            }
            """);

    assertThat(main.diagnostics()).isEmpty();
    assertThat(hinted(main)).containsMatch("(?s)reg u32 x«:a0».*/27 regs»");
    assertThat(hover(main, "#MUL^HSU")).contains("a signed and an unsigned word");
    assertThat(hover(main, "+= ^saved")).contains("sp");
    assertThat(hover(main, "+= ^saved")).doesNotContain("rsp");
    assertThat(get(project.editor().server().assembly(main.id())).text()).contains("mulhsu");
    project.configure("{}");
  }

  @Test
  void hintsNameTheRegistersOfTheAssembly(Project project) {
    Buffer main = project.open(Samples.SUM);
    String hinted = hinted(main);
    String counter = group(hinted, "for i«:(\\w+)» = 0 to n«4/15 regs» \\{");
    assertThat(hinted).contains("sum(reg u64 p«:rdi», reg u64 n«:rsi»)");
    assertThat(hinted).contains("total«:rax» += [");
    assertThat(project.compile(main).assembly())
        .containsMatch("addq\\s+\\(%rdi, ?%" + counter + ", ?8\\), %rax");
    assertThat(hover(main, "8 * ^i"))
        .isEqualTo("```jasmin\nreg u64 i\n```\n\nIn `" + counter + "`.");

    project.configure("{\"inlayHints\": {\"registers\": false}}");
    assertThat(hinted(main)).isEqualTo(Samples.SUM.replace("to n", "to n«4/15 regs»"));
    project.configure("{}");
  }

  @Test
  void aVectorLoopShowsItsLanesAndItsPlan(Project project) {
    Buffer main =
        project.open(
            """
            inline fn twice(reg u16 x) -> reg u16 { x += x; return x; }
            export fn f(reg ptr u16[64] a) -> reg ptr u16[64] {
              reg u16 x;
              #[vector] for reg u64 i = 0 to 64 { x = a[i]; x = twice(x); a[i] = x; }
              return a;
            }
            """);

    assertThat(hinted(main)).contains("«16 × u16»");
    assertThat(hover(main, "^for reg"))
        .startsWith("A run-time loop that runs 64 times. It runs as 16 × u16: about");
    project.configure("{\"inlayHints\": {\"lanes\": false}}");
    assertThat(hinted(main)).doesNotContain("×");
    project.configure("{}");
  }

  @Test
  void hintsShowCallsAndAddedMoves(Project project) {
    Buffer main =
        project.open(
            """
            fn twice(reg u64 x) -> reg u64 { x += x; return x; }
            export fn f(reg u64 a, reg u64 b) -> reg u64 {
              reg u64 c = twice(a);
              c += b * 0x123456789;
              c += a;
              return c;
            }
            """);
    assertThat(main.diagnostics()).isEmpty();
    String hinted = hinted(main);
    assertThat(hinted).containsMatch("twice\\(a\\)«\\d+/15 regs»«\\+mov»");
    assertThat(hinted).contains("0x123456789;«+scratch»");
  }

  @Test
  void aFragmentShowsTheRegistersOfItsInlinedCopies(Project project) {
    project.write(
        "main.jazz",
        """
        require "add.jinc"
        export fn f(reg u256 a, reg u256 b) -> reg u256 { a = twice(a); b = twice(b); a ^= b; return a; }
        """);
    Buffer fragment =
        project.open(
            "add.jinc", "inline fn twice(reg u256 x) -> reg u256 { x +4u64= x; return x; }\n");
    assertThat(hinted(fragment)).containsMatch("\\{ x«:ymm\\d+\\|ymm\\d+» \\+4u64=");
    assertThat(hover(fragment, "return ^x")).contains("In several registers");
  }

  @Test
  void aParameterHasItsHintWhenOnlyAQuantifiedLoopCalls(Project project) {
    Buffer main =
        project.open(
            """
            inline fn twice(reg u64 x) -> reg u64 { x += x; return x; }
            export fn f(reg u64 n) -> reg u64 {
              reg u64 i, y, r;
              r = for any i in (0..3): { y = twice(3); } (y == i);
              return r;
            }
            """);
    assertThat(hinted(main)).containsMatch("twice\\(reg u64 x«:\\w+»");
  }

  @Test
  void anAnnotationSaysWhatItDoes(Project project) {
    Buffer main = project.open("export fn f(reg u64 keep) { #[keep] keep += 1; }\n");
    assertThat(hover(main, "#[^keep]")).contains(KnownAnnotation.KEEP.effect());
    assertThat(hover(main, "^keep +=")).doesNotContain(KnownAnnotation.KEEP.effect());
  }

  @Test
  void aStackVariableHasItsOffset(Project project) {
    Buffer main =
        project.open(
            """
            export fn f(reg u64 a, reg u64 b) -> reg u64 {
              stack u64 s, t;
              s = a; t = b; a = s; a += t;
              return a;
            }
            """);
    String assembly =
        project.compile(main).assembly().replaceAll("\\s+", " ").replace(" (%rsp)", " 0(%rsp)");
    assertThat(assembly)
        .contains("%rdi, " + group(hover(main, "s = a"), "At `rsp \\+ (\\d+)` in `f`") + "(%rsp)");
    assertThat(assembly)
        .contains("%rsi, " + group(hover(main, "t = b"), "At `rsp \\+ (\\d+)` in `f`") + "(%rsp)");
  }

  @Test
  void paramsAndIntrinsics(Project project) {
    Buffer main =
        project.open("param int N = 3 * 4;\nfn f(reg u64 a b) { ?{}, a, b = #MUL(a, N); }\n");
    assertThat(hover(main, "a, ^N")).contains("param int N = 12");
    String multiply = hover(main, "#M^UL");
    assertThat(multiply).contains("#MUL_64(u64, u64) -> OF, CF, SF, PF, ZF, u64, u64");
    assertThat(multiply).contains("argument 1: `u64`, in `rax`");
    assertThat(multiply).contains("argument 2: `u64`, a register or memory");
    assertThat(multiply).contains("flags written: OF, CF, SF, PF, ZF");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "for i = 1 to 10, 4 { x += i; } | A run-time loop that runs 3 times | i += 4;",
        "for i = 8 downto 9 { x += i; } | runs 0 times | while",
        "for i = 0 to n [spill=is] { x += i; } | is not a constant | i = is;",
        "#[inline] for i = 0 to 1 { x += i; } | An unrolled loop that runs once | x +=",
        "for k = 6 downto 0 { x += k; } | An unrolled loop that runs 6 times | .",
        "for i in (2..5) { x += i; } | runs 4 times | while",
        "if for any i in a: (i == n) { x = 1; } | runs at most 16 times | while"
      })
  void loops(String loop, String summary, String lowered, Project project) {
    Buffer main =
        project.open(
            "fn f(reg u64 x n, reg ptr u64[16] a) {\n  reg u64 i; stack u64 is; inline int k;\n  "
                + loop
                + "\n}\n");
    assertThat(hover(main, "f^or")).contains(summary);
    assertThat(hover(main, "f^or")).contains(lowered);
  }

  @Test
  void exitsSayWhichLoopTheyLeave(Project project) {
    Buffer main =
        project.open(
            """
            export fn f(reg u64 x) {
              for reg u64 i = 0 to 9 {
                while (x > 3) { x -= 1; if x == 7 { continue; } }
                if x == i { continue; }
                if for any reg u64 j in (0..<3): (j == x) { break; }
              }
            }
            """);
    assertThat(hover(main, "7 { cont^inue"))
        .isEqualTo("Ends this iteration of the loop on line 3.");
    assertThat(hover(main, "br^eak")).isEqualTo("Leaves the loop on line 2.");
    assertThat(hover(main, "f^or reg u64 i")).contains("runs at most 9 times. It lowers to");
    assertThat(hover(main, "f^or any")).contains("runs at most 3 times. It lowers to");
  }

  @Test
  void theListingsAreTheCompilersAndKnowTheirSource(Project project) {
    Buffer main = project.open(Samples.SUM);
    main.replace("total = 0", "total = 77");
    Compiled compiled = project.compile(main);
    Listing assembly = get(project.editor().server().assembly(main.id()));
    assertThat(assembly.text()).isEqualTo(compiled.assembly());
    List<String> lines = assembly.text().lines().toList();
    assertThat(
            assembly.origins().stream()
                .filter(origin -> Buffer.slice(main.text(), origin.source()).equals("total = 77;"))
                .flatMap(origin -> origin.lines().stream().map(lines::get))
                .collect(Collectors.joining()))
        .containsMatch("^\\s*mov\\w+\\s+\\$77, %.ax$");
    assertThat(get(project.editor().server().lowered(main.id())).text())
        .isEqualTo(compiled.with("--emit=jasmin").product(Product.JASMIN));

    main.replace("77", "unknown");
    assertThat(get(project.editor().server().assembly(main.id())).text())
        .startsWith("# Functions that have errors");
  }
}
