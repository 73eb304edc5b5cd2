package org.loops.dsl.checks.safety.domain;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.loops.dsl.term.Op;
import org.loops.dsl.term.Term;
import org.loops.dsl.term.TermPool;
import org.loops.dsl.term.WordRange;

/**
 * Evaluates the terms of one instruction or operator on one path. Each word becomes a form, and
 * each condition a formula. An operation that has no linear rule gives a new unknown, in the range
 * that its term has for the ranges of its operands. Only the terms that are asked for are
 * evaluated.
 *
 * <pre>
 * inputs x = n and y = 8
 * x - y              is the form n - 8
 * x &lt; y              is the formula Less(n, 8), which costs nothing until a branch tests it
 * count_ones(x)      is a new unknown from 0 to 4, on a path where n &le; 15
 * </pre>
 */
public final class TermValues {
  private final Unknowns unknowns;
  private final Modular modular;
  private final AbstractState path;
  private final List<Term> inputs = new ArrayList<>();
  private final IdentityHashMap<Term, AbstractValue> values = new IdentityHashMap<>(8);

  /**
   * Gives each input a variable of its width. A known bool is a constant term instead, and so is
   * each input if all are known, so that the terms fold as they are built.
   */
  public TermValues(
      Unknowns unknowns,
      List<? extends AbstractValue> given,
      List<Integer> widths,
      AbstractState path) {
    this.unknowns = unknowns;
    this.modular = new Modular(unknowns);
    this.path = path;
    boolean areKnown = Iterables.all(given, TermValues::isKnown);
    for (AbstractValue value : given) {
      int bits = widths.get(inputs.size());
      if (areKnown || value instanceof Formula.Known) {
        inputs.add(asTerm(value, bits));
      } else {
        Term variable = unknowns.variable(inputs.size(), bits);
        values.put(variable, value);
        inputs.add(variable);
      }
    }
  }

  /** What to build the terms on. */
  public List<Term> inputs() {
    return inputs;
  }

  /** A formula for a term of one bit, and a form for any other. */
  public AbstractValue of(Term term) {
    return term.bits() == 1 ? formula(term) : form(term);
  }

  public LinearForm form(Term term) {
    AbstractValue value = value(term);
    if (value instanceof Formula.Known known) {
      return LinearForm.of(known.value() ? 1 : 0);
    }
    return value instanceof LinearForm form ? form : unknowns.word(1);
  }

  public Formula formula(Term condition) {
    AbstractValue value = value(condition);
    if (!(value instanceof LinearForm bit)) {
      return (Formula) value;
    }
    return bit.isConstant()
        ? Formula.of(bit.constant().testBit(0))
        : new Formula.Same(bit, LinearForm.ZERO, 1).not();
  }

  /** Whether the path's facts prove the condition. */
  public boolean isSure(Term condition) {
    return condition.is(1)
        || modular.guards().assume(path.facts(), formula(condition), false).isEmpty();
  }

  /** A value of which only the term's own range is known. It evaluates no operand. */
  public LinearForm within(Term term) {
    WordRange range = term.range(false);
    return unknowns.data(Interval.of(range.min(), range.max()));
  }

  private AbstractValue value(Term term) {
    if (term.isConstant()) {
      return LinearForm.of(term.value());
    }
    AbstractValue value = values.get(term);
    if (value == null) {
      value = evaluate(term);
      values.put(term, value);
    }
    return value;
  }

