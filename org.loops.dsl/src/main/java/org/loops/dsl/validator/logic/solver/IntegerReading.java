package org.loops.dsl.validator.logic.solver;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongConsumer;
import org.loops.dsl.term.Op;
import org.loops.dsl.term.Term;
import org.loops.dsl.term.TwosComplement;
import org.loops.dsl.term.WordRange;

/**
 * Conditions on variables as linear inequalities on integers. Each wrap is an unknown of its own:
 * the byte {@code x + y} is an {@code r} from 0 to 255 with {@code x + y = 256 * q + r}. A
 * condition is 0 or 1. Of what is not linear only bounds are kept, so all that is possible stays
 * so. Trusted.
 */
final class IntegerReading {
  /** A mask with more runs of ones than this is not taken apart. */
  private static final int MOST_RUNS = 2;

  private record Division(IntegerSum quotient, IntegerSum remainder) {}

  /** Two numbers, as far as so many low bits go. */
  private record Factors(int bits, Set<IntegerSum> numbers) {}

  private final LongConsumer meter;
  private final List<WordRange> ranges = new ArrayList<>();

  /** In each of these, some sum is not negative. */
  private final List<List<IntegerSum>> clauses = new ArrayList<>();

  private final Map<Term, IntegerSum> residues = new HashMap<>();
  private final Map<Term, Integer> variables = new HashMap<>();
  private final Map<List<IntegerSum>, Division> divisions = new HashMap<>();
  private final Map<List<IntegerSum>, IntegerSum> remainders = new HashMap<>();
  private final Map<Integer, IntegerSum> definitions = new HashMap<>();
  private final Map<Factors, IntegerSum> lowProducts = new HashMap<>();
  private final Map<IntegerSum, IntegerSum> signs = new HashMap<>();
  private final Map<Set<IntegerSum>, IntegerSum> products = new HashMap<>();
  private final Map<Set<Term>, IntegerSum> overlaps = new HashMap<>();

  IntegerReading(List<Term> conditions, LongConsumer meter) {
    this.meter = meter;
    conditions.forEach(condition -> require(holds(value(condition, false))));
  }

  Answer solve(int steps) {
    return new IntegerSearch(ranges, clauses, meter, steps)
        .solve(
            numbers -> {
              Map<Term, BigInteger> values = new HashMap<>();
              variables.forEach(
                  (variable, unknown) -> values.put(variable, numbers.apply(unknown)));
              return new Answer.Possible(values);
            });
  }

  /** The number that a word stands for. */
  private IntegerSum value(Term term, boolean signed) {
    BigInteger bias = signed ? power(term.bits() - 1) : ZERO;
    return divide(residue(term).plus(bias), power(term.bits())).remainder().plus(bias.negate());
  }

  /** A number with the low bits of the word. */
  private IntegerSum residue(Term term) {
    IntegerSum residue = residues.get(term);
    if (residue == null) {
      if (term.op() == Op.VARIABLE) {
        variables.put(term, ranges.size());
        residue = unknown(term.range());
      } else {
        residue = term.isConstant() ? IntegerSum.of(term.value(true)) : operation(term);
      }
      meter.accept(1 + residue.unknowns.length);
      residues.put(term, residue);
    }
    return residue;
  }

  private IntegerSum operation(Term term) {
    Term x = term.operand(0);
    Term y = Iterables.getLast(term.operands());
    boolean signed = term.op().isSigned();
    boolean byConstant = y.isConstant() && !y.is(0);
    return switch (term.op()) {
      case NOT -> residue(x).negated().plus(ONE.negate());
      case AND -> common(x, y);
      case OR -> residue(x).plus(residue(y)).minus(common(x, y));
      case XOR -> residue(x).plus(residue(y)).minus(common(x, y).times(BigInteger.TWO));
      case ADD -> residue(x).plus(residue(y));
      case SUBTRACT -> residue(x).minus(residue(y));
      case MULTIPLY -> y.isConstant() ? residue(x).times(y.value(true)) : product(x, y);
      case DIVIDE, SIGNED_DIVIDE -> byConstant ? quotient(x, y, signed) : unknown(term.range());
      case REMAINDER, SIGNED_REMAINDER ->
          byConstant
              ? value(x, signed).minus(quotient(x, y, signed).times(y.value(signed)))
              : unknown(term.range());
      case SHIFT_LEFT -> byConstant ? residue(x).times(scale(term)) : unknown(term.range());
      case SHIFT_RIGHT, SIGNED_SHIFT_RIGHT ->
          byConstant ? divide(value(x, signed), scale(term)).quotient() : unknown(term.range());
      case EQUAL -> {
        IntegerSum distance = divide(residue(x).minus(residue(y)), power(x.bits())).remainder();
        yield isNegative(distance.plus(ONE.negate()));
      }
      case LESS, SIGNED_LESS -> isNegative(value(x, signed).minus(value(y, signed)));
      case SELECT -> choice(value(x, false), term.operand(1), y, term);
      case EXTRACT -> divide(residue(x), power(term.low())).quotient();
      case CONCAT -> {
        IntegerSum all = IntegerSum.of(ZERO);
        for (Term part : Lists.reverse(term.operands())) {
          all = value(part, false).plus(all, power(part.bits()));
        }
        yield all;
      }
      case ZERO_EXTEND, SIGN_EXTEND -> value(x, signed);
      default -> unknown(term.range());
    };
  }

