package org.loops.dsl.lowering.vector.code;

import static org.loops.dsl.ir.Values.apply;

import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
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
import org.loops.dsl.lowering.vector.legality.Search;
import org.loops.dsl.lowering.vector.plan.BlockCode;
import org.loops.dsl.lowering.vector.plan.ReadBoundary;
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
    List<Place.Var> cursors =
        progress.cursors().stream().map(each -> Checkpoint.noteFor(each.place())).toList();
    return new Checkpoints(
        plan,
        progress,
        Checkpoint.noteFor(progress.position()),
        Checkpoint.noteFor(progress.left()),
        cursors,
        List.of());
  }

  Checkpoints withFolding(List<Statement> statements) {
    return new Checkpoints(plan, progress, start, total, cursors, statements);
  }

  /** Keeps the position, which will not come before that. */
  Place.Var notePosition(CodeBuffer out) {
    Place.Var first = Checkpoint.noteFor(progress.position());
    out.add(Checkpoint.note(first, progress.position()));
    return first;
  }

  void enter(CodeBuffer out) {
    add(at(0).with(Trait.ENTERS, true), List.of(), 0, out);
  }

  /** Once what is left has been capped at the boundaries. */
  void capped(CodeBuffer out) {
    add(at(1).withLeft(progress.left(), 0).with(Trait.NAMES_LEFT, true), List.of(), 0, out);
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
        out.block(
            code ->
                plan.limits()
                    .boundaries()
                    .forEach(
                        each -> facts.add(hasRoom(each.window(code), each.stream().stride()))));
    boolean measures =
        plan.limits().boundaries().isEmpty()
            && !plan.hazards().stream().allMatch(Hazard::keepsDistance);
    Stretch first =
        at(1)
            .with(Trait.BEGINS, true)
            .with(Trait.MEASURES, measures || LoopCode.guardsPlainLoop(plan))
            .with(Trait.PAGES, hasPages())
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
      Type.Word type = (Type.Word) cursor.place().type();
      long unit = cursor.step() % progress.unit() == 0 ? 1 : progress.unit();
      Expr steps = unit == 1 ? way : apply(BinaryOp.DIVIDE, way, word(unit));
      Expr moved =
          apply(
              BinaryOp.MULTIPLY,
              Values.as(type, steps),
              Expr.word(cursor.step() * unit / progress.unit(), type));
      facts.add(apply(BinaryOp.EQUAL, cursor.place(), apply(BinaryOp.ADD, cursors.get(at), moved)));
    }
    // With a constant count, only whole steps keep the position from wrapping.
    if (progress.cursors().stream().anyMatch(each -> each.step() % progress.unit() != 0)
        || (progress.unit() > 1 && plan.traversal().iterations().isPresent())) {
      facts.add(isMultiple(way, 1));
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

  /** The same where paths meet, if those facts say all about the position. */
  void settled(int sure, List<Expr> facts, CodeBuffer out) {
    add(at(sure).with(Trait.FORGETS, true), facts, 0, out);
  }

  /** Where paths meet that have run different blocks. */
  void join(CodeBuffer out) {
    add(joined(), counts(), 0, out);
  }

  /** The same where a block may overlap, since fewer than so many iterations are left. */
  void joinNearEnd(int iterations, CodeBuffer out) {
    List<Expr> facts = counts();
    facts.add(Expr.not(progress.has(iterations)));
    add(joined(), facts, 0, out);
  }

  /** The blocks have so many iterations in all, at least. */
  void hasTotal(int iterations, CodeBuffer out) {
    here(
        0,
        List.of(apply(BinaryOp.GREATER_OR_EQUAL, total, word(iterations * progress.unit()))),
        out);
  }

  /** Where a search has moved back to an aligned position. */
  void aligned(CodeBuffer out) {
    add(joined().with(Trait.GOES_BACK, true), counts(), 0, out);
  }

  /** Where a search that has run out has stepped back. */
  void steppedBack(CodeBuffer out) {
    add(at(1).with(Trait.GOES_BACK, true), List.of(leavesOne()), 0, out);
  }

  /** Before blocks for so many iterations, at the head of a loop with a constant count. */
  void atFixedHead(int iterations, Expr first, int looped, CodeBuffer out) {
    Expr way = distance(first, progress.position());
    Expr isInside = apply(BinaryOp.LESS, way, word(looped * progress.unit()));
    add(at(iterations), List.of(isInside, isMultiple(way, iterations)), 0, out);
    readOn(iterations, out);
  }

  /** At the head of a loop that counts what is left, and whose blocks do so many iterations. */
  void atHead(int iterations, CodeBuffer out) {
    List<Expr> facts = counts();
    facts.add(progress.has(iterations));
    add(measured(at(iterations)), facts, 0, out);
    before(iterations, false, out);
  }

  /** Before blocks for so many iterations, which may repeat some. */
  void before(int iterations, boolean repeats, CodeBuffer out) {
    Stretch blocks =
        at(iterations).with(Trait.GOES_BACK, repeats).with(Trait.READS_AHEAD, hasPages());
    add(blocks, repeats || hasPages() ? fits(iterations) : List.of(), 0, out);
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
    return iteration.search().isEmpty() && iteration.skipsLoads() && !hasPages()
        ? plan.limits().peeledLast()
        : 0;
  }

  private List<Expr> fits(int iterations) {
    Expr way = distance(start, progress.position());
    Expr end = apply(BinaryOp.ADD, way, word(iterations * progress.unit()));
    return List.of(apply(BinaryOp.LESS, way, end), apply(BinaryOp.LESS_OR_EQUAL, end, total));
  }

  private boolean hasPages() {
    return plan.limits().boundaries().stream().anyMatch(ReadBoundary.OfPage.class::isInstance);
  }

  /** All iterations stay in the page or the array, unless there is only one. */
  private Expr hasRoom(ReadBoundary.Window window, long stride) {
    Expr travel =
        apply(BinaryOp.MULTIPLY, apply(BinaryOp.SUBTRACT, total, word(1)), word(Math.abs(stride)));
    Expr reach = apply(BinaryOp.ADD, travel, word(window.ahead()));
    Expr below = stride > 0 ? word(window.behind()) : reach;
    Expr above = apply(BinaryOp.ADD, window.place(), stride > 0 ? reach : word(window.behind()));
    Expr fits =
        Stream.of(
                apply(BinaryOp.LESS_OR_EQUAL, total, word(window.size())),
                apply(BinaryOp.LESS, window.place(), word(window.size())),
                apply(BinaryOp.LESS_OR_EQUAL, below, window.place()),
                apply(BinaryOp.LESS, above, word(window.size())))
            .reduce(Checkpoints::both)
            .orElseThrow();
    return Values.choice(apply(BinaryOp.LESS_OR_EQUAL, total, word(1)), new Expr.Truth(true), fits);
  }

  private static Expr both(Expr one, Expr other) {
    return Values.choice(one, other, new Expr.Truth(false));
  }

  private Expr word(long number) {
    return Expr.word(number, plan.traversal().word());
  }

  /** Before a block with run-time loops that starts so many iterations after the position. */
  void interleaves(int first, int length, CodeBuffer out) {
    Stretch block =
        Stretch.at(ahead(first), length)
            .with(Trait.INTERLEAVES, true)
            .with(Trait.GOES_BACK, goesBack(first, length));
    add(block, List.of(), first, out);
  }

  private static boolean goesBack(int first, int length) {
    return first % length != 0 || first < 0;
  }

  private Expr ahead(int iterations) {
    return apply(BinaryOp.ADD, progress.position(), word(iterations * plan.traversal().step()));
  }

  /** After the block that starts so many iterations after the position. */
  void after(int first, int length, BlockCode code, CodeBuffer out) {
    List<Statement> view = new ArrayList<>(folding);
    boolean counts = plan.iteration().search().flatMap(Search::missing).isPresent();
    Optional<Mask> hits =
        code.hits()
            .map(each -> counts ? measured(each.hint(), each::recount, view, out) : each.hint());
    Stretch block =
        Stretch.at(ahead(first), length)
            .withDone(length, hits)
            .with(Trait.COUNTS_HITS, counts)
            .with(Trait.GOES_BACK, goesBack(first, length));
    withFolding(view).add(block, List.of(), first + length, out);
  }

  /** After the plain iteration at the position, which has moved the cursors itself. */
  void afterPlain(CodeBuffer out) {
    add(at(1).withDone(1, Optional.empty()), List.of(), 0, out);
  }

  /** Where a search is about to skip to the first hit of a block, as that code counts. */
  void skips(int length, BlockCode.Hits found, CodeBuffer out) {
    List<Statement> view = new ArrayList<>();
    Mask hits = measured(found.hint(), found::iterationsBefore, view, out);
    withFolding(view).add(at(length).withDone(0, Optional.of(hits)), fits(length), 0, out);
  }

  /** Adds the code that measures the mask to a view. */
  private static Mask measured(
      Mask mask, Function<CodeBuffer, Place.Var> measure, List<Statement> view, CodeBuffer out) {
    List<Expr> result = new ArrayList<>();
    view.addAll(out.block(code -> result.add(measure.apply(code))));
    return mask.withMeasure(result.get(0));
  }

  /** Where the paths meet on which there were iterations, and on which there were none. */
  void nothingLeftOut(CodeBuffer out) {
    add(measured(at(0)), List.of(), 0, out);
  }

  private Expr isMultiple(Expr way, int iterations) {
    return apply(
        BinaryOp.EQUAL,
        apply(BinaryOp.REMAINDER, way, word(iterations * progress.unit())),
        word(0));
  }

  private Stretch joined() {
    return measured(at(0)).with(Trait.FORGETS, true);
  }

  private Stretch measured(Stretch stretch) {
    return stretch
        .withLeft(progress.left(), plan.limits().peeledLast())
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
