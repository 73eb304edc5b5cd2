package org.loops.dsl.checks.safety;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.loops.dsl.checks.safety.domain.AbstractArray;
import org.loops.dsl.checks.safety.domain.AbstractState;
import org.loops.dsl.checks.safety.domain.AbstractValue;
import org.loops.dsl.checks.safety.domain.Facts;
import org.loops.dsl.checks.safety.domain.Formula;
import org.loops.dsl.checks.safety.domain.LinearForm;
import org.loops.dsl.checks.safety.domain.StateJoin;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.OperatorTerms;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Quantified;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.term.Term;

/**
 * Evaluates expressions on one path. Both sides of {@code ?:} must be safe, unless the choice is
 * made at compile time. So must those of {@code &&} and {@code ||}, unless it is a {@link
 * Expr.ShortCircuit}.
 */
record ExpressionEffects(Exploration exploration, AbstractState path)
    implements OnPath, Expr.Visitor<AbstractValue> {
  private static final int LARGEST_FORMULA = 12;

  private OperatorEffects operators() {
    return new OperatorEffects(exploration, path);
  }

  LinearForm form(Expr expr) {
    return (LinearForm) value(expr);
  }

  Formula formula(Expr expr) {
    return (Formula) value(expr);
  }

  /** As an operand of that type. A narrower word is extended with zeros. */
  LinearForm formAt(Type type, Expr expr) {
    return widened(form(expr), expr.type(), type);
  }

  /** The number that an expression stands for at a type, which is negative only if that allows. */
  LinearForm numberAt(Type type, Expr expr) {
    LinearForm form = formAt(type, expr);
    return operators().number(form, type, type instanceof Type.Word word && word.isSigned());
  }

  /** What a place of that type gets. */
  AbstractValue valueAt(Type type, Expr expr) {
    return expr.type() instanceof Type.Word ? formAt(type, expr) : value(expr);
  }

  LinearForm widened(LinearForm form, Type from, Type to) {
    boolean isNarrower =
        from instanceof Type.Word own
            && !(to instanceof Type.Word word && word.bits() <= own.bits());
    return isNarrower ? operators().number(form, from, false) : form;
  }

  AbstractValue value(Expr expr) {
    return expr.accept(this);
  }

  /** The values that a function returns. */
  List<AbstractValue> results(Function function) {
    return function.results().stream().map(each -> valueAt(each.type(), each.value())).toList();
  }

  @Override
  public AbstractValue visitPlace(Place place) {
    return places().read(place);
  }

  @Override
  public AbstractValue visitConstant(Expr.Constant constant) {
    return LinearForm.of(constant.value());
  }

  @Override
  public AbstractValue visitTruth(Expr.Truth truth) {
    return Formula.of(truth.value());
  }

  @Override
  public AbstractValue visitUnary(Expr.Unary node) {
    return node.type() instanceof Type.Bool
        ? formula(node.operand()).not()
        : operators().unary(node, formAt(node.type(), node.operand()));
  }

  @Override
  public AbstractValue visitBinary(Expr.Binary node) {
    if (node.operandType() instanceof Type.Bool) {
      return logical(node, formula(node.left()));
    }
    if (node.operandType() instanceof Type.Array type) {
      Formula same = sameCells(node, type);
      return node.op() == BinaryOp.EQUAL ? same : same.not();
    }
    LinearForm left = formAt(node.operandType(), node.left());
    LinearForm right =
        node.op().isShift()
            ? numberAt(node.right().type(), node.right())
            : formAt(node.operandType(), node.right());
    return node.op().isComparison()
        ? operators().compare(node, left, right)
        : operators().binary(node, left, right);
  }

  @Override
  public AbstractValue visitShortCircuit(Expr.ShortCircuit node) {
    Formula left = formula(node.left());
    return left.equals(Formula.of(node.decisive())) ? left : logical(node.eager(), left);
  }

  @Override
  public AbstractValue visitConvert(Expr.Convert convert) {
    return operators().convert(convert, form(convert.operand()));
  }

  @Override
  public AbstractValue visitPack(Expr.Pack pack) {
    List<LinearForm> lanes = pack.operands().stream().map(lane -> form(lane)).toList();
    if (!lanes.stream().allMatch(LinearForm::isConstant)) {
      return places().anything(pack.type());
    }
    List<Term> known =
        Lists.transform(lanes, lane -> Term.constant(lane.constant(), pack.laneBits()));
    return LinearForm.of(OperatorTerms.pack(pack, known).value());
  }

  @Override
  public AbstractValue visitArrayLiteral(Expr.ArrayLiteral array) {
    List<LinearForm> cells =
        array.operands().stream().map(cell -> formAt(array.type().element(), cell)).toList();
    return AbstractArray.of(array.type(), cells, facts());
  }

  @Override
  public AbstractValue visitAddressOf(Expr.AddressOf address) {
    throw new IllegalArgumentException("a typed program has no addresses of arrays");
  }

  @Override
  public AbstractValue visitQuantified(Quantified loop) {
    throw new IllegalArgumentException("a quantified loop has no value on a single path");
  }

  /** Reads both arrays whole. Where few cells are not plainly equal, the formula is exact. */
  private Formula sameCells(Expr.Binary node, Type.Array type) {
    AbstractArray left = (AbstractArray) value(node.left());
    AbstractArray right = (AbstractArray) value(node.right());
    places().requireValues(left, LinearForm.ZERO, type.bytes(), node.left());
    places().requireValues(right, LinearForm.ZERO, type.bytes(), node.right());
    int width = type.element().bytes();
    Formula same = Formula.Known.TRUE;
    for (int at = 0; at < type.bytes(); at += width) {
      exploration.spend(1);
      LinearForm first =
          left.contents().read(LinearForm.of(at), width, facts(), exploration.unknowns);
      LinearForm second =
          right.contents().read(LinearForm.of(at), width, facts(), exploration.unknowns);
      if (!first.equals(second)) {
        same = same.and(new Formula.Same(first, second, type.element().bits()));
      }
      if (same.size() > LARGEST_FORMULA) {
        return exploration.unknowns.truth();
      }
    }
    return same;
  }

  private Formula logical(Expr.Binary node, Formula left) {
    Formula right = formula(node.right());
    Formula result =
        switch (node.op()) {
          case AND -> left.and(right);
          case OR -> left.or(right);
          case EQUAL -> left.differs(right).not();
          default -> left.differs(right);
        };
    return result.size() > LARGEST_FORMULA ? exploration.unknowns.truth() : result;
  }

  /** One side of a choice, with the facts under which it is taken. */
  record Case(Facts facts, AbstractValue value) {}

  List<Case> cases(Expr.Conditional choice) {
    Formula condition = formula(choice.condition());
    if (condition instanceof Formula.Known known
        && exploration.compileTime.contains(choice.condition())) {
      AbstractValue value =
          valueAt(choice.type(), known.value() ? choice.then() : choice.otherwise());
      return List.of(new Case(facts(), value));
    }
    AbstractValue then = valueAt(choice.type(), choice.then());
    return cases(condition, then, valueAt(choice.type(), choice.otherwise()));
  }

  List<Case> cases(Formula condition, AbstractValue then, AbstractValue otherwise) {
    List<Case> cases = new ArrayList<>();
    for (boolean holds : List.of(true, false)) {
      for (Facts facts : exploration.guards.assume(facts(), condition, holds)) {
        cases.add(new Case(facts, holds ? then : otherwise));
      }
    }
    return cases;
  }

  /** Runs the action with each case's value, on a path of its own. */
  List<AbstractState> onEach(List<Case> cases, BiConsumer<AbstractValue, AbstractState> action) {
    List<AbstractState> paths = new ArrayList<>();
    for (Case each : cases) {
      AbstractState side = cases.size() == 1 ? path : path.fork(each.facts());
      action.accept(each.value(), side);
      paths.add(side);
    }
    return paths;
  }

  /** A choice inside an expression cannot split the path, so its cases are joined at once. */
  @Override
  public AbstractValue visitConditional(Expr.Conditional choice) {
    List<Case> cases = cases(choice);
    if (cases.size() <= 1) {
      return cases.isEmpty() ? places().anything(choice.type()) : cases.get(0).value();
    }
    Variable result = Variable.of("choice", choice.type(), Storage.REG, exploration.site().span());
    List<AbstractState> sides = new ArrayList<>();
    for (Case each : cases) {
      AbstractState side = new AbstractState(each.facts());
      side.set(result, each.value());
      sides.add(side);
    }
    AbstractState joined = StateJoin.of(sides, exploration.unknowns, exploration.unknowns.next());
    path.learn(joined.facts());
    return joined.get(result).orElseThrow();
  }
}
