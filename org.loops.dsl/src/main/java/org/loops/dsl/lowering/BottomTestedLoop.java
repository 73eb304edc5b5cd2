package org.loops.dsl.lowering;

import static org.loops.dsl.ir.Values.as;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.lowering.block.LoweredBlock;

/**
 * The run-time loop over a domain that is not empty. Its position is tested for equality at the
 * bottom, so it never steps out of its type, and element and index end with their last values.
 *
 * @param others the variables that move along with the position
 * @param body adds what is done for one element
 */
record BottomTestedLoop(Induction position, List<Induction> others, Consumer<LoweredBlock> body) {
  /** A variable that starts at {@code first} and changes by {@code stride} with each element. */
  record Induction(Place.Var variable, Expr first, int stride) {
    void start(LoweredBlock out) {
      out.assign(variable, first);
    }

    void advance(LoweredBlock out) {
      BinaryOp op = stride < 0 ? BinaryOp.SUBTRACT : BinaryOp.ADD;
      out.update(variable, op, as(variable.type(), Expr.integer(Math.abs(stride))));
    }
  }

  /** {@code while { body } (position != last) { step }}. */
  void through(Expr last, LoweredBlock out) {
    all().forEach(each -> each.start(out));
    loop(body, last, all(), out);
  }

  /**
   * {@code while { body step } (position != end)}, for a position that is set already. It ends one
   * past its last value.
   */
  void until(Expr end, LoweredBlock out) {
    others.forEach(each -> each.start(out));
    loop(body.andThen(position::advance), end, others, out);
  }

  /** {@code while { step body } (position != last)}, where all start one step early. */
  void after(Expr last, LoweredBlock out) {
    all().forEach(each -> each.start(out));
    loop(advancing(all()).andThen(body), last, List.of(), out);
  }

  private void loop(
      Consumer<LoweredBlock> before, Expr end, List<Induction> between, LoweredBlock out) {
    Place.Var at = position.variable();
    Expr more = Expr.Binary.of(BinaryOp.NOT_EQUAL, at, end, at.type());
    out.loop(Optional.of(at.variable()), out.block(before), more, out.block(advancing(between)));
  }

  private static Consumer<LoweredBlock> advancing(List<Induction> variables) {
    return out -> variables.forEach(each -> each.advance(out));
  }

  private List<Induction> all() {
    return Stream.concat(others.stream(), Stream.of(position)).toList();
  }
}
