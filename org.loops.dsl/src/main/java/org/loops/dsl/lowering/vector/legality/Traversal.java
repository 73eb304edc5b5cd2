package org.loops.dsl.lowering.vector.legality;

import static org.loops.dsl.ir.Type.Word.U64;
import static org.loops.dsl.ir.Values.apply;
import static org.loops.dsl.ir.Values.as;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import org.loops.dsl.ir.Arithmetic;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.CountedLoop;
import org.loops.dsl.ir.Domain;
import org.loops.dsl.ir.Effects;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Folding;
import org.loops.dsl.ir.ForEach;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Rewriter;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Spill;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.lowering.vector.graph.CodeBuffer;
import org.loops.dsl.lowering.vector.graph.WrappedInterval;

/**
 * Any run-time loop as a counter that steps between two ends, so that it can be resumed half way. A
 * loop over cells counts their positions, and its body starts by fetching the element.
 *
 * @param low the lesser end, whichever way the counter goes
 * @param inclusive whether both ends are visited
 * @param step negative if the counter goes down
 * @param source the loop as it was written
 */
public record Traversal(
    Place.Var counter,
    Expr low,
    Expr high,
    boolean inclusive,
    long step,
    List<Statement> body,
    Statement source) {
  /**
   * With no longer step, a loop cannot reach a distance at which its count of iterations overflows.
   */
  static final int LONGEST_STEP = 1 << 16;

  /** Adds what must be kept from before the loop. */
  public static Traversal of(Statement loop, CodeBuffer out) {
    return loop instanceof CountedLoop counted ? counted(counted, out) : each((ForEach) loop, out);
  }

  private static Traversal counted(CountedLoop loop, CodeBuffer out) {
    Type type = loop.counter().type();
    if (!(Values.folded(loop.step()) instanceof Expr.Constant step)
        || step.value().compareTo(BigInteger.valueOf(LONGEST_STEP)) > 0) {
      throw Refusals.unsupported(
          loop.site(),
          "a step that is not a constant of at most " + LONGEST_STEP,
          "count in steps of 1, and multiply");
    }
    Expr start = end(loop.start(), type);
    // The plain loop, too, compares with a lone variable where it lies.
    Expr written = end(loop.bound(), type);
    Expr bound = written instanceof Place ? written : fixed(written, Set.of(), out);
    long stride = step.value().longValue();
    return loop.down()
        ? new Traversal(loop.counter(), bound, start, false, -stride, loop.body(), loop)
        : new Traversal(loop.counter(), start, bound, false, stride, loop.body(), loop);
  }

  private static Traversal each(ForEach loop, CodeBuffer out) {
    int step = loop.reversed() ? -1 : 1;
    Set<Variable> own = Effects.within(loop.withBody(List.of())).writes();
    UnaryOperator<Expr> fixed = value -> fixed(value, own, out);
    List<Statement> body = new ArrayList<>();
    BiConsumer<Place, Expr> set =
        (target, value) ->
            body.add(new Statement.Assign(target, as(target.type(), value), out.site()));
    if (loop.domain() instanceof Domain.Range range) {
      Place.Var element = loop.element();
      Expr low = fixed.apply(end(range.low(), element.type()));
      Expr high = fixed.apply(end(range.high(), element.type()));
      loop.index()
          .ifPresent(
              index -> set.accept(index, apply(BinaryOp.SUBTRACT, as(U64, element), as(U64, low))));
      body.addAll(loop.body());
      return new Traversal(element, low, high, !range.halfOpen(), step, List.copyOf(body), loop);
    }
    Domain.Words given =
        loop.domain() instanceof Domain.Cells cells
            ? cells.asWords()
            : (Domain.Words) loop.domain();
    Place first =
        given
            .first()
            .map(
                new Rewriter() {
                  @Override
                  public Expr expr(Expr start) {
                    return fixed.apply(start);
                  }
                });
    boolean signed =
        !(given.count().type() instanceof Type.Word word)
            ? !(Values.folded(given.count()) instanceof Expr.Constant known)
                || known.value().signum() < 0
            : word.isSigned();
    Type type = signed ? new Type.Word(Long.SIZE, Type.Flavour.SIGNED) : U64;
    Place.Var position = out.register(loop.element().variable().name() + "_at", type);
    set.accept(loop.element(), new Domain.Words(first, given.count()).at(Values.asInt(position)));
    loop.index().ifPresent(index -> set.accept(index, position));
    loop.spill().flatMap(Spill::slot).ifPresent(slot -> set.accept(slot, position));
    body.addAll(loop.body());
    return new Traversal(
        position,
        as(type, Values.ZERO),
        fixed.apply(Values.folded(as(type, given.count()))),
        false,
        step,
        List.copyOf(body),
        loop);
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
    return mayChange
        ? as(
            value.type(),
            out.hold("end", value.type() instanceof Type.Int ? Values.asAddress(value) : value))
        : value;
  }

  /** Whether it, or the array that it points to, lies in memory that can be written. */
  public static boolean isInMemory(Variable variable) {
    return variable.storage() == Storage.STACK || variable.storage().isPointer();
  }

  private static Expr end(Expr value, Type type) {
    return Values.folded(Folding.narrowed(value, type));
  }

  private Type.Word type() {
    return (Type.Word) counter.type();
  }

  /** Whether the first value is the one below the high end. */
  private boolean startsBelowHigh() {
    return step < 0 && !inclusive && source instanceof ForEach;
  }

  /** The counter's first value in 64 bits. */
  public Expr first() {
    Expr end = as(U64, step > 0 ? low : high);
    return startsBelowHigh() ? apply(BinaryOp.SUBTRACT, end, Expr.word(1, U64)) : end;
  }

  /** The counter's last value in 64 bits, in a loop over a domain. */
  public Expr last() {
    Expr end = as(U64, step > 0 ? high : low);
    return step > 0 && !inclusive ? apply(BinaryOp.SUBTRACT, end, Expr.word(1, U64)) : end;
  }

  /** The counter after so many iterations, in 64 bits. */
  public Expr after(int iterations) {
    return apply(BinaryOp.ADD, first(), Expr.word(iterations * step, U64));
  }

  public Expr hasIterations() {
    return Values.folded(
        Expr.Binary.of(inclusive ? BinaryOp.LESS_OR_EQUAL : BinaryOp.LESS, low, high, type()));
  }

  /**
   * What, added to the distance between the ends, gives the iterations times the step, and less
   * than a step.
   */
  public long padding() {
    return inclusive ? 1 : Math.abs(step) - 1;
  }

  /** How many iterations it has, if that is known and not huge. */
  public OptionalInt iterations() {
    if (!(low instanceof Expr.Constant && high instanceof Expr.Constant)) {
      return OptionalInt.empty();
    }
    BigInteger count =
        number(high, false)
            .subtract(number(low, true))
            .add(BigInteger.valueOf(padding()))
            .divide(BigInteger.valueOf(Math.abs(step)))
            .max(BigInteger.ZERO);
    return count.bitLength() < Integer.SIZE
        ? OptionalInt.of(count.intValue())
        : OptionalInt.empty();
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

  /**
   * The values that the counter has in the iterations. If all of them run, an array bounds those.
   */
  public WrappedInterval range(boolean runsOut) {
    boolean skipsLow = step < 0 && source instanceof CountedLoop;
    BigInteger least = number(low, true).add(BigInteger.valueOf(skipsLow ? 1 : 0));
    BigInteger most =
        number(high, false).subtract(BigInteger.valueOf(inclusive || skipsLow ? 0 : 1));
    if (runsOut
        && source instanceof ForEach loop
        && loop.domain() instanceof Domain.Words words
        && words.first() instanceof Place.Element cell) {
      most =
          most.min(
              BigInteger.valueOf(
                  ((Type.Array) cell.variable().type()).bytes() / cell.bytes() - 1L));
    }
    return new WrappedInterval(least, most.max(least));
  }

  /**
   * Whether the value after the last might not fit the counter, or might seem to lie within the
   * ends.
   */
  public boolean mayRunOver() {
    if (inclusive || Math.abs(step) == 1) {
      return inclusive;
    }
    return iterations().isEmpty()
        || !new WrappedInterval(
                number(step > 0 ? low : high, true), number(step > 0 ? low : high, true))
            .plus(WrappedInterval.of(0, iterations().getAsInt()).times(BigInteger.valueOf(step)))
            .fits(type().bits(), type().isSigned());
  }

  /** The plain loop over the iterations from that 64-bit position on. */
  public Statement resumed(Expr position, List<Statement> iteration) {
    if (source instanceof CountedLoop loop) {
      return new CountedLoop(
          counter,
          as(type(), position),
          loop.down() ? low : high,
          loop.step(),
          loop.down(),
          loop.spill(),
          iteration,
          plainSite());
    }
    Expr from =
        as(type(), startsBelowHigh() ? apply(BinaryOp.ADD, position, Expr.word(1, U64)) : position);
    return over(
        step > 0
            ? new Domain.Range(from, high, !inclusive)
            : new Domain.Range(low, from, !inclusive),
        iteration);
  }

  /** The plain loop over a domain, from one 64-bit position up to and including another. */
  public Statement between(Expr first, Expr last, List<Statement> iteration) {
    return over(
        new Domain.Range(
            as(type(), step > 0 ? first : last), as(type(), step > 0 ? last : first), false),
        iteration);
  }

  private Statement over(Domain rest, List<Statement> iteration) {
    ForEach loop = (ForEach) source;
    Optional<Spill> spill =
        loop.domain() instanceof Domain.Range
            ? loop.spill()
            : loop.spill().map(clause -> new Spill(Optional.empty(), clause.span()));
    return new ForEach(Optional.empty(), counter, rest, step < 0, spill, iteration, plainSite());
  }

  private Site plainSite() {
    return source
        .site()
        .withAnnotations(source.site().annotations().without(KnownAnnotation.VECTOR));
  }

  /** Adds the one iteration at that 64-bit position. */
  public void iterationAt(Expr position, List<Statement> iteration, CodeBuffer out) {
    out.assign(counter, as(type(), position));
    slot().ifPresent(slot -> out.assign(slot, counter));
    out.addAll(iteration);
  }

  /** What the body finds in the slot of a spill clause. */
  private Optional<Place.Var> slot() {
    return source instanceof CountedLoop loop
        ? loop.spill().flatMap(Spill::slot)
        : ((ForEach) source)
            .spill()
            .flatMap(Spill::slot)
            .filter(slot -> ((ForEach) source).domain() instanceof Domain.Range);
  }
}
