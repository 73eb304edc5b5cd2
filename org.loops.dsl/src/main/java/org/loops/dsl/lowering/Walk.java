package org.loops.dsl.lowering;

import static org.loops.dsl.ir.Values.as;

import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;

/**
 * The run-time loop over a domain that is not empty. Its position is tested for equality at the
 * bottom, so it never steps out of its type, and element and index end with their last values.
 *
 * @param others what moves along with the position
 * @param turn adds what is done for one element
 */
record Walk(Walker position, List<Walker> others, Consumer<LoweredBlock> turn) {
  /** A variable that starts at {@code first} and changes by {@code stride} with each element. */
  record Walker(Place.Var variable, Expr first, int stride) {
    void start(LoweredBlock out) {
      out.assign(variable, first);
    }

    void advance(LoweredBlock out) {
      BinaryOp op = stride < 0 ? BinaryOp.SUBTRACT : BinaryOp.ADD;
      out.update(variable, op, as(variable.type(), Expr.integer(Math.abs(stride))));
    }
  }

  /** {@code while { turn } (position != last) { step }}. */
  void through(Expr last, LoweredBlock out) {
    all().forEach(walker -> walker.start(out));
    loop(turn, last, all(), out);
  }

  /**
   * {@code while { turn step } (position != end)}, for a position that is set already. It ends one
   * past its last value.
   */
  void until(Expr end, LoweredBlock out) {
    others.forEach(walker -> walker.start(out));
    loop(turn.andThen(position::advance), end, others, out);
  }

  /** {@code while { step turn } (position != last)}, where all start one step early. */
  void after(Expr last, LoweredBlock out) {
    all().forEach(walker -> walker.start(out));
    loop(advancing(all()).andThen(turn), last, List.of(), out);
  }

  private void loop(
      Consumer<LoweredBlock> before, Expr end, List<Walker> between, LoweredBlock out) {
    Place.Var at = position.variable();
    Expr more = Expr.Binary.of(BinaryOp.NOT_EQUAL, at, end, at.type());
    out.loop(at, out.block(before), more, out.block(advancing(between)));
  }

  private static Consumer<LoweredBlock> advancing(List<Walker> walkers) {
    return out -> walkers.forEach(walker -> walker.advance(out));
  }

  private List<Walker> all() {
    return Stream.concat(others.stream(), Stream.of(position)).toList();
  }
}
