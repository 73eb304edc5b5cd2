package org.loops.dsl.plain;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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
import org.loops.dsl.x86.isa.X86Register;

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

  private record Tenancy(Slot slot, Variable variable) {}

  private final Map<Tenancy, Set<Site>> wanted = new LinkedHashMap<>();
  private final Set<Tenancy> impossible = new HashSet<>();

  void note(Statement statement, Set<Variable> liveAfter) {
    for (Use use : uses(statement)) {
      Set<Variable> others = new HashSet<>(liveAfter);
      statement.targets().forEach(target -> variable(target).ifPresent(others::remove));
      variable(use.operand())
          .ifPresent(
              own -> {
                others.remove(own);
                wanted
                    .computeIfAbsent(new Tenancy(use.slot(), own), absent -> new HashSet<>())
                    .add(statement.site());
              });
      others.forEach(other -> impossible.add(new Tenancy(use.slot(), other)));
    }
  }

  void report(Obstacles obstacles) {
    Map<Variable, List<Slot>> homes = new HashMap<>();
    wanted.forEach(
        (tenancy, sites) -> {
          List<Slot> earlier =
              homes.computeIfAbsent(tenancy.variable(), absent -> new ArrayList<>());
          if (impossible.contains(tenancy)
              || earlier.stream().anyMatch(other -> differ(other, tenancy.slot()))) {
            sites.forEach(site -> obstacles.displace(site, tenancy.variable()));
          }
          earlier.add(tenancy.slot());
        });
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
            && (whole.variable().storage() == Storage.REG_PTR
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
      targets.forEach(target -> uses.add(new Use(new Result(call.callee(), uses.size()), target)));
    } else if (statement instanceof Statement.Operation operation
        && operation.operator() instanceof Operator.Intrinsic intrinsic) {
      atPorts(intrinsic.instruction(), intrinsic.instruction().inputs(), inputs, uses);
      atPorts(intrinsic.instruction(), intrinsic.instruction().outputs(), targets, uses);
    } else if (statement.is(Operator.Kind.WIDE_MULTIPLY)) {
      uses.add(new Use(new Named(X86Register.RAX), inputs.get(0)));
      uses.add(new Use(new Named(X86Register.RDX), targets.get(0)));
      uses.add(new Use(new Named(X86Register.RAX), targets.get(1)));
    } else if (statement instanceof Statement.Assign assign
        && assign.value() instanceof Expr.Binary node
        && node.type() instanceof Type.Word
        && !Operands.isVector(node)) {
      ofOperator(assign.target(), node, uses);
    }
    return uses;
  }

  private static void atPorts(
      Instruction row, List<Port> ports, List<? extends Expr> operands, List<Use> uses) {
    for (int at = 0; at < ports.size(); at++) {
      Expr operand = operands.get(at);
      if (!Values.isStatic(operand)) {
        row.registerOf(ports.get(at))
            .ifPresent(fixed -> uses.add(new Use(new Named(fixed), operand)));
      }
    }
  }

  private static void ofOperator(Place target, Expr.Binary node, List<Use> uses) {
    if (node.op().isShift()) {
      Shifts.unmasked(node)
          .ifPresent(count -> uses.add(new Use(new Named(X86Register.RCX), count)));
    } else if (node.op() == BinaryOp.DIVIDE || node.op() == BinaryOp.REMAINDER) {
      Expr dropped = new Place.Discard(node.type(), target.span());
      boolean divides = node.op() == BinaryOp.DIVIDE;
      uses.add(new Use(new Named(X86Register.RAX), node.left()));
      uses.add(new Use(new Named(X86Register.RAX), divides ? target : dropped));
      uses.add(new Use(new Named(X86Register.RDX), divides ? dropped : target));
    }
  }
}
