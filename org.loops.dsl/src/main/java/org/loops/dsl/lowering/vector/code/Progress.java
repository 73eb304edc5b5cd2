package org.loops.dsl.lowering.vector.code;

import java.util.List;
import java.util.function.Consumer;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Folding;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Rewriter;
import org.loops.dsl.ir.Values;
import org.loops.dsl.lowering.vector.graph.CodeBuffer;
import org.loops.dsl.lowering.vector.graph.Node;
import org.loops.dsl.lowering.vector.legality.Iteration;
import org.loops.dsl.lowering.vector.legality.Traversal;

/**
 * How far the vector code of a loop has come.
 *
 * @param position the counter of the next iteration
 * @param left the iterations that remain, times the length of a step
 * @param inductions all that moves with the position, and the position itself
 */
record Progress(
    Traversal traversal, Place.Var position, Place.Var left, List<Node.Input> inductions) {
  static Progress of(Iteration iteration, Traversal traversal) {
    List<Node.Input> inductions =
        iteration.inductions().stream().map(each -> (Node.Input) each.detail).toList();
    Place.Var position = (Place.Var) inductions.get(0).place();
    String name = traversal.counter().variable().name() + "_left";
    Place.Var left = CodeBuffer.register(name, position.type(), position.span());
    return new Progress(traversal, position, left, inductions);
  }

  List<Node.Input> cursors() {
    return inductions.subList(1, inductions.size());
  }

  long unit() {
    return Math.abs(traversal.step());
  }

  /** Whether so many iterations remain. */
  Expr has(long iterations) {
    Expr least = Expr.word(iterations * unit(), traversal.word());
    return iterations == 0
        ? new Expr.Truth(true)
        : Values.apply(BinaryOp.GREATER_OR_EQUAL, left, least);
  }

  /** Leaves {@code left} as it is. */
  void advance(long iterations, CodeBuffer out) {
    inductions.forEach(each -> out.advance(each.place(), each.step() * iterations));
  }

  /** As {@link #advance}, where the position is a constant. */
  void advanceCursors(long iterations, CodeBuffer out) {
    cursors().forEach(each -> out.advance(each.place(), each.step() * iterations));
  }

  /** Adds the content with the position replaced by its constant value after so many steps. */
  void at(int iterations, Consumer<CodeBuffer> content, CodeBuffer out) {
    Rewriter substitution =
        new Rewriter() {
          @Override
          public Expr expr(Expr expr) {
            boolean isPosition =
                expr instanceof Place.Var whole && whole.variable().equals(position.variable());
            return isPosition ? traversal.after(iterations) : Folding.step(expr.map(this));
          }
        };
    out.addAll(substitution.block(out.block(content)));
  }

  /** For a loop with a step of 1, and nothing else that moves. */
  void advance(Place.Var iterations, CodeBuffer out) {
    out.update(position, traversal.step() > 0 ? BinaryOp.ADD : BinaryOp.SUBTRACT, iterations);
  }
}
