package org.loops.dsl.validator.logic.solver;

import static java.math.BigInteger.ZERO;

import com.google.common.collect.Iterables;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.function.LongConsumer;
import org.loops.dsl.term.Op;
import org.loops.dsl.term.Term;
import org.loops.dsl.term.WordRange;

/** Conditions on variables as {@link Gates}, with a wire for each bit of each term. Trusted. */
final class Circuit {
  private static final int TRUE = Gates.TRUE;
  private static final int FALSE = Gates.FALSE;

  private final Gates gates;
  private final Map<Term, int[]> words = new HashMap<>();
  private final List<Term> variables = new ArrayList<>();
  private int goal = TRUE;

  Circuit(List<Term> conditions, LongConsumer meter) {
    this.gates = new Gates(meter);
    conditions.forEach(condition -> require(word(condition)[0]));
  }

  Answer simulate() {
    return gates.simulate(goal, this::values);
  }

  Answer solve(int conflicts) {
    return gates.solve(goal, conflicts, this::values);
  }

  private Answer values(BitSet ones) {
    Map<Term, BigInteger> values = new HashMap<>();
    for (Term variable : variables) {
      BigInteger value = ZERO;
      int[] wires = words.get(variable);
      for (int at = 0; at < wires.length; at++) {
        value = wires[at] != FALSE && ones.get(wires[at]) ? value.setBit(at) : value;
      }
      values.put(variable, value);
    }
    return new Answer.Possible(values);
  }

  private void require(int wire) {
    goal = gates.and(goal, wire);
  }

  private int[] word(Term term) {
    int[] wires = words.get(term);
    if (wires == null) {
      wires =
          switch (term.op()) {
            case CONSTANT -> constant(term.value(), term.bits());
            case VARIABLE -> variable(term);
            default -> operation(term);
          };
      words.put(term, wires);
    }
    return wires;
  }

  private int[] variable(Term term) {
    variables.add(term);
    int bits = term.bits();
    int[] wires = wires(bits, at -> term.known().zeros().testBit(at) ? FALSE : gates.input());
    WordRange range = term.range();
    if (range.size().bitLength() <= bits) {
      require(-less(constant(range.size(), bits), difference(wires, constant(range.min(), bits))));
    }
    return wires;
  }

  private int[] operation(Term term) {
    int bits = term.bits();
    int[] x = word(term.operand(0));
    int[] y = word(Iterables.getLast(term.operands()));
    int fill = term.op().isSigned() ? sign(x) : FALSE;
    return switch (term.op()) {
      case CONSTANT, VARIABLE, FUNCTION -> throw new IllegalArgumentException(term.op().name());
      case NOT -> wires(bits, at -> -x[at]);
      case AND -> wires(bits, at -> gates.and(x[at], y[at]));
      case OR -> wires(bits, at -> -gates.and(-x[at], -y[at]));
      case XOR -> wires(bits, at -> gates.xor(x[at], y[at]));
      case ADD -> sum(x, y, FALSE);
      case SUBTRACT -> difference(x, y);
      case MULTIPLY -> product(x, y);
      case DIVIDE, REMAINDER -> divided(x, y, term.op() == Op.DIVIDE);
      case SIGNED_DIVIDE ->
          negated(gates.xor(fill, sign(y)), divided(magnitude(x), magnitude(y), true));
      case SIGNED_REMAINDER -> negated(fill, divided(magnitude(x), magnitude(y), false));
      case SHIFT_LEFT -> reversed(shiftedRight(reversed(x), y, FALSE));
      case SHIFT_RIGHT, SIGNED_SHIFT_RIGHT -> shiftedRight(x, y, fill);
      case ROTATE_LEFT -> reversed(rotatedRight(reversed(x), y));
      case ROTATE_RIGHT -> rotatedRight(x, y);
      case EQUAL -> new int[] {isZero(wires(x.length, at -> gates.xor(x[at], y[at])))};
      case LESS -> new int[] {less(x, y)};
      case SIGNED_LESS -> new int[] {gates.xor(less(x, y), gates.xor(fill, sign(y)))};
      case SELECT -> choice(x[0], word(term.operand(1)), y);
      case EXTRACT -> wires(bits, at -> x[term.low() + at]);
      case CONCAT ->
          term.operands().stream().map(this::word).flatMapToInt(Arrays::stream).toArray();
      case ZERO_EXTEND, SIGN_EXTEND -> wires(bits, at -> at < x.length ? x[at] : fill);
      case COUNT_ONES -> ones(x);
      case COUNT_LEADING_ZEROS -> trailingZeros(reversed(x));
      case COUNT_TRAILING_ZEROS -> trailingZeros(x);
      case GATHER_BITS -> gathered(x, y);
      case SCATTER_BITS -> scattered(x, y);
    };
  }