  private AbstractValue evaluate(Term term) {
    if (term.op() == Op.FUNCTION || (term.op() == Op.CONCAT && term.operands().size() > 2)) {
      return within(term);
    }
    Term x = term.operand(0);
    Term y = term.operand(term.operands().size() - 1);
    if (term.op() != Op.SELECT && isKnown(value(x)) && isKnown(value(y))) {
      return value(
          term.with(Lists.transform(term.operands(), each -> asTerm(value(each), each.bits()))));
    }
    int bits = term.bits();
    boolean signed = term.op().isSigned();
    return switch (term.op()) {
      case NOT ->
          bits == 1
              ? formula(x).not()
              : Modular.cut(form(x).complement().plus(Modular.power(bits)), bits);
      case AND -> bits == 1 ? formula(x).and(formula(y)) : and(form(x), form(y), bits);
      case OR -> bits == 1 ? formula(x).or(formula(y)) : or(form(x), form(y), bits);
      case XOR ->
          bits == 1
              ? formula(x).differs(formula(y))
              : modular.or(form(x), form(y), true, bits, path.facts());
      case ADD -> modular.add(form(x), form(y), bits, path.facts());
      case SUBTRACT -> modular.subtract(form(x), form(y), bits, path.facts());
      case MULTIPLY -> modular.multiply(form(x), form(y), bits, path.facts());
      case DIVIDE, SIGNED_DIVIDE ->
          modular.divide(number(x, signed), number(y, signed), signed, false, path);
      case REMAINDER, SIGNED_REMAINDER ->
          modular.divide(number(x, signed), number(y, signed), signed, true, path);
      case SHIFT_LEFT ->
          Modular.cut(modular.product(form(x), powerOfTwo(y, bits), path.facts()), bits);
      case SHIFT_RIGHT, SIGNED_SHIFT_RIGHT ->
          modular.divide(number(x, signed), powerOfTwo(y, bits), false, false, path);
      case EQUAL -> new Formula.Same(form(x), form(y), x.bits());
      case LESS, SIGNED_LESS -> new Formula.Less(form(x), form(y), x.bits(), signed);
      case SELECT ->
          modular
              .guards()
              .decide(path.facts(), formula(x))
              .map(holds -> value(term.operand(holds ? 1 : 2)))
              .orElseGet(() -> bounded(term));
      case EXTRACT -> extract(form(x), term.low(), bits);
      case CONCAT -> concat(x, y);
      case ZERO_EXTEND, SIGN_EXTEND -> number(x, signed);
      case ROTATE_LEFT, ROTATE_RIGHT -> within(term);
      default -> bounded(term);
    };
  }

  private LinearForm number(Term term, boolean signed) {
    return modular.read(form(term), term.bits(), signed, path.facts());
  }

  /** A shift by more than the width does what one by the width does. */
  private LinearForm powerOfTwo(Term count, int bits) {
    return modular.powerOfTwo(number(count, false), bits, path.facts());
  }

  /** That the result exceeds neither operand is what ends a loop on {@code x &= x - 1}. */
  private LinearForm and(LinearForm left, LinearForm right, int bits) {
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

  /** After {@code failed = a | b}, the test {@code failed == 0} must show that both are 0. */
  private LinearForm or(LinearForm left, LinearForm right, int bits) {
    LinearForm result = modular.or(left, right, false, bits, path.facts());
    Interval small = Interval.of(0, Byte.MAX_VALUE);
    for (LinearForm operand : List.of(left, right)) {
      if (Modular.isTracked(operand, path.facts())
          && path.facts().estimate(operand).isWithin(small)
          && path.facts().proves(result)) {
        path.learn(path.facts().with(result.minus(operand)));
      }
    }
    return result;
  }

  /** High bits, as those of a product, get only a range. A quotient would slow each sum of them. */
  private LinearForm extract(LinearForm word, int low, int bits) {
    return low == 0
        ? Modular.cut(word, bits)
        : unknowns.data(
            Modular.range(word, low + bits, false, path.facts()).floorDivide(Modular.power(low)));
  }

  /** A dividend whose high half is the sign of its low half is that signed half. */
  private LinearForm concat(Term low, Term high) {
    LinearForm signed = number(low, true);
    return form(high).equals(modular.quotient(signed, Modular.power(low.bits() - 1), path.facts()))
        ? signed
        : form(high).times(Modular.power(low.bits())).plus(number(low, false));
  }

  /** Builds the operation again on the ranges of its operands. */
  private LinearForm bounded(Term term) {
    TermPool pool = new TermPool(List.of());
    List<Term> operands = new ArrayList<>();
    for (Term operand : term.operands()) {
      Interval range = Modular.range(form(operand), operand.bits(), false, path.facts());
      operands.add(
          range.single().isPresent()
              ? Term.constant(range.min(), operand.bits())
              : pool.variable("operand", operand.bits(), new WordRange(range.min(), range.max())));
    }
    return within(term.with(operands));
  }

  private static boolean isKnown(AbstractValue value) {
    return value instanceof Formula.Known
        || (value instanceof LinearForm form && form.isConstant());
  }

  private static Term asTerm(AbstractValue known, int bits) {
    return known instanceof LinearForm form
        ? Term.constant(form.constant(), bits)
        : Term.truth(known.equals(Formula.Known.TRUE));
  }
}
