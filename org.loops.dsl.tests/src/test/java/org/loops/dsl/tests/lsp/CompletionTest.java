package org.loops.dsl.tests.lsp;

import static com.google.common.collect.MoreCollectors.onlyElement;
import static com.google.common.truth.Truth.assertThat;
import static org.loops.dsl.tests.lsp.Editor.get;

import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.eclipse.lsp4j.CompletionItem;
import org.eclipse.lsp4j.CompletionParams;
import org.eclipse.lsp4j.InsertTextFormat;
import org.eclipse.lsp4j.SignatureHelp;
import org.eclipse.lsp4j.SignatureHelpParams;
import org.eclipse.lsp4j.SignatureInformation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.loops.dsl.frontend.operations.PrimitiveReader;

/** Completion and signature help, in statements that do not parse yet. */
@ExtendWith(Project.Provider.class)
class CompletionTest {
  private static final String PROGRAM =
      """
      require "lib.jinc"
      type word = u64;
      namespace Outer {
        param int INSIDE = 1;
        fn f(reg u64 first) {
          reg u64 local;
          if first == 0 { reg u64 closed; }
          @
          reg u64 later;
        }
      }
      fn below() { }
      """;

  private static Buffer typed(Project project, String text) {
    project.write(
        "lib.jinc",
        "namespace Lib { param int K = 2; fn mix(reg u64 a b, stack u8[4] c) -> reg u64 { return a; } }\n");
    return project.open(PROGRAM.replace("@", text + "/*end*/"));
  }

  private static List<CompletionItem> items(Buffer buffer, String place) {
    return get(buffer.documents().completion(new CompletionParams(buffer.id(), buffer.at(place))))
        .getLeft();
  }

  private static List<String> labels(Buffer buffer, String place) {
    return items(buffer, place).stream().map(CompletionItem::getLabel).toList();
  }

  @Test
  void templatesAndIntrinsicsAreThoseOfTheProcessor(Project project) {
    project.configure("{\"compilerFlags\": [\"-arch\", \"arm-m4\"]}");
    Buffer buffer = project.open("fn f(reg u32 x) { x = #U/*name*/; }\n/*end*/");
    assertThat(labels(buffer, "^/*name*/")).contains("UBFX");
    assertThat(
            items(buffer, "^/*end*/").stream()
                .filter(item -> item.getLabel().equals("export fn …"))
                .map(item -> item.getTextEdit().getLeft().getNewText())
                .collect(onlyElement()))
        .containsMatch("reg u32 .*-> reg u32");
    project.configure("{}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "local = fi | first local INSIDE Outer Lib | closed later below f K word while",
        "'' | local while reg break continue | true word",
        "local = Lib:: | K mix | local INSIDE",
        "local = Lib::m | mix | local",
        "reg | first | word",
        "'reg ' | u64 word ptr | local",
        "'reg u64 ' | '' | local u64",
        "local = #VPA | VPADD_8u32 ADD ADD_64 set0 bits_lsb | local",
        "'reg u64 p' | '' | local first",
        "'reg word a, s' | '' | local first",
        "'stack u8[4] a s' | '' | local first",
        "'stack u8[I' | INSIDE | word",
        "'reg u64 a = f' | first | word",
        "#[ | inline constant_time mmx | local ADD ct stackzero test",
        "local = m | min max | is_var_init",
        "'assert(\"set\", i' | is_var_init is_arr_init local | while",
        "} #[t | test ct | mmx",
        "'#[keep, ' | inline | local",
        "'#[keep] ' | while | keep",
        "local = 1; | '' | local",
        "if local == 0 { | '' | local",
        "if (local == 0) | '' | local",
        "local = 0x1f | '' | local",
        "local = first[0], | '' | local",
        "local = ( | local | word",
        "#[update_msf= | local first | inline INSIDE",
        "#[overlay=s | '' | inline local spill",
        "local = [: | u8 u64 | local bool",
        "local = [:u | u8 u256 | local int",
        "local = [#unaligned :u | u8 | local",
        "local = [# | aligned unaligned | ADD",
        "local = first[:u | u8 | local",
        "for local in [first : f | first | u8",
        "'for local = 0 ' | to downto | in",
        "for local = 0 to 8 [ | spill | to",
        "'for ' | local reg inline | any",
        "'for reg ' | u64 word | local",
        "'for reg u64 k ' | in | to",
        "'for local in ' | reversed first | to",
        "'if for ' | any all none | while",
        "'// ' | '' | local"
      })
  void proposals(String text, String present, String absent, Project project) {
    List<String> labels = labels(typed(project, text), "/*end*/");
    assertThat(labels)
        .containsAtLeastElementsIn(
            Pattern.compile(" ").splitAsStream(present).filter(word -> !word.isEmpty()).toList());
    assertThat(labels).containsNoneIn(absent.split(" "));
  }

