package org.loops.dsl.interpreter;

import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.ir.Arithmetic;
import org.loops.dsl.ir.CountedLoop;
import org.loops.dsl.ir.Domain;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.ForEach;
import org.loops.dsl.ir.ForLoop.Spill;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Quantified;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;

/**
 * Every kind of loop, as the manual defines it. Whether it is unrolled makes no difference. It does
 * not use a loop's {@code IterationSpace}, so that tests can hold that to a second reading.
 */
record LoopRunner(CallFrame frame) {

  void run(Statement.While loop) {
    frame.block(loop.before());
    for (long iteration = 0; frame.expressions().holds(loop.condition()); iteration++) {
      frame.iteration(iteration, loop.body());
      frame.block(loop.before());
    }
  }

  void run(Statement.For loop) {
    BigInteger start = number(Type.INT, loop.start());
    BigInteger step = BigInteger.valueOf(loop.down() ? -1 : 1);
    countIntegers(loop.counter(), start, number(Type.INT, loop.bound()), step, loop.body());
  }

  void run(CountedLoop loop) {
    Type type = loop.counter().type();
    BigInteger start = number(type, loop.start());
    BigInteger bound = number(type, loop.bound());
    BigInteger size = number(Type.INT, loop.step());
    if (size.signum() <= 0) {
      throw frame.stop(Code.BAD_STEP, "the step must be positive, but it is " + size);
    }
    BigInteger step = loop.down() ? size.negate() : size;
    if (!(type instanceof Type.Word word)) {
      countIntegers(loop.counter(), start, bound, step, loop.body());
      return;
    }
    BigInteger value = start;
    set(loop.counter(), value);
    for (long iteration = 0; isBefore(value, bound, step); iteration++) {
      spill(loop.spill(), value);
      frame.iteration(iteration, loop.body());
      value = value.add(step);
      value = word.holds(value) ? value : bound;
      set(loop.counter(), value);
    }
  }

  /** Jasmin's own loop, which sets the counter only at the start of an iteration. */
  private void countIntegers(
      Place counter, BigInteger start, BigInteger bound, BigInteger step, List<Statement> body) {
    long iteration = 0;
    for (BigInteger value = start; isBefore(value, bound, step); value = value.add(step)) {
      set(counter, value);
      frame.iteration(iteration++, body);
    }
  }

  private static boolean isBefore(BigInteger value, BigInteger bound, BigInteger step) {
    return bound.compareTo(value) == step.signum();
  }

  void run(ForEach loop) {
    visit(loop, () -> false);
  }

  boolean holds(Quantified quantified) {
    BigInteger needed =
        quantified.atLeast().map(count -> number(count.type(), count)).orElse(BigInteger.ONE);
    boolean stops = quantified.stopsEarly();
    AtomicLong found = new AtomicLong();
    BooleanSupplier isDecided = () -> BigInteger.valueOf(found.get()).compareTo(needed) >= 0;
    if (!stops || needed.signum() > 0) {
      visit(
          quantified.loop(),
          () -> {
            boolean answer = frame.expressions().holds(quantified.condition());
            if ((stops ? frame.branches(answer) : answer) == quantified.sought()) {
              found.incrementAndGet();
            }
            return stops && isDecided.getAsBoolean();
          });
    }
    boolean isDecidedByElement = stops && isDecided.getAsBoolean() && needed.signum() > 0;
    if (!isDecidedByElement) {
      erase(quantified.loop());
    }
    return isDecided.getAsBoolean() == quantified.earlyAnswer();
  }

  /** Runs the body on each element in order, and after each asks whether that was the last. */
  private void visit(ForEach loop, BooleanSupplier isLast) {
    Elements elements = elements(loop.domain(), loop.element().type());
    if (elements.count().signum() <= 0) {
      erase(loop);
    }
    for (long iteration = 0;
        elements.count().compareTo(BigInteger.valueOf(iteration)) > 0;
        iteration++) {
      BigInteger index =
          loop.reversed()
              ? elements.count().subtract(BigInteger.valueOf(iteration + 1))
              : BigInteger.valueOf(iteration);
      BigInteger element = elements.at().apply(index);
      set(loop.element(), element);
      loop.index().ifPresent(place -> set(place, index));
      spill(loop.spill(), loop.domain() instanceof Domain.Range ? element : index);
      frame.iteration(iteration, loop.body());
      if (isLast.getAsBoolean()) {
        return;
      }
    }
  }

  private void erase(ForEach loop) {
    frame.store().erase(loop.element());
    loop.index().ifPresent(frame.store()::erase);
  }

  /** A domain whose elements are read only when they are asked for, by their positions. */
  private record Elements(BigInteger count, UnaryOperator<BigInteger> at) {}

  private Elements elements(Domain domain, Type type) {
    if (domain instanceof Domain.Range range) {
      BigInteger low = number(type, range.low());
      BigInteger distance = number(type, range.high()).subtract(low);
      return new Elements(range.halfOpen() ? distance : distance.add(BigInteger.ONE), low::add);
    }
    if (domain instanceof Domain.Cells cells) {
      Place.Named array = (Place.Named) cells.array();
      Type.Array shape = (Type.Array) array.type();
      Type.Word cell = shape.element();
      return new Elements(
          BigInteger.valueOf(shape.length()),
          at ->
              Arithmetic.read(frame.store().readCell(array, at.intValue()), cell, cell.isSigned()));
    }
    if (domain instanceof Domain.Words words) {
      return new Elements(
          number(words.count().type(), words.count()),
          at -> number(words.first().type(), words.at(Values.integer(at))));
    }
    List<Expr> items = ((Domain.Listed) domain).operands();
    return new Elements(
        BigInteger.valueOf(items.size()), at -> number(type, items.get(at.intValue())));
  }

  private void spill(Optional<Spill> clause, BigInteger position) {
    clause.flatMap(Spill::slot).ifPresent(slot -> set(slot, position));
  }

  private BigInteger number(Type type, Expr expr) {
    return frame.expressions().numberAt(type, expr);
  }

  private void set(Place place, BigInteger value) {
    frame.store().write(place, new RuntimeValue.Numeric(value));
  }
}
