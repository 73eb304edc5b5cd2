package org.loops.dsl.lowering.vector.legality;

import static org.loops.dsl.ir.Values.apply;
import static org.loops.dsl.ir.Values.as;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.BiConsumer;
import org.loops.dsl.ir.Arithmetic;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.CountedLoop;
import org.loops.dsl.ir.Domain;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.ForEach;
import org.loops.dsl.ir.ForLoop;
import org.loops.dsl.ir.ForLoop.Spill;
import org.loops.dsl.ir.IterationSpace;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Rewriter;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.lowering.vector.graph.CodeBuffer;
import org.loops.dsl.term.WordRange;

/**
 * A loop's {@link IterationSpace} as a counter between two fixed ends, so that the plain loop can
 * resume where vector code stops. {@code for x in a { B }} becomes {@code for at in (0..<n) { x =
 * a[at]; B }}, and resumes as {@code for at in (position..<n)}.
 *
 * @param low the lesser end, whichever way the counter goes
 * @param step negative if the counter goes down
 * @param word the type of positions, which is that of an address
 */
public record Traversal(
    Place.Var counter,
    Expr low,
    Expr high,
    long step,
    List<Statement> body,
    Type.Word word,
    IterationSpace space,
    ForLoop source) {
  /** Up to this step, no loop that ends in practice overflows its count. */
  private static final int LONGEST_STEP = 1 << 16;

  /** Adds the copies of those ends that the loop might change. */
  public static Traversal of(ForLoop loop, CodeBuffer out) {
    IterationSpace space = loop.space();
    if (!(Values.folded(space.step()) instanceof Expr.Constant step)
        || step.value().compareTo(BigInteger.valueOf(LONGEST_STEP)) > 0) {
      throw Refusals.unsupported(
          loop.site(),
          "a step that is not a constant of at most " + LONGEST_STEP,
          "count in steps of 1, and multiply");
    }
    Set<Variable> own = space.counted() ? Set.of() : loop.effects().writes();
    List<Statement> body = new ArrayList<>();
    BiConsumer<Place, Expr> set =
        (target, value) ->
            body.add(new Statement.Assign(target, as(target.type(), value), out.site()));
    Place.Var counter = space.element();
    Expr low;
    Expr high;
    if (space.sequence().isEmpty()) {
      low = end(space.low(), space, own, out);
      high = end(space.high(), space, own, out);
      Expr distance = apply(BinaryOp.SUBTRACT, as(out.word, counter), as(out.word, low));
      space.index().ifPresent(index -> set.accept(index, distance));
    } else {
      Domain.Words given = space.sequence().get().contiguous().orElseThrow();
      Rewriter fixing =
          new Rewriter() {
            @Override
            public Expr expr(Expr start) {
              return fixed(start, own, out);
            }
          };
      Domain.Words words = new Domain.Words(given.first().map(fixing), given.count());
      Type type =
          mayBeNegative(given.count())
              ? new Type.Word(out.word.bits(), Type.Flavour.SIGNED)
              : out.word;
      Place.Var at = out.register(counter.variable().name() + "_at", type);
      set.accept(counter, words.at(Values.asInt(at)));
      space.index().ifPresent(index -> set.accept(index, at));
      space.slot().ifPresent(slot -> set.accept(slot, at));
      counter = at;
      low = as(type, Values.ZERO);
      high = fixed(Values.folded(as(type, given.count())), own, out);
    }
    body.addAll(loop.body());
    long stride = (space.down() ? -1 : 1) * step.value().longValue();
    return new Traversal(counter, low, high, stride, List.copyOf(body), out.word, space, loop);
  }

  private static boolean mayBeNegative(Expr count) {
    return count.type() instanceof Type.Word word
        ? word.isSigned()
        : !(Values.folded(count) instanceof Expr.Constant known) || known.value().signum() < 0;
  }

  /** A counted loop reads its start at once, and compares with a lone variable in place. */
  private static Expr end(
      IterationSpace.End end, IterationSpace space, Set<Variable> written, CodeBuffer out) {
    Expr value = end.typed();
    return space.counted() && (end.included() || value instanceof Place)
        ? value
        : fixed(value, written, out);
  }

  /**
   * The value as it is before the loop. Memory is not read again, since even a variable that the
   * loop never writes may be hit by one of its stores under misspeculation.
   */
  private static Expr fixed(Expr value, Set<Variable> written, CodeBuffer out) {
    if (value instanceof Expr.Convert convert) {
      return new Expr.Convert(
          fixed(convert.operand(), written, out), convert.type(), convert.signed());
    }
    boolean mayChange =
        value.contains(
            part ->
                part instanceof Place.Memory
                    || (part instanceof Place.Named named
                        && (written.contains(named.variable()) || isInMemory(named.variable()))));
    if (!mayChange) {
      return value;
    }
    Expr word = value.type() instanceof Type.Int ? Values.asAddress(value, out.word) : value;
    return as(value.type(), out.hold("end", word));
  }

  /** Whether it, or the array that it points to, lies in memory that can be written. */
  public static boolean isInMemory(Variable variable) {
    return variable.storage() == Storage.STACK || variable.storage().isPointer();
  }

  /** Whether both ends are visited. */
  public boolean inclusive() {
    return space.low().included() && space.high().included();
  }

  private Type.Word type() {
    return (Type.Word) counter.type();
  }

  /** The counter's first value. */
  public Expr first() {
    Expr end = as(word, step > 0 ? low : high);
    return space.from().included() ? end : apply(BinaryOp.SUBTRACT, end, Expr.word(1, word));
  }

  /** The counter's last value, in a loop over a domain. */
  public Expr last() {
    Expr end = as(word, step > 0 ? high : low);
    return space.to().included() ? end : apply(BinaryOp.SUBTRACT, end, Expr.word(1, word));
  }

  /** The counter after so many iterations. */
  public Expr after(int iterations) {
    return apply(BinaryOp.ADD, first(), Expr.word(iterations * step, word));
  }

  /** The condition that the first position does not come after the second. */
  public Expr inOrder(Expr first, Expr second) {
    BinaryOp order = step > 0 ? BinaryOp.LESS_OR_EQUAL : BinaryOp.GREATER_OR_EQUAL;
    return Expr.Binary.of(order, as(type(), first), as(type(), second), type());
  }

  public Expr hasIterations() {
    return Values.folded(
        Expr.Binary.of(inclusive() ? BinaryOp.LESS_OR_EQUAL : BinaryOp.LESS, low, high, type()));
  }

  /** What makes {@code (high - low + padding) / step} the number of iterations. */
  public long padding() {
    return inclusive() ? 1 : Math.abs(step) - 1;
  }

  /** How many iterations it has, if that is known and not huge. A {@link Window} has some here. */
  public OptionalInt iterations() {
    return iterations(source);
  }

  public static OptionalInt iterations(ForLoop loop) {
    return loop.space()
        .constantCount()
        .filter(count -> count.bitLength() < Integer.SIZE)
        .map(BigInteger::intValue)
        .or(() -> Window.of(loop).map(Window::count))
        .map(OptionalInt::of)
        .orElse(OptionalInt.empty());
  }

  private BigInteger number(Expr end, boolean least) {
    if (end instanceof Expr.Constant known) {
      return Arithmetic.read(known.value(), type(), type().isSigned());
    }
    boolean isExtended =
        end instanceof Expr.Convert convert
            && convert.operand().type() instanceof Type.Word narrow
            && narrow.bits() < type().bits()
            && convert.signed() == narrow.isSigned()
            && (type().isSigned() || !narrow.isSigned());
    Type.Word limits = isExtended ? (Type.Word) end.operands().get(0).type() : type();
    return least ? limits.min() : limits.max();
  }

  /** The counter's values. If all iterations run, the length of an array bounds them too. */
  public WordRange range(boolean runsOut) {
    BigInteger least = number(low, true).add(BigInteger.valueOf(space.low().included() ? 0 : 1));
    BigInteger most =
        number(high, false).subtract(BigInteger.valueOf(space.high().included() ? 0 : 1));
    if (runsOut
        && space.sequence().orElse(null) instanceof Domain.Words words
        && words.first() instanceof Place.Element cell) {
      int cells = ((Type.Array) cell.variable().type()).bytes() / cell.bytes();
      most = most.min(BigInteger.valueOf(cells - 1L));
    }
    // With a single value, the position would fold to a constant, and its addresses would not move.
    return most.compareTo(least) > 0
        ? new WordRange(least, most)
        : new WordRange(least.clearBit(0), least.setBit(0));
  }

  /** Whether the step after the last iteration might wrap the counter. */
  public boolean mayRunOver() {
    if (inclusive() || Math.abs(step) == 1) {
      return inclusive();
    }
    BigInteger start = number(step > 0 ? low : high, true);
    return iterations().isEmpty()
        || !new WordRange(start, start)
            .plus(WordRange.of(0, iterations().getAsInt()).times(BigInteger.valueOf(step)))
            .fits(type().bits(), type().isSigned());
  }

  /** The plain loop over the iterations from that position on. */
  public Statement resumed(Expr position, List<Statement> plain) {
    boolean down = step < 0;
    if (space.counted()) {
      Expr start = as(type(), position);
      return new CountedLoop(
          counter,
          start,
          down ? low : high,
          space.step(),
          down,
          source.spill(),
          plain,
          plainSite());
    }
    Expr next = apply(BinaryOp.ADD, position, Expr.word(1, word));
    Expr from = as(type(), space.from().included() ? position : next);
    return over(new Domain.Range(down ? low : from, down ? from : high, !inclusive()), plain);
  }

  /** The plain loop over a domain, from one position up to and including another. */
  public Statement between(Expr first, Expr last, List<Statement> iteration) {
    Expr least = as(type(), step > 0 ? first : last);
    return over(new Domain.Range(least, as(type(), step > 0 ? last : first), false), iteration);
  }

  private Statement over(Domain rest, List<Statement> iteration) {
    // The body of a loop over a sequence sets the slot itself.
    Optional<Spill> spill = source.spill().map(clause -> new Spill(slot(), clause.span()));
    return new ForEach(Optional.empty(), counter, rest, step < 0, spill, iteration, plainSite());
  }

  private Site plainSite() {
    Site site = source.site();
    return site.withAnnotations(site.annotations().without(KnownAnnotation.VECTOR));
  }

  /** Adds the one iteration at that position. */
  public void iterationAt(Expr position, List<Statement> iteration, CodeBuffer out) {
    out.assign(counter, as(type(), position));
    slot().ifPresent(slot -> out.assign(slot, counter));
    out.addAll(iteration);
  }

  /** What the body finds in the slot of a spill clause. */
  private Optional<Place.Var> slot() {
    return space.slot().filter(slot -> space.sequence().isEmpty());
  }
}
