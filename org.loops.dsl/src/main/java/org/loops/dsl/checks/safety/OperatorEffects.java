package org.loops.dsl.checks.safety;

import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import org.loops.dsl.checks.safety.domain.AbstractState;
import org.loops.dsl.checks.safety.domain.Facts;
import org.loops.dsl.checks.safety.domain.Formula;
import org.loops.dsl.checks.safety.domain.Interval;
import org.loops.dsl.checks.safety.domain.LinearForm;
import org.loops.dsl.checks.safety.domain.Modular;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.ir.Arithmetic;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Type;

/** The operators of expressions on forms, with the checks of overflow and division. */
final class OperatorEffects {
  private final Exploration exploration;
  private final Modular modular;

  OperatorEffects(Exploration exploration) {
    this.exploration = exploration;
    this.modular = exploration.modular;
  }

  LinearForm number(LinearForm form, Type type, boolean signed, AbstractState path) {
    return type instanceof Type.Word word
        ? modular.read(form, word.bits(), signed, path.facts())
        : form;
  }

  static Formula compare(Expr.Binary node, LinearForm left, LinearForm right) {
    if (left.isConstant() && right.isConstant()) {
      return Formula.of(Arithmetic.compare(node, left.constant(), right.constant()));
    }
    return switch (node.op()) {
      case LESS -> less(node, left, right);
      case GREATER -> less(node, /* left= */ right, /* right= */ left);
      case LESS_OR_EQUAL -> less(node, /* left= */ right, /* right= */ left).not();
      case GREATER_OR_EQUAL -> less(node, left, right).not();
      case EQUAL -> same(node, left, right);
      default -> same(node, left, right).not();
    };
  }

  private static Formula less(Expr.Binary node, LinearForm left, LinearForm right) {
    return node.operandType() instanceof Type.Word word
        ? new Formula.Less(left, right, word.bits(), node.signed())
        : new Formula.NonNegative(right.minus(left).plus(-1));
  }

  private static Formula same(Expr.Binary node, LinearForm left, LinearForm right) {
    return node.operandType() instanceof Type.Word word
        ? new Formula.Same(left, right, word.bits())
        : new Formula.NonNegative(left.minus(right))
            .and(new Formula.NonNegative(right.minus(left)));
  }

  LinearForm convert(Expr.Convert convert, LinearForm operand, AbstractState path) {
    if (!(convert.operand().type() instanceof Type.Word from)) {
      return fitting(operand, convert.type(), path);
    }
    return convert.type() instanceof Type.Word to && to.bits() <= from.bits()
        ? Modular.cut(operand, to.bits())
        : number(operand, from, convert.signed(), path);
  }

  LinearForm unary(Expr.Unary unary, LinearForm operand, AbstractState path) {
    if (unary.op() == Expr.UnaryOp.NOT) {
      return unary.type() instanceof Type.Word word
          ? Modular.cut(operand.complement().plus(Modular.power(word.bits())), word.bits())
          : operand.complement();
    }
    LinearForm number =
        unary.type() instanceof Type.Word word && word.flavour() != Type.Flavour.PLAIN
            ? number(operand, word, word.isSigned(), path)
            : operand;
    return fitting(number.negated(), unary.type(), path);
  }

  /** A plain word wraps around, and a {@code ui} or an {@code si} must not. */
  private LinearForm fitting(LinearForm result, Type type, AbstractState path) {
    if (!(type instanceof Type.Word word)) {
      return result;
    }
    if (word.flavour() != Type.Flavour.PLAIN) {
      exploration.require(
          path,
          result,
          Interval.ofWord(word.bits(), word.isSigned()),
          Code.MAY_OVERFLOW,
          exploration.site().span(),
          values -> "a result may be %s, which does not fit `%s`".formatted(values, word));
    }
    return Modular.cut(result, word.bits());
  }

