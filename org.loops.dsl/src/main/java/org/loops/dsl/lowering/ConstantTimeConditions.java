package org.loops.dsl.lowering;

import static org.loops.dsl.ir.Values.apply;
import static org.loops.dsl.lowering.block.LoweredBlock.lowering;

import java.util.List;
import java.util.Optional;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Quantified;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.lowering.block.LoweredBlock;

/**
 * Evaluates a condition with quantified loops under {@code #[constant_time]}. Every element is
 * visited, and each comparison feeds one conditional move into a register, never a branch. So
 * {@code for any x in a: (x == 0)} becomes:
 *
 * <pre>
 * answer = 0; decided = 1;
 * for x in a { answer = decided if x == 0; }
 * </pre>
 */
final class ConstantTimeConditions {

  /** The two registers of a conditional move. */
  private record Move(Place.Var target, Place.Var value) {}

  private ConstantTimeConditions() {}

  static void lower(Statement statement, LoweredBlock out) {
    Place.Var answer = out.register("answer", out.pointer());
    Expr holds = apply(BinaryOp.NOT_EQUAL, answer, word(false, out));
    if (statement instanceof Statement.If branch) {
      evaluate(branch.condition(), answer, out);
      out.choose(holds, lowering(branch.then()), lowering(branch.otherwise()));
    } else if (statement instanceof Statement.While loop) {
      List<Statement> before =
          out.block(
              lowering(loop.before()).andThen(head -> evaluate(loop.condition(), answer, head)));
      List<Statement> body = out.block(lowering(loop.body()));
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
    out.assign(answer, word(!decisive, out));
    moveIf(condition, decisive, new Move(answer, out.hold("decided", word(decisive, out))), out);
  }

  /** The answer that one operand or element settles alone: true for {@code ||} and {@code any}. */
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
      Place.Var part = out.register("part", out.pointer());
      evaluate(condition, part, out);
      moveIf(apply(BinaryOp.NOT_EQUAL, part, word(false, out)), answer, move, out);
    } else if (condition instanceof Quantified loop) {
      QuantifiedLoops.visit(loop, out, (each, inner) -> moveIf(each, loop.sought(), move, inner));
    } else if (isCompound(condition)) {
      condition.operands().forEach(side -> moveIf(side, answer, move, out));
    } else {
      Expr test = Values.is(condition, answer);
      out.assign(move.target(), Values.choice(test, move.value(), move.target()));
    }
  }

  private static Expr word(boolean truth, LoweredBlock out) {
    return Expr.word(truth ? 1 : 0, out.pointer());
  }

  private static boolean isCompound(Expr condition) {
    return condition instanceof Quantified
        || (condition instanceof Expr.Binary node && node.isConnective());
  }

  /** Counts the elements that satisfy the condition, and compares that with the number wanted. */
  private static Expr enough(Quantified loop, Expr atLeast, LoweredBlock out) {
    // An `int` may be negative, unless it is known to need the top bit.
    boolean signed =
        atLeast.type() instanceof Type.Word word
            ? word.isSigned()
            : !(atLeast instanceof Expr.Constant known
                && known.value().bitLength() == out.pointer().bits());
    Expr wanted = QuantifiedLoops.inWord(atLeast, out);
    if (!Values.isStatic(wanted)) {
      wanted = out.hold("wanted", wanted);
    }
    if (signed && out.pointer().bits() < Long.SIZE) {
      // A run can last until such a count has its top bit set, so the comparison has no sign.
      Expr zero = word(false, out);
      Expr isNegative = new Expr.Binary(BinaryOp.LESS, wanted, zero, out.pointer(), true, 1);
      wanted = Values.choice(isNegative, zero, wanted);
      wanted = wanted instanceof Expr.Constant ? wanted : out.hold("wanted", wanted);
      signed = false;
    }
    Place.Var count = out.hold("count", word(false, out));
    QuantifiedLoops.visit(
        loop,
        out,
        (each, inner) -> {
          Place.Var hit = inner.register("hit", out.pointer());
          evaluate(each, hit, inner);
          inner.update(count, BinaryOp.ADD, hit);
        });
    return new Expr.Binary(BinaryOp.GREATER_OR_EQUAL, count, wanted, out.pointer(), signed, 1);
  }
}
