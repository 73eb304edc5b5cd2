package org.loops.dsl.tests.frontend;

import static com.google.common.collect.MoreCollectors.onlyElement;
import static com.google.common.truth.Truth.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.loops.dsl.diagnostics.SourceFile;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.frontend.context.Symbol;
import org.loops.dsl.frontend.context.SymbolIndex;

/** What the editor learns of names, also in code that is being typed. */
class SymbolIndexTest {
  private static final String MAIN =
      """
      namespace A { param int N = 2; require "part.jinc" }
      namespace B { param int N = 3 * A::N; require "part.jinc" }
      #[safety = { requires = outer < B :: N }]
      fn f(reg u64 outer) {
        if outer > 0 { reg u8 outer; reg u8 inner; /* inside */ }
        missing = outer;
        outer +
        /* after */
      }
      """;

  private final Analysed run = Analysed.of(MAIN, Map.of("part.jinc", "u8[N] table = {N, N};"));
  private final SymbolIndex index = run.analysis().symbols();
  private final SourceFile main = run.analysis().files().get(0);

  @Test
  void aVariableIsFoundInAnnotationsAndInWrongStatements() {
    Symbol parameter = symbolAt("outer) {");
    assertThat(parameter.detail()).isEqualTo("reg u64 outer");
    assertThat(index.occurrencesOf(parameter).stream().map(Span::line).toList())
        .containsExactly(3, 4, 5, 6);
  }

  @Test
  void eachPartOfAQualifiedNameHasItsSymbol() {
    assertThat(symbolAt("B ::").kind()).isEqualTo(Symbol.Kind.NAMESPACE);
    assertThat(symbolAt("N }").detail()).isEqualTo("param int N = 6");
  }

  @Test
  void aNameInAFileThatIsReadTwiceHasTwoMeanings() {
    SourceFile part = run.analysis().files().get(1);
    assertThat(
            index.at(part, part.text().indexOf('N')).stream().map(Symbol::qualifiedName).toList())
        .containsExactly("A::N", "B::N");
    assertThat(index.links().stream().map(SymbolIndex.Link::target).toList())
        .containsExactly(part, part);
  }

  @Test
  void localsEndWithTheirBlock() {
    assertThat(localsAt("inside")).containsExactly("reg u8 outer", "reg u8 inner");
    assertThat(localsAt("after")).containsExactly("reg u64 outer");
  }

  private Symbol symbolAt(String text) {
    return index.at(main, MAIN.indexOf(text)).stream().collect(onlyElement());
  }

  private List<String> localsAt(String text) {
    return index.localsAt(main, MAIN.indexOf(text)).stream().map(Symbol::detail).toList();
  }
}