  private static BigInteger power(int exponent) {
    return ONE.shiftLeft(exponent);
  }

  private static BigInteger scale(Term shift) {
    return power(shift.operand(1).value().min(BigInteger.valueOf(shift.bits())).intValue());
  }

  /** Whether a word has the smaller range when it is read as signed. */
  private static boolean looksSigned(Term word) {
    return word.range(true).size().compareTo(word.range(false).size()) < 0;
  }

  /** The bits that two words have in common. The bounds are exact for conditions. */
  private IntegerSum common(Term x, Term y) {
    if (x.known().zeros().or(y.known().zeros()).bitCount() == x.bits()) {
      return IntegerSum.of(ZERO);
    }
    BigInteger edges = y.isConstant() ? y.value().xor(y.value().shiftLeft(1)) : ZERO;
    if (y.isConstant() && (edges.bitCount() <= 2 * MOST_RUNS || isOfConditions(residue(x)))) {
      IntegerSum runs = IntegerSum.of(ZERO);
      for (; edges.signum() != 0; edges = edges.clearBit(edges.getLowestSetBit())) {
        runs = divide(residue(x), power(edges.getLowestSetBit())).remainder().minus(runs);
      }
      return runs;
    }
    IntegerSum left = value(x, false);
    IntegerSum right = value(y, false);
    return overlaps.computeIfAbsent(
        new HashSet<>(List.of(x, y)), key -> overlap(x, y, left, right));
  }

  /** The fields of such a number are mostly sums too, as where its ones are counted. */
  private boolean isOfConditions(IntegerSum number) {
    return Arrays.stream(number.unknowns).allMatch(each -> ranges.get(each).size().equals(ONE));
  }

  private IntegerSum overlap(Term x, Term y, IntegerSum left, IntegerSum right) {
    BigInteger all = TwosComplement.mask(x.bits());
    IntegerSum both = unknown(new WordRange(ZERO, x.range(false).max().min(y.range(false).max())));
    if (x.bits() == 1) {
      require(both.negated(), holds(left));
      require(both.negated(), holds(right));
      require(holds(both), left.negated(), right.negated());
    } else {
      List.of(left.minus(both), right.minus(both), both.minus(left).minus(right).plus(all))
          .forEach(this::require);
    }
    return both;
  }

  /** One unknown stands for the product of two numbers, at whatever width it is taken. */
  private IntegerSum product(Term x, Term y) {
    IntegerSum left = value(x, looksSigned(x));
    IntegerSum right = value(y, looksSigned(y));
    return products.computeIfAbsent(
        new HashSet<>(List.of(left, right)), key -> product(left, right));
  }

  /** Products whose factors have the same low bits have the same low bits. */
  private IntegerSum product(IntegerSum left, IntegerSum right) {
    WordRange range = range(left).times(range(right));
    List<Factors> keys = new ArrayList<>();
    IntegerSum product = null;
    for (int bits = Long.SIZE; bits >= Byte.SIZE; bits /= 2) {
      Factors key =
          new Factors(
              bits,
              new HashSet<>(List.of(reduced(left, power(bits)), reduced(right, power(bits)))));
      keys.add(key);
      IntegerSum other = lowProducts.get(key);
      if (product == null && other != null) {
        WordRange steps = range.plus(range(other).negated()).shiftedRight(bits);
        IntegerSum exact = other.plus(unknown(steps), power(bits));
        product = named(exact, range);
        requireZero(product.minus(exact));
      }
    }
    IntegerSum result = product == null ? unknown(range) : product;
    keys.forEach(key -> lowProducts.putIfAbsent(key, result));
    return result;
  }

  private IntegerSum quotient(Term x, Term divisor, boolean signed) {
    BigInteger by = divisor.value(signed);
    IntegerSum dividend = value(x, signed);
    IntegerSum towardsZero = dividend.plus(isNegative(dividend), by.abs().subtract(ONE));
    return divide(towardsZero, by.abs()).quotient().times(BigInteger.valueOf(by.signum()));
  }

  private IntegerSum choice(IntegerSum condition, Term then, Term otherwise, Term choice) {
    boolean signed = looksSigned(choice);
    IntegerSum step = residue(then).minus(residue(otherwise));
    if (step.isConstant()) {
      return residue(otherwise).plus(condition, step.constant);
    }
    IntegerSum first = value(then, signed);
    IntegerSum second = value(otherwise, signed);
    if (choice.bits() == 1) {
      return choiceOfConditions(condition, value(then, false), value(otherwise, false));
    }
    IntegerSum chosen = unknown(choice.range(signed));
    requireIf(condition, chosen.minus(first));
    requireIf(condition, first.minus(chosen));
    requireIf(not(condition), chosen.minus(second));
    requireIf(not(condition), second.minus(chosen));
    return chosen;
  }

