package org.loops.dsl.lowering;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.loops.dsl.ir.CountedLoop;
import org.loops.dsl.ir.Domain;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.ForEach;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;

/**
 * Bounds the size of each {@code inline int} by all that the program assigns or passes to it.
 * Lowering comes before inlining, but must know whether a value will fit an instruction's
 * immediate. Nearly all do, and those should not cost a register.
 */
final class Magnitudes {
  private static final double UNBOUNDED = Double.POSITIVE_INFINITY;

  private final Map<String, Function> functions;
  private final Map<Variable, List<Expr>> sources = new HashMap<>();
  private final Map<Variable, Double> bounds = new HashMap<>();

  Magnitudes(Program program) {
    functions = program.functionsByName();
    program.functions().forEach(function -> Statement.walk(function.body(), this::note));
  }

  private void note(Statement statement) {
    if (statement instanceof Statement.Assign assign) {
      note(assign.target(), assign.value());
    } else if (statement instanceof Statement.For loop) {
      note(loop.counter(), loop.start(), loop.bound());
    } else if (statement instanceof CountedLoop loop) {
      note(loop.counter(), loop.start(), loop.bound());
    } else if (statement instanceof ForEach loop && !(loop.domain() instanceof Domain.Cells)) {
      loop.inputs().forEach(value -> note(loop.element(), value));
    } else if (statement instanceof Statement.Call call && functions.containsKey(call.callee())) {
      Function callee = functions.get(call.callee());
      for (int at = 0; at < call.inputs().size(); at++) {
        note(callee.parameters().get(at).at(call.site().span()), call.inputs().get(at));
      }
      for (int at = 0; at < call.targets().size(); at++) {
        note(call.targets().get(at), callee.results().get(at).value());
      }
    }
  }

  /** The target gets one of these values, or one between them. */
  void note(Place target, Expr... values) {
    if (target instanceof Place.Var whole && whole.type() instanceof Type.Int) {
      sources.computeIfAbsent(whole.variable(), key -> new ArrayList<>()).addAll(List.of(values));
    }
  }

  /** Whether a compile-time word may turn out to be one that only a move into a register takes. */
  boolean mayBeWide(Expr value) {
    if (value instanceof Expr.Constant) {
      return Values.isWideConstant(value);
    }
    return value.type() instanceof Type.Word word
        && word.bits() == Long.SIZE
        && !(value instanceof Expr.Convert convert
            && bound(convert.operand()) <= Integer.MAX_VALUE);
  }

  private double bound(Expr value) {
    if (value instanceof Expr.Constant known) {
      return known.value().abs().doubleValue();
    }
    if (value.type() instanceof Type.Word word) {
      return Math.pow(2, word.bits());
    }
    if (value instanceof Place.Var whole) {
      return bound(whole.variable());
    }
    if (value instanceof Expr.Conditional choice) {
      return Math.max(bound(choice.then()), bound(choice.otherwise()));
    }
    if (value instanceof Expr.Binary node) {
      double left = bound(node.left());
      double right = bound(node.right());
      return switch (node.op()) {
        case ADD, SUBTRACT -> left + right;
        case MULTIPLY -> left * right;
        case DIVIDE -> left;
        case REMAINDER -> right;
        case SHIFT_LEFT -> left * Math.pow(2, right);
        case SHIFT_RIGHT -> node.right() instanceof Expr.Constant ? left : UNBOUNDED;
        default -> 2 * Math.max(left, right);
      };
    }
    return value instanceof Expr.Unary || value instanceof Expr.Convert
        ? bound(value.operands().get(0)) + 1
        : UNBOUNDED;
  }

  /** A variable that depends on itself is unbounded. One that nothing sets is never used. */
  private double bound(Variable variable) {
    if (bounds.putIfAbsent(variable, UNBOUNDED) == null) {
      List<Expr> values = sources.getOrDefault(variable, List.of());
      bounds.put(variable, values.stream().mapToDouble(this::bound).max().orElse(0));
    }
    return bounds.get(variable);
  }
}
