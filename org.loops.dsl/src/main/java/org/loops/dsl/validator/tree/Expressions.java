package org.loops.dsl.validator.tree;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.loops.dsl.ir.Arithmetic;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.OperatorTerms;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Quantified;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Type;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.execution.Origin;
import org.loops.dsl.validator.execution.Path;
import org.loops.dsl.validator.execution.Unproved;

/**
 * The terms of the expressions of one statement, on one path. An {@code int} is exact: its term is
 * signed, and grows as wide as it needs to be.
 */
final class Expressions implements Expr.Visitor<Term> {
  final Places places;

  private final TreeScope scope;
  private final Path path;
  private final Origin origin;

  Expressions(TreeScope scope, Path path, Site site) {
    this.scope = scope;
    this.path = path;
    this.origin = Origin.of(site);
    this.places = new Places(scope, path, origin, this);
  }

  Term value(Expr expr) {
    Term value = expr.accept(this);
    return expr.type() instanceof Type.Bool ? scope.logic().under(path.guard(), value) : value;
  }

  List<Term> values(List<Expr> exprs) {
    List<Term> values = new ArrayList<>();
    exprs.forEach(expr -> values.add(value(expr)));
    return values;
  }

  /** The number that an expression stands for at a type, as an {@code int}. */
  Term number(Type type, Expr expr) {
    Term value = at(type, value(expr));
    return type instanceof Type.Word word ? value.resize(word.bits() + 8, word.isSigned()) : value;
  }

  /** The width of a bool or a word. */
  static int bits(Type type) {
    return type instanceof Type.Word word ? word.bits() : 1;
  }

  /** A word may be wider than it is used, and a result narrower than its target. */
  static Term at(Type type, Term value) {
    return type instanceof Type.Word word ? value.resize(word.bits(), false) : value;
  }

  /** In whole bytes, so that it is never taken for a bool or an array. */
  static Term integer(BigInteger number) {
    return Term.constant(number, number.bitLength() / 8 * 8 + 8);
  }

  @Override
  public Term visitConstant(Expr.Constant constant) {
    return constant.type() instanceof Type.Word word
        ? Term.constant(constant.value(), word.bits())
        : integer(constant.value());
  }

  @Override
  public Term visitTruth(Expr.Truth truth) {
    return Term.truth(truth.value());
  }

  @Override
  public Term visitUnary(Expr.Unary node) {
    Term operand = value(node.operand());
    boolean grows = node.type() instanceof Type.Int;
    return OperatorTerms.unary(node, grows ? operand.resize(operand.bits() + 8, true) : operand);
  }

  @Override
  public Term visitBinary(Expr.Binary node) {
    Term left = value(node.left());
    Term right = value(node.right());
    if (node.operandType() instanceof Type.Int) {
      return onIntegers(node, left, right);
    }
    if (node.op() == BinaryOp.DIVIDE || node.op() == BinaryOp.REMAINDER) {
      checkDivision(node, at(node.type(), left), at(node.type(), right));
    }
    long byZero = scope.program().target().quotientByZero();
    if (node.op() == BinaryOp.DIVIDE && byZero != 0 && scope.residence().hasAddresses()) {
      // No safe run has that value. It only makes the term that of the instruction.
      Term quotient = OperatorTerms.binary(node, left, right);
      return at(node.type(), right)
          .equalTo(0)
          .select(Term.constant(byZero, quotient.bits()), quotient);
    }
    if (node.lanes() == 1) {
      return OperatorTerms.binary(node, left, right);
    }
    Object operator = List.of(node.op(), node.operandType(), node.signed(), node.lanes());
    Type second = node.op().isShift() ? Type.Word.U128 : node.type();
    return scope
        .logic()
        .meanings()
        .apply(
            operator,
            List.of(at(node.type(), left), at(second, right)),
            words -> List.of(OperatorTerms.binary(node, words.get(0), words.get(1))))
        .get(0);
  }

