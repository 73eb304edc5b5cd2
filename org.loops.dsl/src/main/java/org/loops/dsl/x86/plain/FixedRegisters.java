package org.loops.dsl.x86.plain;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Multimap;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.arch.Port;
import org.loops.dsl.arch.Register;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.x86.isa.InstructionSet;

/**
 * Finds the operands that need a copy of their own because of where they must be. jasminc keeps a
 * variable in one register for all its life, so the count of a shift stays in RCX, and an argument
 * in the callee's register. It cannot then live across another statement that needs that register.
 */
final class FixedRegisters {
  /** One register, which a statement needs for a variable. */
  private sealed interface Slot {}

  private record Named(Register register) implements Slot {}

  private record Argument(String callee, int position) implements Slot {}

  private record Result(String callee, int position) implements Slot {}

  private record Use(Slot slot, Expr operand) {}

  private record FixedUse(Slot slot, Variable variable) {}

  private final Multimap<FixedUse, Site> wanted = LinkedHashMultimap.create();
  private final Set<FixedUse> impossible = new HashSet<>();

  void note(Statement statement, Set<Variable> liveAfter) {
    for (Use use : uses(statement)) {
      Set<Variable> others = new HashSet<>(liveAfter);
      statement.targets().forEach(written -> variable(written).ifPresent(others::remove));
      Optional<Variable> own = variable(use.operand());
      if (own.isPresent()) {
        others.remove(own.get());
        wanted.put(new FixedUse(use.slot(), own.get()), statement.site());
      }
      others.forEach(other -> impossible.add(new FixedUse(use.slot(), other)));
    }
  }

  void report(Obstacles obstacles) {
    Multimap<Variable, Slot> earlier = ArrayListMultimap.create();
    for (FixedUse use : wanted.keySet()) {
      if (impossible.contains(use)
          || earlier.get(use.variable()).stream().anyMatch(other -> differ(other, use.slot()))) {
        wanted.get(use).forEach(site -> obstacles.addConflict(site, use.variable()));
      }
      earlier.put(use.variable(), use.slot());
    }
  }

  /** Whether two slots are surely two registers. */
  private static boolean differ(Slot first, Slot second) {
    return (first instanceof Named && second instanceof Named)
        || (first instanceof Argument one
            && second instanceof Argument other
            && one.callee().equals(other.callee()));
  }

  private static Optional<Variable> variable(Expr operand) {
    return Operands.stripped(operand, Byte.SIZE) instanceof Place.Var whole
            && (whole.hasStorage(Storage.REG_PTR)
                || (Operands.isRegister(whole) && whole.type() instanceof Type.Word))
        ? Optional.of(whole.variable())
        : Optional.empty();
  }

  private static List<Use> uses(Statement statement) {
    List<Use> uses = new ArrayList<>();
    List<Expr> inputs = statement.inputs();
    List<Place> targets = statement.targets();
    if (statement instanceof Statement.Call call) {
      inputs.forEach(input -> uses.add(new Use(new Argument(call.callee(), uses.size()), input)));
      targets.forEach(result -> uses.add(new Use(new Result(call.callee(), uses.size()), result)));
    } else if (statement instanceof Statement.Operation operation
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
