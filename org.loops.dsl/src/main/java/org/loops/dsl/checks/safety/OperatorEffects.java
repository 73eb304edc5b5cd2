package org.loops.dsl.checks.safety;

import java.math.BigInteger;
import java.util.List;
import java.util.function.Function;
import org.loops.dsl.checks.safety.domain.AbstractState;
import org.loops.dsl.checks.safety.domain.AbstractValue;
import org.loops.dsl.checks.safety.domain.Facts;
import org.loops.dsl.checks.safety.domain.Formula;
import org.loops.dsl.checks.safety.domain.Interval;
import org.loops.dsl.checks.safety.domain.LinearForm;
import org.loops.dsl.checks.safety.domain.Modular;
import org.loops.dsl.checks.safety.domain.TermValues;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.ir.Arithmetic;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.OperatorTerms;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Type;

/**
 * The operators of expressions, with the checks of overflow and division. An operator on words is
 * evaluated by its term. One on {@code int}s, and one on {@code ui} or {@code si} words that may
 * overflow, gives its exact result, which has no width and so no term.
 */
record OperatorEffects(Exploration exploration, AbstractState path) implements OnPath {
  /** A shift of an {@code int} by more may give any number. */
  private static final int LONGEST_SHIFT = 256;

  LinearForm number(LinearForm form, Type type, boolean signed) {
    return type instanceof Type.Word word
        ? modular().read(form, word.bits(), signed, facts())
        : form;
  }

  /** The operator on two words of so many bits. */
  private AbstractValue byTerm(Expr.Binary node, LinearForm left, LinearForm right, int bits) {
    TermValues values =
        new TermValues(exploration.unknowns, List.of(left, right), List.of(bits, bits), path);
    return values.of(OperatorTerms.binary(node, values.inputs().get(0), values.inputs().get(1)));
  }

  Formula compare(Expr.Binary node, LinearForm left, LinearForm right) {
    if (node.operandType() instanceof Type.Word word) {
      return (Formula) byTerm(node, left, right, word.bits());
    }
    Formula less = Formula.isNonNegative(right.minus(left).plus(-1));
    Formula greater = Formula.isNonNegative(left.minus(right).plus(-1));
    return switch (node.op()) {
      case LESS -> less;
      case GREATER -> greater;
      case LESS_OR_EQUAL -> greater.not();
      case GREATER_OR_EQUAL -> less.not();
      case EQUAL -> same(node, left, right);
      case NOT_EQUAL -> same(node, left, right).not();
      default -> throw new IllegalArgumentException(node.op() + " is no comparison");
    };
  }

  private static Formula same(Expr.Binary node, LinearForm left, LinearForm right) {
    return node.operandType() instanceof Type.Word word
        ? new Formula.Same(left, right, word.bits())
        : Formula.isNonNegative(left.minus(right)).and(Formula.isNonNegative(right.minus(left)));
  }

  LinearForm convert(Expr.Convert convert, LinearForm operand) {
    if (!(convert.operand().type() instanceof Type.Word from)) {
      return fitting(operand, convert.type());
    }
    if (!(convert.type() instanceof Type.Word to)) {
      return number(operand, from, convert.signed());
    }
    TermValues values =
        new TermValues(exploration.unknowns, List.of(operand), List.of(from.bits()), path);
    return values.form(OperatorTerms.convert(convert, values.inputs().get(0), to.bits()));
  }

  LinearForm unary(Expr.Unary unary, LinearForm operand) {
    boolean negates = unary.op() != Expr.UnaryOp.NOT;
    if (!(unary.type() instanceof Type.Word word)) {
      return negates ? operand.negated() : operand.complement();
    }
    if (negates && word.flavour() != Type.Flavour.PLAIN) {
      return fitting(number(operand, word, word.isSigned()).negated(), word);
    }
    TermValues values =
        new TermValues(exploration.unknowns, List.of(operand), List.of(word.bits()), path);
    return values.form(OperatorTerms.unary(unary, values.inputs().get(0)));
  }

  /** A plain word wraps around, and a {@code ui} or an {@code si} must not. */
  private LinearForm fitting(LinearForm result, Type type) {
    if (!(type instanceof Type.Word word)) {
      return result;
    }
    if (word.flavour() != Type.Flavour.PLAIN) {
      Interval range = Interval.ofWord(word.bits(), word.isSigned());
      Function<Interval, String> message =
          values -> "a result may be %s, which does not fit `%s`".formatted(values, word);
      exploration.require(
          path, result, range, Code.MAY_OVERFLOW, exploration.site().span(), message);
    }
    return Modular.cut(result, word.bits());
  }

