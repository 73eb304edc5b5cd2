package org.loops.dsl.tests.validator;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.loops.dsl.Options;
import org.loops.dsl.driver.Driver;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Rewriter;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.analysis.CutPoints;
import org.loops.dsl.tests.harness.Compiled;
import org.loops.dsl.validator.Legs;
import org.loops.dsl.validator.Stages;
import org.loops.dsl.validator.execution.Unproved;
import org.loops.dsl.validator.logic.ProofBudget;

/** A wrong lowering is refused, whatever its hints say. */
class LoweringLegTest {
  private static final String PROGRAM =
      """
      export fn f(reg ptr u8[4] a) -> reg u64 {
        reg u64 total = 0;
        reg u8 x;
        for x in a { total += (64u) x; total ^= 4660; }
        return total;
      }
      """;

  private final Stages whole =
      Driver.stages(Compiled.saved(PROGRAM), Options.builder().build()).orElseThrow();

  /** The next leg would take that tree for an unsafe source, and then accept any code. */
  @Test
  void aTreeOnTheWayMayNotReadWhatItHasNotSet() {
    Program unset = without("total = 0");

    assertThrows(Unproved.class, () -> prove(unset));
  }

  @Test
  void noCutPointIsBelieved() {
    Program wrong = without("total ^= 4660");
    prove(whole.lowered());
    List<UnaryOperator<List<Statement>>> lies =
        List.of(cut -> cut, cut -> List.of(), cut -> List.of(cut.get(0), cut.get(0)));
    for (UnaryOperator<List<Statement>> lie : lies) {
      Program target =
          rewritten(
              wrong, each -> CutPoints.isCut(each) ? lie.apply(List.of(each)) : List.of(each));

      assertThrows(Unproved.class, () -> prove(target));
    }
  }

  private Program without(String assignment) {
    Program tree =
        rewritten(
            whole.lowered(),
            each ->
                each instanceof Statement.Assign && each.site().span().text().contains(assignment)
                    ? List.of()
                    : List.of(each));
    assertThat(tree).isNotEqualTo(whole.lowered());
    return tree;
  }

  private static Program rewritten(Program tree, Function<Statement, List<Statement>> change) {
    Rewriter rewriter =
        new Rewriter() {
          @Override
          public void statement(Statement statement, List<Statement> out) {
            out.addAll(change.apply(statement.map(this)));
          }
        };
    return tree.mapFunctions(each -> each.map(rewriter));
  }

  private void prove(Program lowered) {
    new Legs(
            new Stages(
                whole.typed(),
                whole.vectorised(),
                lowered,
                whole.expanded(),
                whole.laidOut(),
                whole.code(),
                1))
        .lowering("f", new ProofBudget(1_000_000));
  }
}
