package org.loops.dsl.lowering.vector.code;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Checkpoint;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Values;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.lowering.vector.graph.CodeBuffer;
import org.loops.dsl.lowering.vector.legality.Iteration;
import org.loops.dsl.lowering.vector.legality.ReadBoundary;
import org.loops.dsl.lowering.vector.legality.Search;
import org.loops.dsl.lowering.vector.plan.VectorPlan;

/**
 * Tells the validator where vector code stands. These hints leave no code.
 *
 * @param folding what would fold the accumulators that are in use into their variables
 */
record Checkpoints(VectorPlan plan, Progress progress, List<Statement> folding) {
  /** Where no block runs. The loop has at least so many more iterations. */
  void here(int sure, CodeBuffer out) {
    add(0, out.constant(0), sure, false, 0, out);
  }

  /** Before blocks for so many iterations. */
  void before(int iterations, CodeBuffer out) {
    boolean readsAhead =
        plan.limits().boundaries().stream().anyMatch(ReadBoundary.OfPage.class::isInstance);
    add(0, out.constant(0), iterations, readsAhead, 0, out);
  }

  /** After the block that starts so many iterations after the position. */
  void after(int start, int length, CodeBuffer out) {
    add(start, out.constant(length), length, false, start + length, out);
  }

  /** After the plain iteration at the position, which has moved the cursors itself. */
  void afterPlain(CodeBuffer out) {
    add(0, out.constant(1), 1, false, 0, out);
  }

  /** Where a search skips the first iterations of a block. */
  void skips(Expr iterations, int length, CodeBuffer out) {
    add(0, iterations, length, false, 0, out);
  }

  private void add(
      int start, Expr iterations, int sure, boolean readsAhead, int done, CodeBuffer out) {
    Expr offset = out.constant(start * plan.traversal().step());
    List<Statement> view = new ArrayList<>(folding);
    view.addAll(out.block(cursors -> progress.advanceCursors(done, cursors)));
    out.add(
        new Checkpoint(
                plan.traversal().source().site().span(),
                Values.apply(BinaryOp.ADD, progress.position(), offset),
                iterations,
                sure,
                readsAhead,
                view,
                carried())
            .toStatement());
  }

  private List<Variable> carried() {
    Iteration iteration = plan.iteration();
    Set<Variable> variables = iteration.upToDate();
    variables.remove(progress.position().variable());
    variables.removeAll(iteration.renamed().keySet());
    iteration.search().flatMap(Search::missing).ifPresent(each -> variables.add(each.variable()));
    return variables.stream().sorted(Comparator.comparing(Variable::name)).toList();
  }
}