  /** A Tab after a new name must not take a proposal for it. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '»',
      quoteCharacter = '~',
      textBlock =
          """
          export fn n^() { } »
          export fn f(reg u64 p^) -> reg u64 { } »
          export fn f(reg u64 p in^) { } »
          export fn f(reg ptr u8[4] s^) { } »
          export fn f(reg u64 p, #[secret] reg word n^) { } »
          param int n^ = 0; »
          u64[2] t^ »
          export fn f(reg u64 p, s^) { } » reg stack inline
          export fn f() -> r^ { } » reg stack inline
          export ^ » fn
          u64[S^ » SIZE
          ~#[ct="sec^ret -> secret"] fn f() { }~ »
          ~#[ct="sec^~ »
          ~#[stackzero=l^] export fn f() { }~ » loop loopSCT unrolled
          ~#[stacksize=^] fn f() { }~ » SIZE
          ~#[safety={ args={ p^ } }] fn f() { }~ »
          ~#[safety={ requires = n < 4, e^ }] fn f() { }~ » requires ensures args res
          ~#[safety={ requires = n < S^ }] fn f(reg u64 n) { } fn g(reg u64 m) { }~ » n SIZE is_var_init is_arr_init is_mem_init
          ~#[safety={ requires = is_arr_init(a, ^) }] fn f(reg u64 n) { }~ » n SIZE is_var_init is_arr_init is_mem_init
          ~#[required_alignment={ p=u^ }] fn f() { }~ » u8 u16 u32 u64 u128 u256
          """)
  void outsideABodyOnlyTheseAreProposed(String text, String expected, Project project) {
    Buffer buffer = project.open("type word = u64; param int SIZE = 1;\n" + text.replace("^", ""));

    assertThat(String.join(" ", labels(buffer, text))).isEqualTo(Objects.toString(expected, ""));
  }

  @Test
  void eachAnnotationIsProposedWhereItApplies(Project project) {
    Buffer buffer = project.open("#[] fn f(#[ ] reg u64 x) { }");

    assertThat(labels(buffer, "#[^]")).containsAtLeast("ct", "stacksize");
    assertThat(labels(buffer, "#[^]")).containsNoneOf("vector", "secret");
    assertThat(labels(buffer, "#[^ ]")).contains("secret");
    assertThat(labels(buffer, "#[^ ]")).containsNoneOf("vector", "ct");
  }

  @Test
  void everyDefinitionCompilesAsItIsProposed(Project project) {
    project.write("../" + Project.LIBRARY + "/file.jinc", "");
    Buffer buffer = project.open("require \"lib.jinc\"\n/*1*/");
    List<String> definitions = snippets(buffer, "/*1*/");

    assertThat(definitions).hasSize(7);
    for (String definition : definitions) {
      buffer.replace(
          buffer.text(),
          definition.replace("Library", "Env").replace("return r", "r = p; return r"));
      assertThat(buffer.diagnostics()).isEmpty();
    }
  }

  @Test
  void aFunctionThatIsNotClosedHasItsLocals(Project project) {
    Buffer buffer = project.open("fn f(reg u64 first) {\n  reg u64 local;\n  local = fir");
    assertThat(labels(buffer, "= fir^")).containsAtLeast("first", "local");
  }

  @Test
  void everyPrimitiveIsProposed(Project project) {
    assertThat(labels(typed(project, "#"), "/*end*/"))
        .containsAtLeastElementsIn(PrimitiveReader.Use.names().toList());
  }

  @Test
  void everyLoopFormCompilesAsItIsProposed(Project project) {
    String program =
        "export fn f(reg u64 n last p, reg ptr u64[4] a, reg ptr u8[8] in) {\n  reg u64 i x ms low high; inline int k = 0;\n  i = 0; x = 0;\n  /*1*/\n  x = /*2*/0;\n}\n";
    Buffer buffer = project.open(program);
    List<String> loops = snippets(buffer, "/*1*/");
    List<String> quantified = snippets(buffer, "/*2*/");
    assertThat(loops).hasSize(14);
    assertThat(quantified).hasSize(3);
    buffer.replace("/*1*/", String.join("\nms = #init_msf();\n", loops));
    buffer.replace("/*2*/0", String.join(" || ", quantified));
    project.compile(buffer);
  }

  private static List<String> snippets(Buffer buffer, String place) {
    return items(buffer, place).stream()
        .filter(item -> item.getInsertTextFormat() == InsertTextFormat.Snippet)
        .map(
            item ->
                item.getTextEdit()
                    .getLeft()
                    .getNewText()
                    .replaceAll("\\$\\{\\d:([^}]*)}", "$1")
                    .replace("$0", ""))
        .toList();
  }

  @Test
  void requireProposesFiles(Project project) {
    project.write("lib/poly.jinc", "");
    project.write("lib/notes.txt", "");
    project.write("lib/avx2/ntt.jinc", "");
    Buffer buffer = project.open("require \"lib/po\"\n");
    assertThat(labels(buffer, "po^")).containsExactly("avx2/", "poly.jinc");
    assertThat(
            Buffer.edited(
                buffer.text(), List.of(items(buffer, "po^").get(1).getTextEdit().getLeft())))
        .isEqualTo("require \"lib/poly.jinc\"\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "local = Lib::mix( | fn Lib::mix(reg u64 a, reg u64 b, stack u8[4] c) -> reg u64 | reg u64 a",
        "local = Lib::mix((1 + 2), first, [local + ( | fn Lib::mix(reg u64 a, reg u64 b, stack u8[4] c) -> reg u64 | stack u8[4] c",
        "?{}, local = #ROL(local, | #ROL_64(u64, u8) -> OF, CF, u64 | u8",
        "local = #protect_32(local, | x = #protect(x, msf) | msf"
      })
  void signatures(String text, String label, String active, Project project) {
    Buffer buffer = typed(project, text);
    SignatureHelp help =
        get(
            buffer
                .documents()
                .signatureHelp(new SignatureHelpParams(buffer.id(), buffer.at("/*end*/"))));
    SignatureInformation signature = help.getSignatures().get(0);
    assertThat(signature.getLabel()).isEqualTo(label);
    var parameter = signature.getParameters().get(help.getActiveParameter()).getLabel().getRight();
    assertThat(label.substring(parameter.getFirst(), parameter.getSecond())).isEqualTo(active);
  }
}