  private IntegerSum choiceOfConditions(
      IntegerSum condition, IntegerSum then, IntegerSum otherwise) {
    IntegerSum chosen = unknown(WordRange.of(0, 1));
    require(chosen.negated(), condition.negated(), holds(then));
    require(holds(chosen), condition.negated(), then.negated());
    require(chosen.negated(), holds(condition), holds(otherwise));
    require(holds(chosen), holds(condition), otherwise.negated());
    return chosen;
  }

  private IntegerSum isNegative(IntegerSum number) {
    WordRange range = range(number);
    if (range.min().signum() >= 0 || range.max().signum() < 0) {
      return IntegerSum.of(range.max().signum() < 0 ? ONE : ZERO);
    }
    return signs.computeIfAbsent(
        number,
        key -> {
          IntegerSum sign = unknown(WordRange.of(0, 1));
          requireIf(sign, number.negated().plus(ONE.negate()));
          requireIf(not(sign), number);
          return sign;
        });
  }

  private static IntegerSum not(IntegerSum condition) {
    return condition.negated().plus(ONE);
  }

  /** A sum that is not negative if the condition holds. */
  private static IntegerSum holds(IntegerSum condition) {
    return condition.plus(ONE.negate());
  }

  private void requireIf(IntegerSum condition, IntegerSum natural) {
    require(condition.negated(), natural);
  }

  /** One of them is not negative. */
  private void require(IntegerSum... sums) {
    clauses.add(List.of(sums));
  }

  /** Divides by a positive number, and rounds down. */
  private Division divide(IntegerSum number, BigInteger divisor) {
    WordRange quotients = quotients(number, divisor);
    if (quotients.size().signum() == 0) {
      IntegerSum quotient = IntegerSum.of(quotients.min());
      return new Division(quotient, number.plus(quotient, divisor.negate()));
    }
    if (Arrays.stream(number.factors).allMatch(each -> each.signum() < 0)) {
      Division complement = divide(number.negated().plus(ONE.negate()), divisor);
      return new Division(
          complement.quotient().negated().plus(ONE.negate()),
          complement.remainder().negated().plus(divisor.subtract(ONE)));
    }
    IntegerSum whole = number.quotients(divisor, RoundingMode.HALF_DOWN);
    if (!whole.equals(IntegerSum.of(ZERO))) {
      Division rest = divide(number.plus(whole, divisor.negate()), divisor);
      return new Division(rest.quotient().plus(whole), rest.remainder());
    }
    BigInteger common = number.divisor(divisor);
    if (!common.equals(ONE)) {
      Division reduced = divide(number.dividedBy(common), divisor.divide(common));
      return new Division(
          reduced.quotient(), reduced.remainder().times(common).plus(number.constant.mod(common)));
    }
    return divisions.computeIfAbsent(
        List.of(number, IntegerSum.of(divisor)),
        key -> divided(number, divisor, unknown(quotients)));
  }

  /** Numbers that are sure to leave the same remainder share its unknown. */
  private Division divided(IntegerSum number, BigInteger divisor, IntegerSum quotient) {
    IntegerSum exact = number.plus(quotient, divisor.negate());
    IntegerSum reduced = reduced(number, divisor);
    IntegerSum remainder =
        reduced.isConstant()
            ? reduced
            : remainders.computeIfAbsent(
                List.of(reduced, IntegerSum.of(divisor)),
                key -> named(exact, new WordRange(ZERO, divisor.subtract(ONE))));
    requireZero(remainder.minus(exact));
    return new Division(quotient, remainder);
  }

  /** A new unknown that the caller equates with a number. */
  private IntegerSum named(IntegerSum number, WordRange range) {
    definitions.put(ranges.size(), expanded(number));
    return unknown(range);
  }

  private void requireZero(IntegerSum number) {
    require(number);
    require(number.negated());
  }

  /** The same number, without named unknowns. */
  private IntegerSum expanded(IntegerSum number) {
    IntegerSum sum = number;
    for (int unknown : number.unknowns) {
      if (definitions.containsKey(unknown)) {
        sum =
            sum.plus(
                definitions.get(unknown).minus(IntegerSum.unknown(unknown)),
                number.factor(unknown));
      }
    }
    meter.accept(sum.unknowns.length);
    return sum;
  }

  /** One form for all numbers that differ by a multiple of the divisor in each factor. */
  private IntegerSum reduced(IntegerSum number, BigInteger divisor) {
    IntegerSum sum = expanded(number);
    return sum.plus(sum.quotients(divisor, RoundingMode.FLOOR), divisor.negate());
  }

  private WordRange quotients(IntegerSum number, BigInteger divisor) {
    WordRange range = range(number);
    return new WordRange(
        IntegerSum.floor(range.min(), divisor), IntegerSum.floor(range.max(), divisor));
  }

  private WordRange range(IntegerSum number) {
    return number.range(ranges);
  }

  private IntegerSum unknown(WordRange range) {
    ranges.add(range);
    return IntegerSum.unknown(ranges.size() - 1);
  }
}
