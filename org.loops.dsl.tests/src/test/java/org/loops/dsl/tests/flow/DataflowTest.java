package org.loops.dsl.tests.flow;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.Sets;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.loops.dsl.flow.Dataflow;
import org.loops.dsl.flow.FlowAnalysis;
import org.loops.dsl.flow.FlowEvent;
import org.loops.dsl.flow.Liveness;
import org.loops.dsl.ir.Effects;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.tests.harness.Compiled;

/** The paths through each kind of statement, in both directions. */
class DataflowTest {
  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
          if n < 1 { m = 1; } else { m = 2; }             => ^>1 ^>2 1>$ 2>$
          while { m = 1; } (n < 1) { m = 2; }             => ^>1 1>2 2>1 1>$
          for k = 0 to 4 { m = 1; }                       => ^>1 ^>$ 1>1 1>$
          for x = 0 to n { m = 1; for y in a { m = 2; } } => ^>1 ^>$ 1>1 1>2 1>$ 2>1 2>2 2>$
          if #bits_msb(1:8, x:56) = n { m = 1; } else { m = 2; } => ^>set set>1 ^>2 1>$ 2>$

          if for any x in a: { m = 1; } (x == n) { m = 2; } else { m = 3; } \
              => ^>1 ^>3 1>1 1>x x>2 1>3 2>$ 3>$
          if for all x in a: { m = 1; } (x == n) { m = 2; } else { m = 3; } \
              => ^>1 ^>2 1>1 1>x x>3 1>2 2>$ 3>$
          if !(for none x in a: (x == n)) { m = 2; } else { m = 3; } => ^>x x>2 ^>3 2>$ 3>$
          if for n x in a: { m = 1; } (x == 0) { m = 2; } else { m = 3; } \
              => ^>1 ^>2 ^>3 1>1 1>x x>2 1>3 2>$ 3>$
          n = for any x in a: { m = 1; } (x == 0); => ^>1 ^>$ 1>1 1>x 1>$ x>$
          while { m = 1; } (for any x in a: (x == n)) { m = 2; } => ^>1 1>x x>2 2>1 1>$

          if (for any x in a: (x == 0)) && (for any y in a: (y == n)) { m = 1; } \
              => ^>x ^>$ x>y x>$ y>1 1>$
          if (for any x in a: (x == 0)) || (for any y in a: (y == n)) { m = 1; } \
              => ^>x ^>y ^>$ x>1 y>1 1>$
          if for any x in a: { m = 1; } (for all y in a: { m = 2; } (x <= y)) { m = 3; } \
              => ^>1 ^>$ 1>2 1>x 2>2 2>x 2>y y>1 y>$ x>3 3>$

