package org.loops.dsl.x86.plain;

import java.util.ArrayList;
import java.util.List;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.arch.Port;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.plain.split.FixedRegisters.Named;
import org.loops.dsl.plain.split.FixedRegisters.Use;
import org.loops.dsl.plain.split.Operands;
import org.loops.dsl.x86.isa.InstructionSet;

/** The operands that an instruction wants in one register, as a shift wants its count in RCX. */
final class FixedOperands {
  private FixedOperands() {}

  static List<Use> of(Statement statement) {
    List<Use> uses = new ArrayList<>();
    List<Expr> inputs = statement.inputs();
    List<Place> targets = statement.targets();
    if (statement instanceof Statement.Operation operation
        && operation.operator() instanceof Operator.Intrinsic intrinsic) {
      atPorts(intrinsic.instruction(), inputs, targets, uses);
    } else if (statement.is(Operator.Kind.WIDE_MULTIPLY)) {
      atPorts(InstructionSet.get("MUL_64"), inputs, targets, uses);
    } else if (statement instanceof Statement.Assign assign
        && assign.value() instanceof Expr.Binary node
        && node.type() instanceof Type.Word
        && !Operands.isVector(node)) {
      ofOperator(assign.target(), node, uses);
    }
    return uses;
  }

  /** The operands are those of the last ports, which leaves out the flags among the results. */
  private static void atPorts(
      Instruction row, List<Expr> inputs, List<Place> results, List<Use> uses) {
    List<Port> ports = new ArrayList<>(row.inputs());
    ports.addAll(
        row.outputs().subList(row.outputs().size() - results.size(), row.outputs().size()));
    List<Expr> operands = new ArrayList<>(inputs);
    operands.addAll(results);
    for (int at = 0; at < ports.size(); at++) {
      Expr operand = operands.get(at);
      if (!Values.isStatic(operand)) {
        row.registerOf(ports.get(at))
            .ifPresent(fixed -> uses.add(new Use(new Named(fixed), operand)));
      }
    }
  }

  private static void ofOperator(Place result, Expr.Binary node, List<Use> uses) {
    if (node.op().isShift()) {
      Instruction shift = InstructionSet.get("SHL_64");
      Shifts.unmasked(node)
          .ifPresent(count -> atPorts(shift, List.of(node.left(), count), List.of(), uses));
    } else if (node.op() == BinaryOp.DIVIDE || node.op() == BinaryOp.REMAINDER) {
      Place dropped = new Place.Discard(node.type(), result.span());
      List<Place> results =
          node.op() == BinaryOp.DIVIDE ? List.of(result, dropped) : List.of(dropped, result);
      List<Expr> inputs = List.of(Values.ZERO, node.left(), node.right());
      atPorts(InstructionSet.get("DIV_64"), inputs, results, uses);
    }
  }
}