  LinearForm binary(Expr.Binary node, LinearForm left, LinearForm right, AbstractState path) {
    BinaryOp op = node.op();
    boolean divides = op == BinaryOp.DIVIDE || op == BinaryOp.REMAINDER;
    if (divides) {
      checkDivision(node, left, right, path);
    }
    boolean mayOverflow =
        switch (op) {
          case ADD, SUBTRACT, MULTIPLY, SHIFT_LEFT -> true;
          default -> false;
        };
    if (left.isConstant() && right.isConstant()) {
      LinearForm exact = exact(node, left, right);
      return mayOverflow || !(node.type() instanceof Type.Word word)
          ? fitting(exact, node.type(), path)
          : Modular.cut(exact, word.bits());
    }
    if (!(node.operandType() instanceof Type.Word word)) {
      return onIntegers(op, left, right, node.signed(), path);
    }
    if (node.lanes() > 1) {
      return exploration.unknowns.word(word.bits());
    }
    boolean signed = node.signed() || word.isSigned();
    if (divides
        || op == BinaryOp.SHIFT_RIGHT
        || (mayOverflow && word.flavour() != Type.Flavour.PLAIN)) {
      LinearForm second = op.isShift() ? count(right, path) : number(right, word, signed, path);
      LinearForm exact = onIntegers(op, number(left, word, signed, path), second, signed, path);
      return mayOverflow ? fitting(exact, word, path) : exact;
    }
    return onWords(op, left, right, word.bits(), path);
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

  private LinearForm count(LinearForm count, AbstractState path) {
    return modular.read(count, Byte.SIZE, false, path.facts());
  }

  /** An operation that wraps around. */
  LinearForm onWords(BinaryOp op, LinearForm left, LinearForm right, int bits, AbstractState path) {
    Facts facts = path.facts();
    return switch (op) {
      case ADD -> modular.add(left, right, bits, facts);
      case SUBTRACT -> modular.subtract(left, right, bits, facts);
      case MULTIPLY -> modular.multiply(left, right, bits, facts);
      case SHIFT_LEFT ->
          Modular.cut(modular.product(left, powerOfTwo(count(right, path), path), facts), bits);
      case AND -> and(left, right, bits, path);
      case OR -> or(left, right, bits, path);
      case XOR -> modular.or(left, right, true, bits, facts);
      default -> exploration.unknowns.word(bits);
    };
  }

  /** That the result exceeds neither operand is what ends a loop on {@code x &= x - 1}. */
  private LinearForm and(LinearForm left, LinearForm right, int bits, AbstractState path) {
    LinearForm result = modular.and(left, right, bits, path.facts());
    if (!left.isConstant() && !right.isConstant()) {
      for (LinearForm operand : List.of(left, right)) {
        if (Modular.isTracked(operand, path.facts()) && path.facts().proves(operand)) {
          path.learn(path.facts().with(operand.minus(result)));
        }
      }
    }
    return result;
  }

  /** Where flags are gathered in one word, a test of that word for 0 must tell of each. */
  private LinearForm or(LinearForm left, LinearForm right, int bits, AbstractState path) {
    LinearForm result = modular.or(left, right, false, bits, path.facts());
    Interval flags = Interval.of(0, Byte.MAX_VALUE);
    for (LinearForm operand : List.of(left, right)) {
      if (Modular.isTracked(operand, path.facts())
          && path.facts().estimate(operand).isWithin(flags)
          && path.facts().proves(result)) {
        path.learn(path.facts().with(result.minus(operand)));
      }
    }
    return result;
  }

  LinearForm onIntegers(
      BinaryOp op, LinearForm left, LinearForm right, boolean signed, AbstractState path) {
    Facts facts = path.facts();
    boolean isCount =
        facts.provesWithin(op.isShift() ? right : LinearForm.ZERO, Interval.of(0, 256));
    return switch (isCount ? op : BinaryOp.XOR) {
      case ADD -> modular.shortened(left.plus(right), facts);
      case SUBTRACT -> modular.shortened(left.minus(right), facts);
      case MULTIPLY -> modular.product(left, right, facts);
      case SHIFT_LEFT -> modular.product(left, powerOfTwo(right, path), facts);
      case SHIFT_RIGHT -> divide(false, left, powerOfTwo(right, path), false, path);
      case DIVIDE, REMAINDER -> divide(op == BinaryOp.REMAINDER, left, right, signed, path);
      default -> bitwise(op, left, right, path);
    };
  }

  /** Integers that are not negative combine as words do that are wide enough. */
  private LinearForm bitwise(BinaryOp op, LinearForm left, LinearForm right, AbstractState path) {
    Interval both = path.facts().range(left).hull(path.facts().range(right));
    if (!op.isBitwise() || !both.isFinite() || !both.isNonNegative()) {
      return exploration.unknowns.data(Interval.ALL);
    }
    int bits = both.max().bitLength() + 1;
    return modular.read(onWords(op, left, right, bits, path), bits, false, path.facts());
  }

  /** Of a count from 0 to 256. */
  private LinearForm powerOfTwo(LinearForm count, AbstractState path) {
    Interval counts = path.facts().range(count).meet(Interval.of(0, 256));
    return counts.isEmpty()
        ? LinearForm.of(1)
        : exploration.unknowns.data(
            Interval.of(
                Modular.power(counts.min().intValue()), Modular.power(counts.max().intValue())));
  }

  private LinearForm divide(
      boolean wantsRest, LinearForm left, LinearForm right, boolean signed, AbstractState path) {
    Facts facts = path.facts();
    Interval divisors = facts.range(right);
    Optional<BigInteger> divisor = divisors.single().filter(each -> each.signum() > 0);
    if (divisor.isPresent() && (!signed || facts.proves(left))) {
      return wantsRest
          ? modular.remainder(left, divisor.get(), facts)
          : modular.quotient(left, divisor.get(), facts);
    }
    Interval dividends = facts.range(left);
    if (!dividends.isNonNegative() || !divisors.isAtLeast(BigInteger.ONE)) {
      Interval limit = wantsRest ? divisors : dividends;
      Interval magnitude = limit.hull(limit.times(BigInteger.ONE.negate()));
      boolean isShort = wantsRest && magnitude.isFinite() && magnitude.max().signum() > 0;
      return exploration.unknowns.data(
          isShort
              ? Interval.of(
                  magnitude.min().add(BigInteger.ONE), magnitude.max().subtract(BigInteger.ONE))
              : magnitude);
    }
    Interval most =
        wantsRest ? divisors.plus(Interval.of(-1, -1)) : dividends.floorDivide(divisors.min());
    LinearForm result = exploration.unknowns.data(most.hull(Interval.of(0, 0)));
    Facts known = facts.with(left.minus(result.times(wantsRest ? BigInteger.ONE : divisors.min())));
    path.learn(wantsRest ? known.with(right.minus(result).plus(-1)) : known);
    return result;
  }

  private void checkDivision(
      Expr.Binary node, LinearForm left, LinearForm right, AbstractState path) {
    String divisor =
        node.right() instanceof Place place ? "`" + place.span().text() + "`" : "a number";
    forbid(
        same(node, right, LinearForm.ZERO),
        Code.MAY_DIVIDE_BY_ZERO,
        "this divides by " + divisor + ", which may be 0",
        path);
    if (node.operandType() instanceof Type.Word word && (node.signed() || word.isSigned())) {
      BigInteger least = Modular.power(word.bits() - 1).negate();
      forbid(
          same(node, left, LinearForm.of(least)).and(same(node, right, LinearForm.of(-1))),
          Code.MAY_OVERFLOW,
          "this may divide %s by -1, and the quotient does not fit".formatted(least),
          path);
    }
  }

  /** Raises an alarm at the running statement unless the formula is false. */
  void forbid(Formula failure, Code code, String message, AbstractState path) {
    if (!exploration.guards.assume(path.facts(), failure, true).isEmpty()) {
      exploration.alarm(code, exploration.site().span(), () -> message);
      List<Facts> survivors = exploration.guards.assume(path.facts(), failure, false);
      if (survivors.size() == 1) {
        path.learn(survivors.get(0));
      }
    }
  }
}