          '#[constant_time] if for any x in a: { m = 1; } (x == n) { m = 2; } else { m = 3; }' \
              => ^>1 ^>2 ^>3 1>1 1>2 1>3 2>$ 3>$
          '#[constant_time] if n == 0 && (for any x in a: { m = 1; } (x == n)) { m = 2; }' \
              => ^>1 ^>2 ^>$ 1>1 1>2 1>$ 2>$
          """)
  void markersFollowEachOther(String statements, String edges) {
    assertEdges(typed(statements).body(), edges);
  }

  @Test
  void constantTimeSkipsNoOperand() {
    String test = "n = n == 0 && (for any x in a: (x == 1));";
    assertThat(sureToRunALoop(test)).isFalse();
    assertThat(sureToRunALoop("#[constant_time] " + test)).isTrue();
  }

  @Test
  void anExitLeavesTheLoopsInsideItsBlock() {
    List<Statement> parts = typed("m = 1; m = 2; m = 3; while (n < 1) {}").body();
    Statement.While loop = (Statement.While) parts.get(3);
    Site site = loop.site();
    Statement.Label label = new Statement.Label();
    List<Statement> leaving = List.of(parts.get(1), new Statement.Exit(label, site));
    Statement branch = new Statement.If(loop.condition(), leaving, List.of(), site);
    Statement around = loop.with(List.of(), loop.condition(), List.of(parts.get(0), branch));
    assertEdges(
        List.of(new Statement.Labelled(label, List.of(around, parts.get(2)), site)),
        "^>1 ^>3 1>1 1>2 1>3 2>$ 3>$");
  }

  @Test
  @Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void nestingDoesNotMultiplyThePasses() {
    String loop = "while (for any x in a: (x == n)) { m = 1; ";
    assertEdges(typed(loop.repeat(40) + "}".repeat(40)).body(), "^>x ^>$ x>1 1>x 1>$");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
          for x in a { m += x; }                                  => a m
          for x = 0 to n { m += y; y = x; }                       => m n y
          if #bits_msb(1:8, x:56) = n { m = x; } else { m = y; }  => n y
          if #bits_msb(1:8, x:56) = n { m = 0; } else { m = x; }  => n x
          m = 0; if for any x in a: { y = x; } (y == n) { m = x; } => a n
          if n < 1 { x = y; }                                     => m
          """)
  void livenessReadsTypedStatements(String statements, String live) {
    assertNames(new Liveness(typed(statements)).atEntry(), live);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
          c, a[x] += y;                           => a x y => c a => c   => a => false
          [x] = a[y];                             => a y x =>     =>     =>   => true
          ?{ cf = c }, m = #ADD(x, y);            => x y   => c m => c m =>   => false
          m = #init_msf();                        =>       => m   => m   =>   => true
          if for any x in a: { y = n; } (y == 0) { m = 1; } => a y n => x y m => x y m => => false
          """)
  void effectsCoverIndicesFlagsAndNestedStatements(
      String statement,
      String reads,
      String writes,
      String overwrites,
      String updates,
      boolean clobbersMemory) {
    Effects effects = Effects.within(typed("reg bool c;" + statement).body());
    assertNames(effects.reads(), reads);
    assertNames(effects.writes(), writes);
    assertNames(effects.overwrites(), overwrites);
    assertNames(effects.updates(), updates);
    assertThat(effects.mentions()).isEqualTo(Sets.union(effects.reads(), effects.writes()));
    assertThat(effects.clobbersMemory()).isEqualTo(clobbersMemory);
  }

  @Test
  void aPieceExposesEvenWhatUselessStatementsRead() {
    Statement loop = typed("while (n < 1) { x = y; if n < 2 { break; } a[x] = 0; }").body().get(0);
    Statement.While inside = (Statement.While) loop.blocks().get(0).get(0);
    assertNames(Liveness.exposedIn(inside.body()), "y n a");
  }

  private static void assertNames(Set<Variable> variables, String names) {
    assertThat(variables.stream().map(Variable::name).toList())
        .containsExactlyElementsIn(
            Splitter.on(' ').omitEmptyStrings().split(Strings.nullToEmpty(names)));
  }

  private static boolean sureToRunALoop(String statements) {
    FlowAnalysis<Set<Statement>> loopsRun =
        new FlowAnalysis<>() {
          @Override
          public Set<Statement> copy(Set<Statement> loops) {
            return new HashSet<>(loops);
          }

          @Override
          public void join(Set<Statement> loops, Set<Statement> other, Statement at) {
            loops.retainAll(other);
          }

          @Override
          public void transfer(Statement statement, Set<Statement> loops) {}

          @Override
          public void transfer(FlowEvent event, Set<Statement> loops) {
            if (event instanceof FlowEvent.LoopEnd end) {
              loops.add(end.loop());
            }
          }
        };
    return !Dataflow.forward(loopsRun, typed(statements).body(), new HashSet<>()).isEmpty();
  }

  private static void assertEdges(List<Statement> body, String edges) {
    List<String> expected = Splitter.on(' ').splitToList(edges);
    assertWithMessage("forward")
        .that(MarkerGraph.forward(body))
        .containsExactlyElementsIn(expected);
    assertWithMessage("backward")
        .that(MarkerGraph.backward(body))
        .containsExactlyElementsIn(expected);
  }

  private static Function typed(String statements) {
    String text =
        "inline fn f(reg ptr u64[4] a, reg u64 n) -> reg u64 {\n"
            + "reg u64 m, x, y; inline int k;\n%s\nreturn m; }".formatted(statements);
    Compiled compiled = Compiled.source(text);
    assertWithMessage(compiled.messages()).that(compiled.result().isRefused()).isFalse();
    return compiled.result().source().program().functions().get(0);
  }
}
