package org.loops.dsl.lowering.vector.code;

import static org.loops.dsl.ir.Values.apply;
import static org.loops.dsl.ir.Values.as;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Values;
import org.loops.dsl.ir.analysis.Sum;
import org.loops.dsl.lowering.vector.graph.CodeBuffer;
import org.loops.dsl.lowering.vector.graph.Node;
import org.loops.dsl.lowering.vector.legality.Filter;
import org.loops.dsl.lowering.vector.legality.Iteration;
import org.loops.dsl.lowering.vector.legality.Traversal;
import org.loops.dsl.lowering.vector.plan.ReadAhead;
import org.loops.dsl.lowering.vector.plan.ReadBoundary;
import org.loops.dsl.lowering.vector.plan.VectorPlan;
import org.loops.dsl.lowering.vector.plan.VectorPlan.Stage;

/**
 * Puts the blocks of a plan into loops. They advance a position, from which the plain loop goes on:
 * 100 iterations may run as 3 blocks of 32, and 4 plain ones. A constant count needs no counter. A
 * search through raw memory runs in <i>chunks</i> that end at pages, each with blocks and a plain
 * loop.
 */
public final class LoopCode {
  private final Iteration iteration;
  private final VectorPlan plan;
  private final Traversal traversal;
  private final List<Statement> plainBody;
  private final ReadAhead.Limits limits;
  private final Progress progress;
  private final Place.Var position;
  private final Place.Var left;
  private final Checkpoints checkpoints;

  public LoopCode(VectorPlan plan, List<Statement> plainBody) {
    this.plan = plan;
    this.iteration = plan.iteration();
    this.traversal = plan.traversal();
    this.plainBody = plainBody;
    this.limits = plan.limits();
    this.progress = Progress.of(iteration, traversal);
    this.position = progress.position();
    this.left = progress.left();
    this.checkpoints = Checkpoints.of(plan, progress);
  }

  /** Adds the vector code, and the plain loop for the iterations that may remain. */
  public void write(CodeBuffer out) {
    checkpoints.enter(out);
    if (plan.stages().isEmpty()) {
      out.add(traversal.resumed(traversal.first(), plainBody));
      return;
    }
    if (traversal.iterations().isPresent()
        && plan.hazards().isEmpty()
        && iteration.search().isEmpty()
        // The check of constant time finds in the plain loop what the blocks may show.
        && iteration.filters().stream().noneMatch(Filter::declassifies)) {
      counted(traversal.iterations().getAsInt(), out);
      return;
    }
    out.assign(position, traversal.first());
    if (limits.hasChunks()) {
      // jasminc cannot see that every path to a deciding element sets the counter.
      out.assign(traversal.counter(), as(traversal.counter().type(), Values.ZERO));
      out.when(traversal.hasIterations(), this::inChunks);
      return;
    }
    boolean guards = guardsPlainLoop(plan);
    if (guards) {
      out.assign(left, out.constant(0));
    }
    out.when(traversal.hasIterations(), this::uncounted);
    if (guards) {
      checkpoints.nothingLeftOut(out);
    }
    out.when(
        progress.has(guards ? 1 : 0),
        some -> {
          checkpoints.here(0, List.of(), some);
          some.add(traversal.resumed(position, plainBody));
        });
  }

  /**
   * Whether the position may have wrapped after the last block, so that only the count can tell.
   */
  static boolean guardsPlainLoop(VectorPlan plan) {
    return plan.traversal().mayRunOver()
        && plan.iteration().search().isEmpty()
        && plan.limits().peeledLast() == 0
        && !plan.limits().hasChunks();
  }

  private void counted(int iterations, CodeBuffer out) {
    int wanted = iterations - limits.peeledLast();
    List<Consumer<CodeBuffer>> stages = new ArrayList<>();
    int done = 0;
    for (Stage stage : plan.stages()) {
      int before = done;
      int share =
          plan.overlaps() ? wanted : (wanted - done) / stage.iterations() * stage.iterations();
      stages.add(inner -> code(stage, inner).run(before, share, inner));
      done += share;
    }
    RegisterCopies.around(iteration, inner -> stages.forEach(stage -> stage.accept(inner)), out);
    if (limits.restores()) {
      traversal.iterationAt(traversal.after(done), plainBody, out);
      progress.at(done, checkpoints::afterPlain, out);
      done++;
    }
    Expr reached = traversal.after(done);
    if (done < iterations) {
      progress.at(done, rest -> checkpoints.here(0, List.of(), rest), out);
      out.add(traversal.resumed(reached, plainBody));
    } else if (traversal.space().counted() && !traversal.mayRunOver()) {
      out.assign(traversal.counter(), as(traversal.counter().type(), reached));
    }
  }

  private void uncounted(CodeBuffer out) {
    boolean upwards = traversal.step() > 0;
    long padding = traversal.padding() - (limits.peeledLast() > 0 ? progress.unit() : 0);
    Expr low = as(out.word, traversal.low());
    if (low instanceof Expr.Constant known) {
      out.assign(left, Values.folded(as(out.word, traversal.high())));
      out.advance(left, padding - known.value().longValue());
    } else {
      out.assign(left, as(out.word, traversal.high()));
      out.update(left, BinaryOp.SUBTRACT, upwards ? position : low);
      out.advance(left, padding);
    }
    if (!limits.boundaries().isEmpty()) {
      stopAtBoundaries(1, out);
    }
    runBlocks(out);
  }

