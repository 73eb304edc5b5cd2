package org.loops.dsl.tests.loops;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.ForLoop;
import org.loops.dsl.ir.IterationSpace;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.tests.harness.Argument;
import org.loops.dsl.tests.harness.Compiled;
import org.loops.dsl.tests.harness.Interpreted;

/** Holds the iteration spaces to the interpreter, which has a reading of each loop of its own. */
class IterationSpaceTest {
  private static final List<Integer> ENDS = List.of(0, 1, 2, 7, 126, 127, 128, 129, 254, 255);

  /** The function returns a digest of what each iteration saw, and then the counter. */
  private static final String PROGRAM =
      """
      export fn f(reg u8 a b, reg ptr u8[8] cells, reg u64 p) -> reg u64, reg u8 {
        reg u64 digest = 0;  reg u8 x = a;  reg u64 i = 0;  stack u8 slot = 0;
        reg si8 s = (8si)0;  reg si8 low = (8si)a;  reg si8 high = (8si)b;  inline int k = 0;
        for %s {
          digest = (((digest * 31 + (64u)x) * 31 + i) * 31 + (64u)slot) * 31 + (64u)(8u)s + k + 1;
        }
        %s
        return digest, x;
      }
      """;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "k = 3 to 7",
        "k = 7 downto -3",
        "k = 7 downto -3, 4",
        "x = a to b",
        "x = x to b, 3 [spill=slot]",
        "x = a downto b",
        "x = a downto b, 100",
        "s = low to high, 100",
        "s = low downto high, 3",
        "i, x in (a..b)",
        "i, x in (x..<b) [spill=slot]",
        "i, x in reversed (a..b)",
        "i, x in reversed (a..<b)",
        "i, s in reversed (low..high)",
        "i, x in cells",
        "i, x in reversed cells[2:3]",
        "i, x in cells[1 : b & 7]",
        "i, x in reversed [p : b & 7]",
        "i, x in (a, 5, b, 9, a)",
        "i, x in reversed (a, 5, b)"
      })
  void aWhileLoopOverTheSpaceDoesWhatTheLoopDoes(String head) {
    // Only a counter is sure to have a value after its loop.
    Program program =
        typed(head, head.startsWith("s =") ? "x = (8u)s;" : head.contains(" in ") ? "x = 0;" : "");
    Program spelledOut =
        program.mapFunctions(
            function ->
                function.withBody(
                    Statement.replaceEach(
                        function.body(),
                        each -> each instanceof ForLoop loop ? spelledOut(loop) : List.of(each))));
    Argument cells = Argument.of(new byte[] {3, 1, 4, 15, 9, 2, 6, -5});
    for (int a : ENDS) {
      for (int b : ENDS) {
        List<Argument> arguments = List.of(Argument.of(a), Argument.of(b), cells, cells);
        assertWithMessage("a = %s, b = %s", a, b)
            .that(new Interpreted(spelledOut).call("f", arguments))
            .isEqualTo(new Interpreted(program).call("f", arguments));
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
          x = 9 downto 0, 4      => 3
          x = 9 to 0, 4          => 0
          x = 0 to b             =>
          x in (0..255)          => 256
          s in (-128..<127)      => 255
          x in reversed (5..3)   => 0
          x in cells[a:3]        => 3
          x in [p : b]           =>
          x in (a, b)            => 2
          """)
  void theCountIsConstantWhereTheEndsAre(String head, BigInteger count) {
    List<Statement> body = typed(head, "").functions().get(0).body();
    ForLoop loop = (ForLoop) body.get(body.size() - 1);
    assertThat(loop.space().constantCount()).isEqualTo(Optional.ofNullable(count));
  }

  private static List<Statement> spelledOut(ForLoop loop) {
    Site site = Site.at(loop.site().span());
    List<Statement> out = new ArrayList<>();
    IterationSpace space = loop.space().withEnds(end -> end.with(hold(end.number(), site, out)));
    Place.Var iteration = hold(Values.ZERO, site, out);
    List<Statement> body = new ArrayList<>();
    for (IterationSpace.Binding each : space.bindings(space.position(iteration))) {
      body.add(assign(each.variable(), each.value(), site));
    }
    body.addAll(loop.body());
    body.add(assign(iteration, Values.plus(iteration, Values.ONE), site));
    Expr goesOn = Values.apply(BinaryOp.LESS, iteration, space.count());
    out.add(new Statement.While(List.of(), goesOn, body, Optional.empty(), site));
    if (space.stepsPast()) {
      out.add(assign(space.element(), space.finalValue(), site));
    }
    return out;
  }

  private static Place.Var hold(Expr number, Site site, List<Statement> out) {
    Place.Var held = Variable.of("held", Type.INT, Storage.INLINE, site.span()).at(site.span());
    out.add(assign(held, number, site));
    return held;
  }

  private static Statement assign(Place.Var target, Expr value, Site site) {
    return new Statement.Assign(target, Values.as(target.type(), value), site);
  }

  private static Program typed(String head, String afterwards) {
    Compiled compiled = Compiled.source(PROGRAM.formatted(head, afterwards));
    assertWithMessage(compiled.messages()).that(compiled.result().isRefused()).isFalse();
    return compiled.result().source().program();
  }
}
