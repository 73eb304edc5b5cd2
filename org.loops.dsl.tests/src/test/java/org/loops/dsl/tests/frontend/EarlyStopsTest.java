package org.loops.dsl.tests.frontend;

import static com.google.common.truth.Truth.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Quantified;
import org.loops.dsl.ir.Statement;

/** Which operators and quantified loops the front end makes lazy, from the outside in. */
class EarlyStopsTest {
  private static final String PROGRAM =
      """
      u64 G = 3;
      inline fn same(inline bool given) -> inline bool { return given; }
      %s export fn f(reg u64 x) -> reg u64 { inline bool k, l; reg u64 i; %s return x; }
      """;

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
          '' => 'x = 1 if x > 0 && x < 9;' => eager
          '' => 'x = 1 if 1 > 0 && x < 9;' => lazy
          '' => 'k = G > 0; x = 1 if k || x < 9;' => lazy
          '' => 'k = same(true); x = 1 if k || x < 9;' => lazy
          '' => 'k = x > 0; x = 1 if k || x < 9;' => eager
          '' => 'k = [x] > 0; l = !k; x = 1 if l || x < 9;' => eager
          '' => 'k = same(x > 0); x = 1 if k || x < 9;' => eager
          '' => 'k = x > 0; x = k && for any i in (0..3): (i == x || i == 1);' => lazy lazy lazy
          '' => 'x = for any i in (0..3): ((i > 0 && i < 2) == (x > 0));' => lazy eager
          '' => '#[constant_time] x = 1 > 0 && for any i in (0..3): (i == x);' => eager eager
          '#[constant_time]' => 'while (!for all i in (0..3): (i == x || i == 1)) {}' => eager eager
          """)
  void decides(String annotation, String statements, String expected) {
    Analysed analysed = Analysed.of(PROGRAM.formatted(annotation, statements));
    Function function = analysed.analysis().program().functionsByName().get("f");
    List<String> found = new ArrayList<>();
    for (Statement statement : function.body()) {
      statement.inputs().forEach(input -> describe(input, found));
    }
    assertThat(String.join(" ", found)).isEqualTo(expected);
  }

  private static void describe(Expr expr, List<String> out) {
    if (expr instanceof Quantified loop) {
      out.add(loop.stopsEarly() ? "lazy" : "eager");
    } else if (expr instanceof Expr.ShortCircuit) {
      out.add("lazy");
    } else if (expr instanceof Expr.Binary node && node.isConnective()) {
      out.add("eager");
    }
    expr.operands().forEach(operand -> describe(operand, out));
  }
}
