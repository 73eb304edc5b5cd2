package org.loops.dsl.ir;

import java.util.ArrayList;
import java.util.List;
import org.loops.dsl.arch.Instruction;

/**
 * The accesses that must be aligned: those that say {@code #aligned}, and the operands of an
 * instruction that faults otherwise.
 */
public final class AlignedAccesses {
  private AlignedAccesses() {}

  /** Whether the program has any. */
  public static boolean occurIn(Program program) {
    List<Expr> operands = new ArrayList<>();
    for (Function function : program.functions()) {
      function.map(
          new Rewriter() {
            @Override
            public void statement(Statement statement, List<Statement> out) {
              out.add(spelledOut(statement).map(this));
            }

            @Override
            public Expr expr(Expr expr) {
              operands.add(expr);
              return expr.map(this);
            }

            @Override
            public Place target(Place target) {
              return (Place) expr(target);
            }
          });
    }
    return operands.stream()
        .anyMatch(
            each ->
                (each instanceof Place.Memory word && word.aligned())
                    || (each instanceof Place.Element cell && cell.aligned()));
  }

  /** The statement with {@code #aligned} on each access that its instruction needs aligned. */
  public static Statement spelledOut(Statement statement) {
    if (statement instanceof Statement.Operation operation
        && operation.operator() instanceof Operator.Intrinsic intrinsic
        && intrinsic.instruction().is(Instruction.Trait.LEGACY_SSE)) {
      return new Statement.Operation(
          operation.targets(), intrinsic, new Marker().exprs(operation.inputs()), operation.site());
    }
    return statement;
  }

  /** Folding may leave just the access of {@code c ? a[0] : x} or {@code a[0] +4u32 0}. */
  private static final class Marker implements Rewriter {
    @Override
    public Expr expr(Expr operand) {
      boolean isComputed =
          operand instanceof Expr.Binary
              && operand.operands().stream().noneMatch(Expr::isCompileTime);
      if (isComputed || !Type.isVector(operand.type())) {
        return operand;
      }
      if (operand instanceof Place.Memory word) {
        return new Place.Memory(word.address(), word.type(), true, word.span());
      }
      return operand instanceof Place.Element cell
          ? new Place.Element(
              cell.variable(), cell.index(), cell.cell(), cell.scaled(), true, cell.span())
          : operand.map(this);
    }
  }
}
