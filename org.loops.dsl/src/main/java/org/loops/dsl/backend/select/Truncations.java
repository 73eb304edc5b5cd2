package org.loops.dsl.backend.select;

import java.util.List;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Folding;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Rewriter;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;

/**
 * Jasmin lets an operand be wider than its operator, which then reads the low bits. This spells out
 * each such truncation, for a processor that must extend a narrow word before it computes with it.
 */
final class Truncations implements Rewriter {
  private Truncations() {}

  static Program of(Program program) {
    return program.mapFunctions(each -> each.map(new Truncations()));
  }

  @Override
  public Expr expr(Expr expr) {
    Expr mapped = expr.map(this);
    return mapped instanceof Expr.Binary node ? Folding.withExactOperands(node) : mapped;
  }

  @Override
  public void statement(Statement statement, List<Statement> out) {
    Statement mapped = statement.map(this);
    if (mapped instanceof Statement.Operation operation
        && operation.operator() instanceof Operator.Primitive primitive) {
      Type.Word word = Type.Word.of(primitive.bits());
      List<Expr> inputs =
          operation.inputs().stream().map(each -> Folding.narrowed(each, word)).toList();
      mapped = operation.with(operation.targets(), inputs);
    }
    out.add(mapped);
  }
}