  private void checkDivision(Expr.Binary node, Term dividend, Term divisor) {
    path.check(divisor.equalTo(0).not(), origin, "may divide by zero");
    if (node.signed() || ((Type.Word) node.type()).isSigned()) {
      Term least = Term.constant(BigInteger.ONE.shiftLeft(dividend.bits() - 1), dividend.bits());
      path.check(
          dividend.equalTo(least).and(divisor.equalTo(-1)).not(),
          origin,
          "may overflow a quotient");
    }
  }

  private Term onIntegers(Expr.Binary node, Term left, Term right) {
    if (left.isConstant() && right.isConstant() && !node.op().isComparison()) {
      try {
        return integer(Arithmetic.apply(node, left.value(true), right.value(true)));
      } catch (Arithmetic.Undefined undefined) {
        throw new Unproved(
            origin, "depends on an `int` without a value: " + undefined.getMessage());
      }
    }
    int widest = Math.max(left.bits(), right.bits());
    boolean isShortShift = right.isConstant() && right.range(true).fits(Short.SIZE, false);
    int bits =
        switch (node.op()) {
          case ADD, SUBTRACT -> widest + 8;
          case MULTIPLY -> left.bits() + right.bits();
          case SHIFT_LEFT -> isShortShift ? widest + right.value().intValue() / 8 * 8 + 8 : 0;
          case SHIFT_RIGHT -> isShortShift ? widest : 0;
          default -> node.op().isBitwise() || node.op().isComparison() ? widest : 0;
        };
    if (bits == 0) {
      throw new Unproved(
          origin, "depends on `%s` of a run-time `int`".formatted(node.op().symbol()));
    }
    return OperatorTerms.binary(node, left.resize(bits, true), right.resize(bits, true));
  }

  /**
   * One whose left side is no constant stands in a condition, where {@link ConditionPoints} has it.
   */
  @Override
  public Term visitShortCircuit(Expr.ShortCircuit node) {
    Term left = value(node.left());
    if (!left.isConstant()) {
      throw new Unproved(origin, "depends on a condition that should be a constant");
    }
    return left.is(1) == node.decisive() ? left : value(node.right());
  }

  @Override
  public Term visitConvert(Expr.Convert convert) {
    Term operand = value(convert.operand());
    int bits = convert.type() instanceof Type.Word word ? word.bits() : operand.bits() + 8;
    return OperatorTerms.convert(convert, operand, bits);
  }

  @Override
  public Term visitConditional(Expr.Conditional choice) {
    Term condition = value(choice.condition());
    if (condition.isConstant() && choice.condition().isCompileTime()) {
      return at(choice.type(), value(condition.is(1) ? choice.then() : choice.otherwise()));
    }
    Term then = value(choice.then());
    Term otherwise = value(choice.otherwise());
    int bits = Math.max(then.bits(), otherwise.bits());
    return OperatorTerms.choice(
        choice, condition, then.resize(bits, true), otherwise.resize(bits, true));
  }

  @Override
  public Term visitPack(Expr.Pack pack) {
    return OperatorTerms.pack(pack, values(pack.operands()));
  }

  @Override
  public Term visitArrayLiteral(Expr.ArrayLiteral literal) {
    int bits = literal.type().element().bits();
    List<Term> cells =
        values(literal.operands()).stream().map(cell -> cell.resize(bits, true)).toList();
    if (cells.stream().allMatch(Term::isConstant)) {
      List<Byte> bytes = new ArrayList<>();
      for (Term cell : cells) {
        for (int at = 0; at < bits / 8; at++) {
          bytes.add(cell.lane(8, at).value().byteValue());
        }
      }
      return scope.logic().arrays().table(bytes);
    }
    Term array = scope.side().newArray();
    for (int at = 0; at < cells.size(); at++) {
      array = scope.logic().arrays().store(array, places.pointer(at * (bits / 8L)), cells.get(at));
    }
    return array;
  }

  @Override
  public Term visitAddressOf(Expr.AddressOf address) {
    return scope
        .residence()
        .address(address.variable())
        .orElseThrow(() -> new Unproved(origin, "has no place for `" + address.variable() + "`"));
  }

  @Override
  public Term visitPlace(Place place) {
    return places.read(place);
  }

  @Override
  public Term visitQuantified(Quantified loop) {
    throw new Unproved(origin, "has a quantified loop outside a condition");
  }
}
