package org.loops.dsl.lowering.vector.code;

import static org.loops.dsl.ir.Values.apply;

import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.ir.analysis.Checkpoint;
import org.loops.dsl.ir.analysis.Checkpoint.Mask;
import org.loops.dsl.ir.analysis.Checkpoint.Stretch;
import org.loops.dsl.ir.analysis.Checkpoint.Trait;
import org.loops.dsl.lowering.vector.graph.CodeBuffer;
import org.loops.dsl.lowering.vector.graph.Node;
import org.loops.dsl.lowering.vector.legality.Dependences.Hazard;
import org.loops.dsl.lowering.vector.legality.Iteration;
import org.loops.dsl.lowering.vector.legality.ReadBoundary;
import org.loops.dsl.lowering.vector.legality.ReadBoundary.OfPage;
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
    VectorPlan plan,
    Progress progress,
    Place.Var start,
    Place.Var total,
    List<Place.Var> cursors,
    List<Statement> folding) {
  static Checkpoints of(VectorPlan plan, Progress progress) {
    List<Place.Var> cursors = progress.cursors().stream().map(each -> note(each.place())).toList();
    return new Checkpoints(
        plan, progress, note(progress.position()), note(progress.left()), cursors, List.of());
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

  void enter(CodeBuffer out) {
    add(at(0).with(Trait.ENTERS, true), List.of(), 0, out);
  }

  /** Before the first block of a loop that counts what is left. */
  void begin(CodeBuffer out) {
    out.add(Checkpoint.note(start, progress.position()));
    out.add(Checkpoint.note(total, progress.left()));
    Streams.forEachPair(
        cursors.stream(),
        progress.cursors().stream(),
        (first, cursor) -> out.add(Checkpoint.note(first, cursor.place())));
    List<Expr> facts = counts();
    List<Statement> view =
        out.block(code -> pages().forEach(page -> facts.add(hasRoom(page, page.address(code)))));
    boolean measures =
        plan.limits().boundaries().isEmpty()
            && !plan.hazards().stream().allMatch(Hazard::keepsDistance);
    Stretch first =
        at(pages().isEmpty() ? 0 : 1)
            .with(Trait.BEGINS, true)
            .with(Trait.MEASURES, measures || spare() > 0 || LoopCode.guardsPlainLoop(plan))
            .with(Trait.PAGES, !pages().isEmpty())
            .with(Trait.EARLIER_PAGES, plan.limits().peelsFirst());
    withFolding(view).add(measured(first), facts, 0, out);
    if (measures) {
      here(
          0,
          List.of(apply(BinaryOp.LESS, total, word(Math.min(progress.unit(), 1 << 12) << 49))),
          out);
    }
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
        Expr moved =
            apply(
                BinaryOp.MULTIPLY,
                Values.as(type, way),
                Expr.word(cursor.step() / progress.unit(), type));
        facts.add(
            apply(BinaryOp.EQUAL, cursor.place(), apply(BinaryOp.ADD, cursors.get(at), moved)));
      }
    }
    facts.add(isWithinTotal());
    return facts;
  }

  /** Once the accumulators of a stage have their first values. */
  void started(CodeBuffer out) {
    if (!folding.isEmpty()) {
      add(at(1).with(Trait.ABSORBS, true), List.of(), 0, out);
    }
  }

  /** A search leaves at least one iteration to the plain loop. */
  Expr leavesOne() {
    return plan.limits().peeledLast() > 0
        ? isWithinTotal()
        : apply(BinaryOp.LESS, distance(start, progress.position()), total);
  }

  /** Where no block runs. The loop has at least so many more iterations. */
  void here(int sure, List<Expr> facts, CodeBuffer out) {
    add(at(sure), facts, 0, out);
  }

  /** Where paths meet that have run different blocks. */
  void join(CodeBuffer out) {
    add(withLeft(at(0)), counts(), 0, out);
  }

  /** Where a search has moved back to an aligned position. */
  void aligned(CodeBuffer out) {
    add(withLeft(at(0)).with(Trait.GOES_BACK, true), counts(), 0, out);
  }

  /** Where a search that has run out has stepped back. */
  void steppedBack(CodeBuffer out) {
    add(at(1).with(Trait.GOES_BACK, true), List.of(leavesOne()), 0, out);
  }

  /** Before blocks for so many iterations, at the head of a loop with a constant count. */
  void atFixedHead(int iterations, Expr isInside, CodeBuffer out) {
    add(at(iterations), List.of(isInside), 0, out);
    readOn(iterations, out);
  }

  /** At the head of a loop that counts what is left, and whose blocks do so many iterations. */
  void atHead(int iterations, CodeBuffer out) {
    List<Expr> facts = counts();
    facts.add(progress.has(iterations));
    add(withLeft(at(iterations)), facts, 0, out);
    before(iterations, false, out);
  }

  /** Before blocks for so many iterations, which may repeat some. */
  void before(int iterations, boolean repeats, CodeBuffer out) {
    Stretch blocks =
        at(iterations).with(Trait.GOES_BACK, repeats).with(Trait.READS_AHEAD, !pages().isEmpty());
    add(blocks, repeats || !pages().isEmpty() ? fits(iterations) : List.of(), 0, out);
    readOn(iterations, out);
  }

  private void readOn(int iterations, CodeBuffer out) {
    if (spare() > 0) {
      add(at(iterations + spare()).with(Trait.READS_ON, true), List.of(), 0, out);
    }
  }

  /** How many iterations are left to the plain loop, so that they vouch for what blocks read. */
  private int spare() {
    Iteration iteration = plan.iteration();
    return iteration.search().isEmpty() && iteration.skipsLoads() && pages().isEmpty()
        ? plan.limits().peeledLast()
        : 0;
  }

  private List<Expr> fits(int iterations) {
    Expr way = distance(start, progress.position());
    Expr end = apply(BinaryOp.ADD, way, word(iterations * progress.unit()));
    return List.of(apply(BinaryOp.LESS, way, end), apply(BinaryOp.LESS_OR_EQUAL, end, total));
  }

  private List<OfPage> pages() {
    return plan.limits().boundaries().stream()
        .filter(OfPage.class::isInstance)
        .map(OfPage.class::cast)
        .toList();
  }

  /** All iterations of the chunk stay in the page, unless it has only one. */
  private Expr hasRoom(OfPage page, Expr address) {
    boolean up = page.stream().stride() > 0;
    Expr last = apply(BinaryOp.SUBTRACT, total, word(1));
    Expr reach =
        apply(
            BinaryOp.ADD,
            apply(BinaryOp.MULTIPLY, last, word(Math.abs((long) page.stream().stride()))),
            word(page.ahead()));
    Expr below = up ? word(page.behind()) : reach;
    Expr above = apply(BinaryOp.ADD, inPage(address), up ? reach : word(page.behind()));
    Expr fits =
        both(
            apply(BinaryOp.LESS_OR_EQUAL, below, inPage(address)),
            apply(BinaryOp.LESS, above, word(ReadBoundary.PAGE)));
    Expr isShort = apply(BinaryOp.LESS_OR_EQUAL, total, word(ReadBoundary.PAGE));
    return Values.choice(
        apply(BinaryOp.LESS_OR_EQUAL, total, word(1)), new Expr.Truth(true), both(isShort, fits));
  }

  private Expr inPage(Expr address) {
    return apply(BinaryOp.AND, address, word(ReadBoundary.PAGE - 1));
  }

  private static Expr both(Expr one, Expr other) {
    return Values.choice(one, other, new Expr.Truth(false));
  }

  private Expr word(long number) {
    return Expr.word(number, plan.traversal().word());
  }

  /** After the block that starts so many iterations after the position. */
  void after(int first, int length, Optional<Mask> hits, CodeBuffer out) {
    Expr from =
        apply(BinaryOp.ADD, progress.position(), out.constant(first * plan.traversal().step()));
    Stretch block = Stretch.at(from, length).withDone(length, hits);
    add(block.with(Trait.GOES_BACK, first % length != 0), List.of(), first + length, out);
  }

  /** After the plain iteration at the position, which has moved the cursors itself. */
  void afterPlain(CodeBuffer out) {
    add(at(1).withDone(1, Optional.empty()), List.of(), 0, out);
  }

  /** Where a search is about to skip to the first hit of a block, as that code counts. */
  void skips(int length, Mask hits, Function<CodeBuffer, Place.Var> counting, CodeBuffer out) {
    List<Expr> skipped = new ArrayList<>();
    List<Statement> code = out.block(each -> skipped.add(counting.apply(each)));
    Stretch block = at(length).withDone(0, Optional.of(hits.withSkipped(skipped.get(0))));
    withFolding(code).add(block, fits(length), 0, out);
  }

  /** Where the paths meet on which there were iterations, and on which there were none. */
  void nothingLeftOut(CodeBuffer out) {
    add(withLeft(at(0)), List.of(), 0, out);
  }

  /** It follows from the total, unless a count or the position may wrap. */
  private Stretch withLeft(Stretch stretch) {
    boolean mayWrap =
        LoopCode.guardsPlainLoop(plan) || (progress.unit() > 1 && plan.traversal().mayRunOver());
    return mayWrap ? measured(stretch) : stretch;
  }

  private Stretch measured(Stretch stretch) {
    return stretch
        .withLeft(apply(BinaryOp.ADD, progress.left(), word(spare() * progress.unit())))
        .with(Trait.COUNTS_ALL, LoopCode.guardsPlainLoop(plan));
  }

  private Stretch at(int sure) {
    return Stretch.at(progress.position(), sure);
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