  private void inChunks(CodeBuffer out) {
    Expr end = Values.folded(traversal.last());
    Expr goal = end instanceof Expr.Constant ? end : out.hold("end", end);
    if (!limits.peelsFirst()) {
      chunksUpTo(goal, out);
      return;
    }
    traversal.iterationAt(position, plainBody, out);
    checkpoints.afterPlain(out);
    out.when(
        apply(BinaryOp.NOT_EQUAL, position, goal),
        more -> {
          more.advance(position, traversal.step());
          chunksUpTo(goal, more);
        });
  }

  /** The first iteration of a chunk surely runs, so the pages that it reads exist. */
  private void chunksUpTo(Expr goal, CodeBuffer out) {
    boolean upwards = traversal.step() > 0;
    Place.Var last = out.register("last", out.word);
    Place.Var first = checkpoints.notePosition(out);
    Expr whole = checkpoints.distance(first, goal);
    Expr isInside = apply(BinaryOp.LESS_OR_EQUAL, checkpoints.distance(first, position), whole);
    out.repeat(
        chunk -> {
          checkpoints.here(1, List.of(isInside), chunk);
          chunk.assign(left, upwards ? goal : position);
          chunk.update(left, BinaryOp.SUBTRACT, upwards ? position : goal);
          stopAtBoundaries(0, chunk);
          chunk.assign(last, position);
          chunk.update(last, upwards ? BinaryOp.ADD : BinaryOp.SUBTRACT, left);
          chunk.advance(left, limits.peeledLast() > 0 ? 0 : 1);
          checkpoints.here(
              1, List.of(traversal.inOrder(position, last), traversal.inOrder(last, goal)), chunk);
          runBlocks(chunk);
          if (iteration.search().isPresent() || limits.peeledLast() > 0) {
            checkpoints.here(1, List.of(traversal.inOrder(position, last)), chunk);
          } else {
            checkpoints.here(0, List.of(), chunk);
          }
          chunk.add(traversal.between(position, last, plainBody));
          chunk.assign(position, last);
          chunk.advance(position, traversal.step());
        },
        apply(BinaryOp.NOT_EQUAL, last, goal));
  }

  /** Caps {@code left} at each boundary. If it counts this iteration, {@code present} is 1. */
  private void stopAtBoundaries(int present, CodeBuffer out) {
    RegisterCopies.around(
        iteration,
        inner -> {
          for (ReadBoundary boundary : limits.boundaries()) {
            Place.Var iterations = boundary.iterations(inner);
            inner.advance(iterations, present);
            inner.assign(
                left, Values.choice(apply(BinaryOp.LESS, iterations, left), iterations, left));
          }
        },
        out);
    checkpoints.capped(out);
  }

  /** The caller has taken one of the peeled iterations off {@code left} already. */
  private void runBlocks(CodeBuffer out) {
    int more = Math.max(0, limits.peeledLast() - 1);
    out.when(
        progress.has(more),
        some -> {
          some.advance(left, -more * progress.unit());
          checkpoints.begin(some);
          RegisterCopies.around(iteration, this::unlessOverlapping, some);
          if (limits.restores()) {
            traversal.iterationAt(position, plainBody, some);
            checkpoints.afterPlain(some);
            some.advance(position, traversal.step());
          }
        });
  }

  private void unlessOverlapping(CodeBuffer out) {
    long unit = progress.unit();
    Sum<Node> more = Sum.term(iteration.graph().word(left)).plus(-unit);
    OverlapTests tests = new OverlapTests(plan.hazards());
    out.labelled((found, open) -> tests.ofExtents(more, unit, safe -> stages(found, safe), open));
    if (iteration.search().isPresent()) {
      checkpoints.settled(1, List.of(checkpoints.leavesOne()), out);
    } else {
      checkpoints.join(out);
    }
  }

  private void stages(Statement.Label found, CodeBuffer out) {
    List<Stage> stages = plan.stages();
    code(stages.get(0), out).runWhileIterationsRemain(found, out);
    joinAfter(stages.get(0), out);
    List<Stage> tails = stages.subList(1, stages.size());
    out.when(
        progress.has(tails.size() > 1 ? Iterables.getLast(tails).iterations() : 0),
        some ->
            tails.forEach(
                stage -> {
                  code(stage, some).runWhileIterationsRemain(found, some);
                  joinAfter(stage, some);
                }));
    checkpoints.join(out);
    if (iteration.search().isPresent() && limits.peeledLast() == 0) {
      // The plain loop repeats the last iteration, for what that leaves in variables.
      out.when(
          apply(BinaryOp.EQUAL, left, out.constant(0)),
          none -> {
            none.advance(position, -traversal.step());
            checkpoints.steppedBack(none);
          });
    }
  }

  private void joinAfter(Stage stage, CodeBuffer out) {
    if (plan.overlaps() && iteration.search().isPresent()) {
      checkpoints.joinNearEnd(stage.iterations(), out);
    } else {
      checkpoints.join(out);
    }
  }

  private StageCode code(Stage stage, CodeBuffer out) {
    return new StageCode(plan, stage, checkpoints, out);
  }
}
