package org.loops.dsl.checks.bounds;

import java.math.BigInteger;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.loops.dsl.ir.Arithmetic;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.CountedLoop;
import org.loops.dsl.ir.Effects;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Folding;
import org.loops.dsl.ir.ForLoop;
import org.loops.dsl.ir.IterationSpace;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Shapes;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.ir.Variable;

/**
 * The first and the last iteration of a loop with constant bounds, as the constants that its
 * variables have there. For {@code for i, x in (3..5)} they are {@code {x = 3, i = 0}} and {@code
 * {x = 5, i = 2}}. There are none if the loop never runs.
 */
record ExtremeIterations(Statement loop, List<Map<Variable, BigInteger>> ends) {
  /** Gives nothing if the bounds are not constants. The statement before may start a counter. */
  static Optional<ExtremeIterations> of(Statement statement, Optional<Statement> previous) {
    if (statement instanceof Statement.While loop
        && previous.orElse(null) instanceof Statement.Assign start) {
      return asCounted(loop, start).flatMap(counted -> of(loop, counted));
    }
    return statement instanceof ForLoop loop ? of(loop, loop) : Optional.empty();
  }

  boolean isUnrolled() {
    return loop instanceof ForLoop form && form.isUnrolled();
  }

  private static Optional<ExtremeIterations> of(Statement written, ForLoop loop) {
    IterationSpace space = loop.space();
    Optional<BigInteger> count = space.constantCount();
    if (count.isEmpty()
        || Effects.within(loop.body()).writes().contains(space.element().variable())) {
      return Optional.empty();
    }
    BigInteger last = count.get().subtract(BigInteger.ONE);
    List<BigInteger> ends = last.signum() < 0 ? List.of() : List.of(BigInteger.ZERO, last);
    return Optional.of(
        new ExtremeIterations(written, ends.stream().map(end -> constants(space, end)).toList()));
  }

  private static Map<Variable, BigInteger> constants(IterationSpace space, BigInteger iteration) {
    Map<Variable, BigInteger> values = new LinkedHashMap<>();
    for (IterationSpace.Binding each : space.bindings(space.position(Values.integer(iteration)))) {
      number(each.value(), each.variable().type())
          .ifPresent(value -> values.put(each.variable().variable(), value));
    }
    return values;
  }

  /** Reads {@code i = a; while (i < b) { ...; i += c; }} as {@code for i = a to b, c}. */
  private static Optional<ForLoop> asCounted(Statement.While loop, Statement.Assign start) {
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
        && isOn(sum, counter)) {
      BigInteger slack = test.op() == BinaryOp.LESS ? BigInteger.ZERO : BigInteger.ONE;
      Expr step = Values.asInt(Folding.narrowed(sum.right(), type));
      Expr from = start.value();
      Site site = loop.site();
      List<Statement> rest = body.subList(0, body.size() - 1);
      return number(test.right(), type)
          .map(limit -> new Expr.Constant(limit.add(slack).min(type.max()), type))
          .map(to -> new CountedLoop(counter, from, to, step, false, Optional.empty(), rest, site));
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
        ? Optional.of(Arithmetic.read(known.value(), type, Type.isSigned(type)))
        : Optional.empty();
  }
}
