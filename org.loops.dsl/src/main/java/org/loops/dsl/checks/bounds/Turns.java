package org.loops.dsl.checks.bounds;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.loops.dsl.ir.Arithmetic;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.CountedLoop;
import org.loops.dsl.ir.Domain;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.ForEach;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Shapes;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.ir.Variable;

/**
 * The first and the last turn of a loop with constant bounds, as the values that its variables have
 * there. There are none if it never runs.
 */
record Turns(Statement loop, List<Map<Variable, BigInteger>> ends, boolean isUnrolled) {

  /** Gives nothing if the bounds are not constants. The statement before may start a counter. */
  static Optional<Turns> of(Statement statement, Optional<Statement> previous) {
    if (statement instanceof Statement.For loop) {
      return counted(
              loop,
              loop.counter(),
              loop.start(),
              loop.bound(),
              Expr.integer(loop.down() ? -1 : 1),
              true)
          .filter(turns -> !Statement.written(loop.body()).contains(loop.counter().variable()));
    }
    if (statement instanceof CountedLoop loop) {
      Expr step = loop.down() ? Values.minus(Values.ZERO, loop.step()) : loop.step();
      return counted(loop, loop.counter(), loop.start(), loop.bound(), step, loop.isUnrolled())
          .filter(turns -> !Statement.written(loop.body()).contains(loop.counter().variable()));
    }
    if (statement instanceof ForEach loop) {
      return each(loop);
    }
    return statement instanceof Statement.While loop
            && previous.orElse(null) instanceof Statement.Assign start
        ? spelledOut(loop, start)
        : Optional.empty();
  }

  private static Optional<Turns> counted(
      Statement loop, Place.Var counter, Expr start, Expr bound, Expr step, boolean isUnrolled) {
    Optional<BigInteger> first = number(start, counter.type());
    Optional<BigInteger> end = number(bound, counter.type());
    Optional<BigInteger> stride = number(step, Type.INT).filter(each -> each.signum() != 0);
    if (first.isEmpty() || end.isEmpty() || stride.isEmpty()) {
      return Optional.empty();
    }
    BigInteger distance = end.get().subtract(first.get());
    if (distance.signum() != stride.get().signum()) {
      return Optional.of(new Turns(loop, List.of(), isUnrolled));
    }
    BigInteger steps = distance.abs().subtract(BigInteger.ONE).divide(stride.get().abs());
    BigInteger last = first.get().add(steps.multiply(stride.get()));
    Variable variable = counter.variable();
    return Optional.of(
        new Turns(
            loop, List.of(Map.of(variable, first.get()), Map.of(variable, last)), isUnrolled));
  }

  private static Optional<Turns> each(ForEach loop) {
    Optional<BigInteger> low = Optional.empty();
    Optional<BigInteger> count;
    if (loop.domain() instanceof Domain.Range range) {
      low = number(range.low(), loop.element().type());
      count =
          low.flatMap(
                  start ->
                      number(range.high(), loop.element().type()).map(high -> high.subtract(start)))
              .map(distance -> range.halfOpen() ? distance : distance.add(BigInteger.ONE));
    } else if (loop.domain() instanceof Domain.Cells cells) {
      count = number(cells.asWords().count(), Type.INT);
    } else if (loop.domain() instanceof Domain.Words words) {
      count = number(words.count(), words.count().type());
    } else {
      count = Optional.of(BigInteger.valueOf(loop.domain().operands().size()));
    }
    if (count.isEmpty()) {
      return Optional.empty();
    }
    List<Map<Variable, BigInteger>> ends = new ArrayList<>();
    for (BigInteger position : List.of(BigInteger.ZERO, count.get().subtract(BigInteger.ONE))) {
      Map<Variable, BigInteger> values = new LinkedHashMap<>();
      loop.index().ifPresent(index -> values.put(index.variable(), position));
      low.ifPresent(start -> values.put(loop.element().variable(), start.add(position)));
      ends.add(values);
    }
    return Optional.of(
        new Turns(loop, count.get().signum() > 0 ? ends : List.of(), loop.isUnrolled()));
  }

  /** {@code i = a; while (i < b) { ...; i += c; }}, where nothing else writes {@code i}. */
  private static Optional<Turns> spelledOut(Statement.While loop, Statement.Assign start) {
    List<Statement> body = loop.body();
    if (start.target() instanceof Place.Var counter
        && counter.type() instanceof Type.Word type
        && loop.before().isEmpty()
        && loop.condition() instanceof Expr.Binary test
        && (test.op() == BinaryOp.LESS || test.op() == BinaryOp.LESS_OR_EQUAL)
        && isOn(test, counter)
        && test.signed() == type.isSigned()
        && !body.isEmpty()
        && body.get(body.size() - 1) instanceof Statement.Assign next
        && Shapes.of(next.target()).equals(Shapes.of(counter))
        && next.value() instanceof Expr.Binary sum
        && sum.op() == BinaryOp.ADD
        && isOn(sum, counter)
        && number(sum.right(), type).filter(step -> step.signum() > 0).isPresent()
        && !Statement.written(body.subList(0, body.size() - 1)).contains(counter.variable())) {
      long slack = test.op() == BinaryOp.LESS ? 0 : 1;
      return number(test.right(), type)
          .map(limit -> limit.add(BigInteger.valueOf(slack)).min(type.max()))
          .flatMap(
              bound ->
                  counted(
                      loop,
                      counter,
                      start.value(),
                      Values.integer(bound),
                      Values.integer(number(sum.right(), type).orElseThrow()),
                      false));
    }
    return Optional.empty();
  }

  private static boolean isOn(Expr.Binary node, Place.Var counter) {
    return node.lanes() == 1
        && node.operandType().equals(counter.type())
        && Shapes.of(node.left()).equals(Shapes.of(counter));
  }

  static Optional<BigInteger> number(Expr expr, Type type) {
    return Values.folded(expr) instanceof Expr.Constant known
        ? Optional.of(
            Arithmetic.read(known.value(), type, type instanceof Type.Word word && word.isSigned()))
        : Optional.empty();
  }
}
