package org.loops.dsl.checks.safety.domain;

import java.math.BigInteger;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import org.loops.dsl.checks.safety.domain.Unknown.Origin;
import org.loops.dsl.ir.safety.ArgumentAlignments.Argument;
import org.loops.dsl.term.Term;
import org.loops.dsl.term.TermPool;

/**
 * Makes the unknowns of one analysis. The same function of the same values gives the same unknown,
 * so that a test of {@code a[i]} or of {@code x & 7} serves its next use.
 */
public final class Unknowns {
  private static final int REMEMBERED = 1 << 12;
  private static final int LONGEST_CHAIN = 4;

  /** A word of one version of an array. */
  record Load(Contents array, LinearForm offset, int bytes) {}

  record Choice(LinearForm first, LinearForm second) {}

  record Quotient(LinearForm dividend, BigInteger divisor) {
    /** For {@code q = x / 8}, both {@code x - 8q} and {@code 8q + 7 - x} are at least 0. */
    List<LinearForm> definition(Unknown quotient) {
      LinearForm rest = dividend.minus(LinearForm.of(quotient).times(divisor));
      return List.of(rest, rest.negated().plus(divisor).plus(-1));
    }
  }

  private record Residue(LinearForm dividend, BigInteger min, BigInteger max) {}

  private final Map<Object, LinearForm> known = new LinkedHashMap<>();
  private final TermPool pool = new TermPool();
  private final Interval small;
  private final Map<Long, Term> variables = new HashMap<>();
  private final IntConsumer meter;
  private int made;

  /**
   * Starts without any.
   *
   * @param meter hears of the work that questions on these unknowns take, and may throw to end it
   */
  public Unknowns(IntConsumer meter, int pointerBits) {
    this.small = Interval.ofWord(pointerBits / 2 + 1, true);
    this.meter = meter;
  }

  /** The serial number of the next unknown. */
  public int next() {
    return made;
  }

  /** The numbers that are taken for lengths and offsets, and for no address. */
  public Interval small() {
    return small;
  }

  public LinearForm argument(Argument argument, Interval range) {
    return make(Origin.ARGUMENT, range, argument);
  }

  public LinearForm data(Interval range) {
    return fresh(Origin.DATA, range);
  }

  /** An unknown that, unlike data, is worth relating to others. */
  public LinearForm count(Interval range) {
    return fresh(Origin.DERIVED, range);
  }

  public LinearForm word(int bits) {
    return data(Interval.ofWord(bits, false));
  }

  public Formula truth() {
    return new Formula.NonNegative(data(Interval.of(-1, 0)));
  }

  /** Stands for an input of a term. It is always the same, so that each term is built only once. */
  Term variable(int position, int bits) {
    return variables.computeIfAbsent(
        ((long) position << Integer.SIZE) | bits, key -> pool.variable("input", bits));
  }

  LinearForm fresh(Origin origin, Interval range) {
    return make(origin, range, origin);
  }

  /** One of two pointers. */
  LinearForm choice(LinearForm first, LinearForm second, Interval range) {
    return make(Origin.DERIVED, range, new Choice(first, second));
  }

  LinearForm load(Load load, Interval range) {
    return remembered(load, () -> make(Origin.DATA, range, load));
  }

  /** The number in the window that differs from the form by a multiple of the window's size. */
  LinearForm residue(LinearForm dividend, Interval window) {
    Residue key = new Residue(dividend, window.min(), window.max());
    return remembered(key, () -> make(Origin.DATA, window, key));
  }

  /** Whether it may be divided. The chains of quotients of quotients are kept short. */
  static boolean canDivide(LinearForm dividend) {
    return dividend.unknowns().stream().allMatch(each -> each.depth() < LONGEST_CHAIN);
  }

  /** The quotient by a positive number, rounded down. */
  LinearForm quotient(LinearForm dividend, BigInteger divisor) {
    Quotient key = new Quotient(dividend, divisor);
    Origin origin = dividend.isData() ? Origin.DATA : Origin.DERIVED;
    return remembered(
        key, () -> make(origin, Facts.none().estimate(dividend).floorDivide(divisor), key));
  }

  private LinearForm remembered(Object key, Supplier<LinearForm> maker) {
    LinearForm form = known.computeIfAbsent(key, absent -> maker.get());
    if (known.size() > REMEMBERED) {
      known.remove(known.keySet().iterator().next());
    }
    return form;
  }

  private LinearForm make(Origin origin, Interval range, Object source) {
    // An empty range arises only on a path that no run takes, and must not reach the others.
    return range.single().isPresent() || range.isEmpty()
        ? LinearForm.of(range.min())
        : LinearForm.of(new Unknown(made++, origin, range, source, meter));
  }
}
