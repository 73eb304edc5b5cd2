package org.loops.dsl.ir;

import static org.loops.dsl.ir.Values.ONE;
import static org.loops.dsl.ir.Values.apply;
import static org.loops.dsl.ir.Values.minus;
import static org.loops.dsl.ir.Values.plus;
import static org.loops.dsl.ir.Values.times;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.loops.dsl.ir.ForLoop.Spill;

/**
 * The iterations of a {@link ForLoop}. A <em>position</em> moves in equal steps from one end to the
 * other, and each variable of the loop is a function of it.
 *
 * <pre>
 * for x = 9 downto 0, 4          positions 9, 5, 1   x = position
 * for i, x in reversed (3..5)    positions 5, 4, 3   x = position      i = position - 3
 * for i, x in a[2:3]             positions 0, 1, 2   x = a[2 + position]   i = position
 * </pre>
 *
 * <p>Positions and counts are {@code int} expressions, which never wrap, so whatever can evaluate
 * an expression can follow a loop. The ends and the step are evaluated once, before the first
 * iteration: the loop may change their variables, as {@code for i = i to n} does. An element of a
 * sequence is read when its iteration begins.
 *
 * @param element the counter, or the variable that takes each element
 * @param index counts from 0 at the low end, whichever way the position moves
 * @param slot the named slot of a spill clause, which takes the position
 * @param step a positive {@code int}. Only a counted loop has another than 1
 * @param sequence where the elements come from, unless they are the positions themselves
 * @param counted whether a counter goes from a start to a bound, with no index and no sequence. Any
 *     other loop includes its low end
 */
public record IterationSpace(
    Place.Var element,
    Optional<Place.Var> index,
    Optional<Place.Var> slot,
    End low,
    End high,
    Expr step,
    boolean down,
    Optional<Domain.Sequence> sequence,
    boolean counted) {

  /**
   * A limit of the positions.
   *
   * @param role what messages call it, such as "bound"
   * @param value as it is written. A word that is wider than {@code type} gives its low bits
   * @param included whether it is a position itself. At least one of the two ends is
   */
  public record End(String role, Expr value, Type type, boolean included) {
    /** The value at its type. */
    public Expr typed() {
      return Values.folded(Folding.narrowed(value, type));
    }

    /** The value as an {@code int}. */
    public Expr number() {
      return type instanceof Type.Word word
          ? Values.folded(new Expr.Convert(typed(), Type.INT, word.isSigned()))
          : typed();
    }

    public End with(Expr newValue) {
      return new End(role, newValue, newValue.type(), included);
    }
  }

  /** A variable, and what an iteration sets it to: an {@code int} or a word, not yet converted. */
  public record Binding(Place.Var variable, Expr value) {}

  /** From the start up or down to the bound, which is left out. */
  static IterationSpace counting(
      Place.Var counter, Expr start, Expr bound, Expr step, boolean down, Optional<Spill> spill) {
    End from = new End("start", start, counter.type(), true);
    End to = new End("bound", bound, counter.type(), false);
    return new IterationSpace(
        counter,
        Optional.empty(),
        spill.flatMap(Spill::slot),
        down ? to : from,
        down ? from : to,
        step,
        down,
        Optional.empty(),
        true);
  }

  /** Whether the element goes on to its {@link #finalValue}, rather than keep its last value. */
  public boolean stepsPast() {
    return counted && element.type() instanceof Type.Word;
  }

  /** The end at which the loop begins. */
  public End from() {
    return down ? high : low;
  }

  public End to() {
    return down ? low : high;
  }

  /** The same space between other ends, such as variables that hold the values of these. */
  public IterationSpace withEnds(UnaryOperator<End> change) {
    return with(change.apply(from()), change.apply(to()), step);
  }

  /** The same space with other values for {@link #from}, {@link #to} and the step. */
  public IterationSpace between(Expr newFrom, Expr newTo, Expr newStep) {
    return with(from().with(newFrom), to().with(newTo), newStep);
  }

  private IterationSpace with(End from, End to, Expr newStep) {
    return new IterationSpace(
        element, index, slot, down ? to : from, down ? from : to, newStep, down, sequence, counted);
  }

  /** The position of the first iteration, if there is one. */
  public Expr start() {
    return from().included() ? from().number() : advanced(from().number(), ONE);
  }

  /** The loop goes on while the position is short of this. */
  public Expr bound() {
    return to().included() ? advanced(to().number(), ONE) : to().number();
  }

  /** The number of iterations, or a number below 1 if there are none. */
  public Expr count() {
    Expr distance = minus(high.number(), low.number());
    Expr width = low.included() && high.included() ? plus(distance, ONE) : distance;
    return step.equals(ONE) ? width : apply(BinaryOp.DIVIDE, plus(width, minus(step, ONE)), step);
  }

  /** The number of iterations, if the ends are constants and the step is a positive one. */
  public Optional<BigInteger> constantCount() {
    return Values.folded(step) instanceof Expr.Constant stride
            && stride.value().signum() > 0
            && Values.folded(count()) instanceof Expr.Constant count
        ? Optional.of(count.value().max(BigInteger.ZERO))
        : Optional.empty();
  }

  /** The position in an iteration, of which the first is number 0. */
  public Expr position(Expr iteration) {
    return advanced(start(), times(iteration, step));
  }

  public Expr elementAt(Expr position) {
    return sequence.map(elements -> elements.at(position)).orElse(position);
  }

  /** What an iteration sets before its body runs. It evaluates all values before it sets any. */
  public List<Binding> bindings(Expr position) {
    List<Binding> bindings = new ArrayList<>(List.of(new Binding(element, elementAt(position))));
    index.ifPresent(place -> bindings.add(new Binding(place, minus(position, low.number()))));
    slot.ifPresent(place -> bindings.add(new Binding(place, position)));
    return bindings;
  }

  /** The programmer's variable that holds the position, if there is one. */
  public Optional<Place.Var> positionVariable() {
    return sequence.isEmpty() ? Optional.of(element) : index;
  }

  /** The first position that is not short of the bound. */
  public Expr firstPast() {
    Expr past = step.equals(ONE) ? bound() : position(count());
    return Values.choice(isShortOf(start(), bound()), past, start());
  }

  /** Where it {@link #stepsPast}: {@link #firstPast}, or the bound if that overflows the word. */
  public Expr finalValue() {
    Expr past = firstPast();
    return step.equals(ONE) ? past : Values.choice(isShortOf(limit(), past), bound(), past);
  }

  /** The last value of the element's word in the direction of the loop. */
  public Expr limit() {
    Type.Word word = (Type.Word) element.type();
    return Values.integer(down ? word.min() : word.max());
  }

  /** Whether the loop would come to one {@code int} before the other. */
  public Expr isShortOf(Expr one, Expr other) {
    return apply(down ? BinaryOp.GREATER : BinaryOp.LESS, one, other);
  }

  /** An {@code int} moved in the direction of the loop. */
  public Expr advanced(Expr position, Expr distance) {
    return down ? minus(position, distance) : plus(position, distance);
  }
}
