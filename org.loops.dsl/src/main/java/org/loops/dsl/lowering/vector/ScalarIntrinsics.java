package org.loops.dsl.lowering.vector;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Rewriter;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.lowering.vector.graph.CodeBuffer;

/**
 * Takes the operands of intrinsics through registers, for the plain loop after vector code. The
 * blocks can do {@code a[i] = #BSWAP_32(x)}, for which the instruction has no form, so the
 * iterations that remain must too.
 */
record ScalarIntrinsics(Type.Word pointer) implements Rewriter {

  static boolean touchesMemory(Statement statement) {
    return statement instanceof Statement.Operation operation
        && operation.operator() instanceof Operator.Intrinsic
        && Stream.concat(operation.targets().stream(), operation.inputs().stream())
            .anyMatch(ScalarIntrinsics::isInMemory);
  }

  private static boolean isInMemory(Expr operand) {
    return operand instanceof Place.Memory
        || (operand instanceof Place.Named named
            && named.variable().storage() != Storage.REG
            && named.variable().storage() != Storage.INLINE);
  }

  @Override
  public void statement(Statement statement, List<Statement> out) {
    if (!touchesMemory(statement)) {
      out.add(statement.map(this));
      return;
    }
    CodeBuffer before = new CodeBuffer(statement.site(), pointer);
    List<Statement> after = new ArrayList<>();
    List<Expr> inputs =
        statement.inputs().stream()
            .map(each -> isInMemory(each) ? before.hold("operand", each) : each)
            .toList();
    List<Place> targets = new ArrayList<>();
    for (Place target : statement.targets()) {
      targets.add(isInMemory(target) ? before.register("result", target.type()) : target);
      if (isInMemory(target)) {
        after.add(new Statement.Assign(target, Iterables.getLast(targets), statement.site()));
      }
    }
    out.addAll(before.statements());
    out.add(((Statement.Operation) statement).with(targets, inputs));
    out.addAll(after);
  }
}