  private static int[] wires(int bits, IntUnaryOperator wire) {
    int[] wires = new int[bits];
    Arrays.setAll(wires, wire);
    return wires;
  }

  private static int[] constant(BigInteger value, int bits) {
    return wires(bits, at -> value.testBit(at) ? TRUE : FALSE);
  }

  private static int sign(int[] x) {
    return x[x.length - 1];
  }

  private static int[] reversed(int[] x) {
    return wires(x.length, at -> x[x.length - 1 - at]);
  }

  /** The word moved up by one place, with a new lowest bit. */
  private static int[] pushed(int[] x, int lowest) {
    return wires(x.length, at -> at == 0 ? lowest : x[at - 1]);
  }

  private int[] choice(int condition, int[] then, int[] otherwise) {
    return wires(then.length, at -> gates.choice(condition, then[at], otherwise[at]));
  }

  private int isZero(int[] x) {
    return Arrays.stream(x).reduce(TRUE, (all, wire) -> gates.and(all, -wire));
  }

  private int less(int[] x, int[] y) {
    int less = FALSE;
    for (int at = 0; at < x.length; at++) {
      less = majority(-x[at], y[at], less);
    }
    return less;
  }

  private int majority(int a, int b, int c) {
    return -gates.and(-gates.and(a, b), -gates.and(c, -gates.and(-a, -b)));
  }

  private int[] sum(int[] x, int[] y, int carryIn) {
    int[] sum = new int[x.length];
    int carry = carryIn;
    for (int at = 0; at < x.length; at++) {
      sum[at] = gates.xor(gates.xor(x[at], y[at]), carry);
      carry = majority(x[at], y[at], carry);
    }
    return sum;
  }

  private int[] difference(int[] x, int[] y) {
    return sum(x, wires(y.length, at -> -y[at]), TRUE);
  }

  private int[] negated(int condition, int[] x) {
    return sum(wires(x.length, at -> gates.xor(x[at], condition)), zeros(x), condition);
  }

  private int[] magnitude(int[] x) {
    return negated(sign(x), x);
  }

  private static int[] zeros(int[] like) {
    return constant(ZERO, like.length);
  }

  /** The factors are put in order, so that equal products of any width share their gates. */
  private int[] product(int[] x, int[] y) {
    boolean inOrder = Math.abs(x[0]) >= Math.abs(y[0]);
    int[] row = inOrder ? x : y;
    int[] product = zeros(x);
    for (int digit : inOrder ? y : x) {
      product = digit == FALSE ? product : sum(product, choice(digit, row, zeros(x)), FALSE);
      row = pushed(row, FALSE);
    }
    return product;
  }

  /** Long division. The rest is never more than the bits of x so far, so it cannot overflow. */
  private int[] divided(int[] x, int[] y, boolean givesQuotient) {
    int[] quotient = zeros(x);
    int[] rest = zeros(x);
    for (int at = x.length - 1; at >= 0; at--) {
      rest = pushed(rest, x[at]);
      quotient[at] = gates.and(-less(rest, y), -isZero(y));
      rest = choice(quotient[at], difference(rest, y), rest);
    }
    return givesQuotient ? quotient : rest;
  }

  private int[] shiftedRight(int[] x, int[] count, int fill) {
    int[] word = x;
    int places = 1;
    for (int digit : count) {
      int[] old = word;
      int by = places;
      word = choice(digit, wires(x.length, at -> at + by < x.length ? old[at + by] : fill), old);
      places = Math.min(2 * places, x.length);
    }
    return word;
  }

  private int[] rotatedRight(int[] x, int[] count) {
    int[] word = x;
    int places = 1;
    for (int digit : count) {
      int[] old = word;
      int by = places;
      word = choice(digit, wires(x.length, at -> old[(at + by) % x.length]), old);
      places = 2 * places % x.length;
    }
    return word;
  }

  private int[] ones(int[] x) {
    int[] count = zeros(x);
    for (int wire : x) {
      count = sum(count, zeros(x), wire);
    }
    return count;
  }

  private int[] trailingZeros(int[] x) {
    int[] count = constant(BigInteger.valueOf(x.length), x.length);
    for (int at = x.length - 1; at >= 0; at--) {
      count = choice(x[at], constant(BigInteger.valueOf(at), x.length), count);
    }
    return count;
  }

  private int[] gathered(int[] x, int[] mask) {
    int[] packed = zeros(x);
    for (int at = x.length - 1; at >= 0; at--) {
      packed = choice(mask[at], pushed(packed, x[at]), packed);
    }
    return packed;
  }

  private int[] scattered(int[] x, int[] mask) {
    int[] spread = zeros(x);
    int[] rest = x;
    for (int at = 0; at < x.length; at++) {
      spread[at] = gates.and(mask[at], rest[0]);
      rest = shiftedRight(rest, new int[] {mask[at]}, FALSE);
    }
    return spread;
  }
}
