package org.loops.dsl.lowering;

import static org.loops.dsl.ir.Type.Word.U64;
import static org.loops.dsl.ir.Values.apply;

import java.util.List;
import java.util.Optional;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Quantified;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;

/**
 * Evaluates a condition with quantified loops under {@code #[constant_time]}. Every element is
 * visited, and each comparison feeds one conditional move into a register, never a branch.
 */
final class ConstantTimeConditions {
  private static final Expr NO = Expr.word(0, U64);
  private static final Expr YES = Expr.word(1, U64);

  /** {@code target = value}, to be done or not. */
  private record Move(Place.Var target, Place.Var value) {}

  private ConstantTimeConditions() {}

  static void lower(Statement statement, LoweredBlock out) {
    Place.Var answer = out.register("answer", U64);
    Expr holds = apply(BinaryOp.NOT_EQUAL, answer, NO);
    if (statement instanceof Statement.If branch) {
      evaluate(branch.condition(), answer, out);
      out.choose(
          holds, then -> then.lower(branch.then()), other -> other.lower(branch.otherwise()));
    } else if (statement instanceof Statement.While loop) {
      List<Statement> before =
          out.block(
              head -> {
                head.lower(loop.before());
                evaluate(loop.condition(), answer, head);
              });
      List<Statement> body = out.block(rest -> rest.lower(loop.body()));
      out.loop(Optional.empty(), before, holds, body);
    } else {
      Statement.Assign assign = (Statement.Assign) statement;
      evaluate(((Expr.Conditional) assign.value()).condition(), answer, out);
      out.assign(assign.target(), Values.as(assign.target().type(), answer));
    }
  }

  /** Sets the answer to 1 or 0. */
  private static void evaluate(Expr condition, Place.Var answer, LoweredBlock out) {
    boolean decisive = decisive(condition);
    out.assign(answer, decisive ? NO : YES);
    moveIf(condition, decisive, new Move(answer, out.hold("decided", decisive ? YES : NO)), out);
  }

  /** The truth value that a single part of the condition can bring about. */
  private static boolean decisive(Expr condition) {
    if (condition instanceof Expr.Unary negation) {
      return !decisive(negation.operand());
    }
    if (condition instanceof Quantified loop) {
      return loop.earlyAnswer();
    }
    return !(condition instanceof Expr.Binary node && node.op() == BinaryOp.AND);
  }

  private static void moveIf(Expr condition, boolean answer, Move move, LoweredBlock out) {
    if (condition instanceof Expr.Unary negation) {
      moveIf(negation.operand(), !answer, move, out);
    } else if (condition instanceof Quantified loop && loop.atLeast().isPresent()) {
      moveIf(enough(loop, Values.folded(loop.atLeast().get()), out), answer, move, out);
    } else if (isCompound(condition) && decisive(condition) != answer) {
      Place.Var part = out.register("part", U64);
      evaluate(condition, part, out);
      moveIf(apply(BinaryOp.NOT_EQUAL, part, NO), answer, move, out);
    } else if (condition instanceof Quantified loop) {
      QuantifiedLoops.visit(loop, out, (each, inner) -> moveIf(each, loop.sought(), move, inner));
    } else if (isCompound(condition)) {
      condition.operands().forEach(side -> moveIf(side, answer, move, out));
    } else {
      Expr test = Values.is(condition, answer);
      out.assign(move.target(), Values.choice(test, move.value(), move.target()));
    }
  }

  private static boolean isCompound(Expr condition) {
    return condition instanceof Quantified
        || (condition instanceof Expr.Binary node && QuantifiedLoops.isConnective(node));
  }

  /** Counts the elements that satisfy the condition, and compares that with the number wanted. */
  private static Expr enough(Quantified loop, Expr atLeast, LoweredBlock out) {
    boolean signed = !(atLeast.type() instanceof Type.Word word) || word.isSigned();
    Expr wanted = Values.as(U64, atLeast);
    if (!Values.isStatic(wanted)) {
      wanted = out.hold("wanted", wanted);
    }
    Place.Var count = out.hold("count", NO);
    QuantifiedLoops.visit(
        loop,
        out,
        (each, inner) -> {
          Place.Var hit = inner.register("hit", U64);
          evaluate(each, hit, inner);
          inner.update(count, BinaryOp.ADD, hit);
        });
    return new Expr.Binary(BinaryOp.GREATER_OR_EQUAL, count, wanted, U64, signed, 1);
  }
}
