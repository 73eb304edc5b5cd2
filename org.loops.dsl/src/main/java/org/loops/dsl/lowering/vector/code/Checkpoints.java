package org.loops.dsl.lowering.vector.code;

import java.util.function.Function;
import org.loops.dsl.ir.Values;
import org.loops.dsl.ir.Type;
import org.loops.dsl.lowering.vector.graph.Node;
import com.google.common.collect.Streams;
import static org.loops.dsl.ir.Values.apply;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Checkpoint;
import org.loops.dsl.ir.Checkpoint.Mask;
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
 * @param cursors where each of those stood then
 * @param folding what would fold the accumulators that are in use into their variables
 */
record Checkpoints(
    VectorPlan plan, Progress progress, Place.Var start, Place.Var total, List<Place.Var> cursors, List<Statement> folding) {
  static Checkpoints of(VectorPlan plan, Progress progress) {
    List<Place.Var> cursors = progress.cursors().stream().map(each -> note(each.place())).toList();
    return new Checkpoints(plan, progress, note(progress.position()), note(progress.left()), cursors, List.of());
  }

  private static Place.Var note(Place like) {
    return CodeBuffer.register(Checkpoint.NOTE, like.type(), like.span());
  }

  Checkpoints withFolding(List<Statement> statements) {
    return new Checkpoints(plan, progress, start, total, cursors, statements);
  }

  /** Keeps the position, which will not come before that. */
  Place.Var notePosition(CodeBuffer out) {
    Place.Var first = note(progress.position());
    out.add(Checkpoint.note(first, progress.position()));
    return first;
  }

  /** Before the first block of a loop that counts what is left. */
  void begin(CodeBuffer out) {
    out.add(Checkpoint.note(start, progress.position()));
    out.add(Checkpoint.note(total, progress.left()));
    Streams.forEachPair(cursors.stream(), progress.cursors().stream(), (first, cursor) -> out.add(Checkpoint.note(first, cursor.place())));
    join(out);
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

  /** What is left, and where each cursor stands, follow from the position. */
  private List<Expr> counts() {
    Expr way = distance(start, progress.position());
    List<Expr> facts = new ArrayList<>();
    facts.add(apply(BinaryOp.EQUAL, progress.left(), apply(BinaryOp.SUBTRACT, total, way)));
    for (int at = 0; at < cursors.size(); at++) {
      Node.Input cursor = progress.cursors().get(at);
      if (cursor.step() % progress.unit() == 0) {
        Type.Word type = (Type.Word) cursor.place().type();
        Expr moved = apply(BinaryOp.MULTIPLY, Values.as(type, way), Expr.word(cursor.step() / progress.unit(), type));
        facts.add(apply(BinaryOp.EQUAL, cursor.place(), apply(BinaryOp.ADD, cursors.get(at), moved)));
      }
    }
    facts.add(isWithinTotal());
    return facts;
  }

  /** Where no block runs. The loop has at least so many more iterations. */
  void here(int sure, List<Expr> facts, CodeBuffer out) {
    add(at(sure), facts, 0, out);
  }

  /** Where paths meet that have run different blocks. */
  void join(CodeBuffer out) {
    add(at(0).withLeft(progress.left()), counts(), 0, out);
  }

  /** Where a search has moved back to an aligned position. */
  void aligned(CodeBuffer out) {
    add(
        at(0).withLeft(progress.left()).goingBack(true),
        counts(),
        0,
        out);
  }

  /** Where a search that has run out has stepped back. */
  void steppedBack(CodeBuffer out) {
    add(at(1).goingBack(true), List.of(isWithinTotal()), 0, out);
  }

  /** Before blocks for so many iterations. */
  void before(int iterations, List<Expr> facts, CodeBuffer out) {
    add(ahead(iterations), facts, 0, out);
  }

  /** At the head of a loop that counts what is left, and whose blocks do so many iterations. */
  void atHead(int iterations, CodeBuffer out) {
    List<Expr> facts = counts();
facts.add(progress.has(iterations));
    add(ahead(iterations).withLeft(progress.left()), facts, 0, out);
  }

  /** Before a last block, which repeats some iterations. */
  void beforeOverlap(int length, CodeBuffer out) {
    add(ahead(length).goingBack(true), List.of(isWithinTotal()), 0, out);
  }

  /** After the block that starts so many iterations after the position. */
  void after(int first, int length, Optional<Mask> hits, CodeBuffer out) {
    Expr from =
        apply(BinaryOp.ADD, progress.position(), out.constant(first * plan.traversal().step()));
    Stretch block = Stretch.at(from, length).withDone(length, hits);
    add(block.goingBack(first % length != 0), List.of(), first + length, out);
  }

  /** After the plain iteration at the position, which has moved the cursors itself. */
  void afterPlain(CodeBuffer out) {
    add(at(1).withDone(1, Optional.empty()), List.of(), 0, out);
  }

  /** Where a search is about to skip to the first hit of a block, as that code counts. */
  void skips(int length, Mask hits, Function<CodeBuffer, Place.Var> counting, CodeBuffer out) {
    List<Expr> skipped = new ArrayList<>();
    List<Statement> code = out.block(each -> skipped.add(counting.apply(each)));
    Expr way = distance(start, progress.position());
    Expr end = apply(BinaryOp.ADD, way, out.constant(length));
    List<Expr> facts = List.of(apply(BinaryOp.LESS, way, end), apply(BinaryOp.LESS_OR_EQUAL, end, total));
    Stretch block = at(length).withDone(0, Optional.of(hits.withSkipped(skipped.get(0))));
    withFolding(code).add(block, facts, 0, out);
  }

  private Stretch at(int sure) {
    return Stretch.at(progress.position(), sure);
  }

  private Stretch ahead(int iterations) {
    return at(iterations)
        .readingAhead(
            plan.limits().boundaries().stream().anyMatch(ReadBoundary.OfPage.class::isInstance));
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