  LinearForm binary(Expr.Binary node, LinearForm left, LinearForm right) {
    BinaryOp op = node.op();
    if (op == BinaryOp.DIVIDE || op == BinaryOp.REMAINDER) {
      checkDivision(node, left, right);
    }
    boolean mayOverflow =
        switch (op) {
          case ADD, SUBTRACT, MULTIPLY, SHIFT_LEFT -> true;
          default -> false;
        };
    if (left.isConstant() && right.isConstant()) {
      LinearForm exact = exact(node, left, right);
      return mayOverflow || !(node.type() instanceof Type.Word word)
          ? fitting(exact, node.type())
          : Modular.cut(exact, word.bits());
    }
    if (!(node.operandType() instanceof Type.Word word)) {
      return onIntegers(node, left, right);
    }
    if (node.lanes() > 1) {
      return exploration.unknowns.word(word.bits());
    }
    if (!mayOverflow || word.flavour() == Type.Flavour.PLAIN) {
      return (LinearForm) byTerm(node, left, right, word.bits());
    }
    boolean signed = node.signed() || word.isSigned();
    LinearForm second =
        op.isShift() ? number(right, Type.Word.U8, false) : number(right, word, signed);
    return fitting(onIntegers(node, number(left, word, signed), second), word);
  }

  private LinearForm exact(Expr.Binary node, LinearForm left, LinearForm right) {
    try {
      return LinearForm.of(Arithmetic.apply(node, left.constant(), right.constant()));
    } catch (Arithmetic.Undefined undefined) {
      if (undefined.code() != Code.DIVISION_BY_ZERO) {
        throw new Refusal(
            exploration.diagnostic(
                undefined.code(), exploration.site().span(), undefined.getMessage()));
      }
      return LinearForm.ZERO; // It has had its alarm.
    }
  }

  private LinearForm onIntegers(Expr.Binary node, LinearForm left, LinearForm right) {
    Facts facts = facts();
    if (node.op().isShift() && !facts.provesWithin(right, Interval.of(0, LONGEST_SHIFT))) {
      return exploration.unknowns.data(Interval.ALL);
    }
    return switch (node.op()) {
      case ADD -> modular().shortened(left.plus(right), facts);
      case SUBTRACT -> modular().shortened(left.minus(right), facts);
      case MULTIPLY -> modular().product(left, right, facts);
      case DIVIDE, REMAINDER ->
          modular().divide(left, right, node.signed(), node.op() == BinaryOp.REMAINDER, path);
      case SHIFT_LEFT ->
          modular().product(left, modular().powerOfTwo(right, LONGEST_SHIFT, facts), facts);
      case SHIFT_RIGHT ->
          modular()
              .divide(left, modular().powerOfTwo(right, LONGEST_SHIFT, facts), false, false, path);
      case AND, OR, XOR -> bitwise(node, left, right);
      default -> throw new IllegalArgumentException(node.op() + " gives no integer");
    };
  }

  /** Integers that are not negative combine as words do that are wide enough. */
  private LinearForm bitwise(Expr.Binary node, LinearForm left, LinearForm right) {
    Interval both = facts().range(left).hull(facts().range(right));
    if (!both.isFinite() || !both.isNonNegative()) {
      return exploration.unknowns.data(Interval.ALL);
    }
    int bits = Math.max(both.max().bitLength(), 1) + 1;
    return modular().read((LinearForm) byTerm(node, left, right, bits), bits, false, facts());
  }

  private void checkDivision(Expr.Binary node, LinearForm left, LinearForm right) {
    String divisor =
        node.right() instanceof Place place ? "`" + place.span().text() + "`" : "a number";
    String byZero = "this divides by " + divisor + ", which may be 0";
    exploration.forbid(same(node, right, LinearForm.ZERO), Code.MAY_DIVIDE_BY_ZERO, byZero, path);
    if (node.operandType() instanceof Type.Word word && (node.signed() || word.isSigned())) {
      BigInteger least = Modular.power(word.bits() - 1).negate();
      Formula isLeast = same(node, left, LinearForm.of(least));
      Formula overflows = isLeast.and(same(node, right, LinearForm.of(-1)));
      String message = "this may divide %s by -1, and the quotient does not fit".formatted(least);
      exploration.forbid(overflows, Code.MAY_OVERFLOW, message, path);
    }
  }
}
