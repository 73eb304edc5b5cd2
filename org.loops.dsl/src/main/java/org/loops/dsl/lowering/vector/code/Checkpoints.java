package org.loops.dsl.lowering.vector.code;

import static org.loops.dsl.ir.Values.apply;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Checkpoint;
import org.loops.dsl.ir.Checkpoint.Stretch;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.lowering.vector.graph.CodeBuffer;
import org.loops.dsl.lowering.vector.legality.Iteration;
import org.loops.dsl.lowering.vector.legality.ReadBoundary;
import org.loops.dsl.lowering.vector.legality.Search;
import org.loops.dsl.lowering.vector.plan.VectorPlan;

/**
 * Tells the validator where vector code stands. These hints leave no code.
 *
 * @param start the position at which the blocks began
 * @param total what was left for them then
 * @param folding what would fold the accumulators that are in use into their variables
 */
record Checkpoints(
    VectorPlan plan, Progress progress, Place.Var start, Place.Var total, List<Statement> folding) {
  static Checkpoints of(VectorPlan plan, Progress progress) {
    return new Checkpoints(plan, progress, note(progress), note(progress), List.of());
  }

  private static Place.Var note(Progress progress) {
    Place.Var like = progress.position();
    return CodeBuffer.register(Checkpoint.NOTE, like.type(), like.span());
  }

  Checkpoints withFolding(List<Statement> statements) {
    return new Checkpoints(plan, progress, start, total, statements);
  }

  /** Keeps the position, which will not come before that. */
  Place.Var notePosition(CodeBuffer out) {
    Place.Var first = note(progress);
    out.add(Checkpoint.note(first, progress.position()));
    return first;
  }

  /** Before the first block of a loop that counts what is left. */
  void begin(CodeBuffer out) {
    out.add(Checkpoint.note(start, progress.position()));
    out.add(Checkpoint.note(total, progress.left()));
  }

  /** How far the second position is after the first. */
  Expr distance(Expr first, Expr second) {
    return plan.traversal().step() > 0
        ? apply(BinaryOp.SUBTRACT, second, first)
        : apply(BinaryOp.SUBTRACT, first, second);
  }

  Expr isWithinTotal() {
    return apply(BinaryOp.LESS_OR_EQUAL, distance(start, progress.position()), total);
  }

  private Expr isCounted() {
    Expr rest = apply(BinaryOp.SUBTRACT, total, distance(start, progress.position()));
    return apply(BinaryOp.EQUAL, progress.left(), rest);
  }

  /** Where no block runs. The loop has at least so many more iterations. */
  void here(int sure, List<Expr> facts, CodeBuffer out) {
    add(stretch(0, out.constant(0), sure, false, out), facts, 0, out);
  }

  /** Where paths meet that have run different blocks. */
  void join(CodeBuffer out) {
    here(0, List.of(isCounted(), isWithinTotal()), out);
  }

  /** What holds at the head of a loop whose blocks do so many iterations. */
  List<Expr> ofLoop(int iterations) {
    return List.of(isCounted(), isWithinTotal(), progress.has(iterations));
  }

  /** Before blocks for so many iterations. */
  void before(int iterations, List<Expr> facts, CodeBuffer out) {
    boolean readsAhead =
        plan.limits().boundaries().stream().anyMatch(ReadBoundary.OfPage.class::isInstance);
    add(stretch(0, out.constant(0), iterations, readsAhead, out), facts, 0, out);
  }

  /** After the block that starts so many iterations after the position. */
  void after(int first, int length, CodeBuffer out) {
    add(stretch(first, out.constant(length), length, false, out), List.of(), first + length, out);
  }

  /** After the plain iteration at the position, which has moved the cursors itself. */
  void afterPlain(CodeBuffer out) {
    add(stretch(0, out.constant(1), 1, false, out), List.of(), 0, out);
  }

  /** Where a search is about to skip the first iterations of a block. */
  void skips(Expr iterations, int length, CodeBuffer out) {
    add(stretch(0, iterations, length, false, out), List.of(), 0, out);
  }

  private Stretch stretch(int first, Expr done, int sure, boolean readsAhead, CodeBuffer out) {
    Expr offset = out.constant(first * plan.traversal().step());
    return new Stretch(apply(BinaryOp.ADD, progress.position(), offset), done, sure, readsAhead);
  }

  /** The cursors lag by so many iterations. */
  private void add(Stretch stretch, List<Expr> facts, int lag, CodeBuffer out) {
    List<Statement> view = new ArrayList<>(folding);
    view.addAll(out.block(cursors -> progress.advanceCursors(lag, cursors)));
    out.add(
        new Checkpoint(plan.traversal().source().site().span(), stretch, facts, view, carried())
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
