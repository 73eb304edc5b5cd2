package org.loops.dsl.lowering.vector.legality;

import java.util.Optional;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.CountedLoop;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.ForLoop;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.ir.analysis.Sum;
import org.loops.dsl.lowering.vector.graph.CodeBuffer;

/**
 * A loop such as {@code for j = start to start + 16}, whose ends are not constants but lie a
 * constant apart. It has that many iterations, or none if its bound wraps.
 */
public record Window(CountedLoop loop, int count) {
  public static Optional<Window> of(ForLoop any) {
    if (!(any instanceof CountedLoop loop
        && loop.counter().type() instanceof Type.Word word
        && Values.folded(loop.step()).equals(Values.ONE)
        && loop.space().constantCount().isEmpty())) {
      return Optional.empty();
    }
    Sum<Object> width =
        sum(loop.space().high().typed(), word)
            .plus(sum(loop.space().low().typed(), word).times(-1));
    long count = width.constant();
    return width.terms().isEmpty() && count > 0 && count < 1L << Math.min(word.bits() - 1, 30)
        ? Optional.of(new Window(loop, (int) count))
        : Optional.empty();
  }

  /** Its terms are the {@link Variable}s in registers. Any other is unlike all the rest. */
  public static Sum<Object> sum(Expr expr, Type.Word word) {
    return Sum.of(
        Values.folded(expr),
        word.bits(),
        part ->
            Sum.term(
                part instanceof Place.Var whole && whole.hasStorage(Storage.REG)
                    ? whole.variable()
                    : new Object()));
  }

  /** Gives the counter its first value. */
  public void start(CodeBuffer out) {
    out.assign(loop.counter(), loop.space().from().typed());
  }

  public Expr hasIterations() {
    return Expr.Binary.of(
        BinaryOp.LESS,
        loop.space().low().typed(),
        loop.space().high().typed(),
        loop.counter().type());
  }
}
