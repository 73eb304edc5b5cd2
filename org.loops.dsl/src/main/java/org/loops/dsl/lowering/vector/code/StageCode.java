package org.loops.dsl.lowering.vector.code;

import static org.loops.dsl.ir.Values.apply;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.analysis.Sum;
import org.loops.dsl.lowering.vector.graph.CodeBuffer;
import org.loops.dsl.lowering.vector.graph.Node;
import org.loops.dsl.lowering.vector.plan.BlockCode;
import org.loops.dsl.lowering.vector.plan.ReadBoundary;
import org.loops.dsl.lowering.vector.plan.VectorPlan;
import org.loops.dsl.lowering.vector.plan.VectorPlan.Stage;

/** The loops, or the straight-line code, in which the blocks of one stage of a plan run. */
final class StageCode {
  private final VectorPlan plan;
  private final Progress progress;
  private final int unroll;
  private final int length;
  private final BlockCode code;
  private final boolean isMain;
  private final Checkpoints checkpoints;

  StageCode(VectorPlan plan, Stage stage, Checkpoints outer, CodeBuffer out) {
    this.plan = plan;
    this.progress = outer.progress();
    this.unroll = stage.tuning().unroll();
    this.length = stage.iterations();
    this.code = stage.layout().code(stage.tuning());
    this.isMain = stage.equals(plan.stages().get(0));
    this.checkpoints = outer.withFolding(out.block(code::preview));
  }

  /** Runs so many more iterations. If they fill no whole blocks, the last block overlaps. */
  void run(int done, int iterations, CodeBuffer out) {
    int unrolled = unroll * length;
    int looped = iterations / unrolled >= 2 ? iterations / unrolled * unrolled : 0;
    List<Integer> straight =
        new ArrayList<>(BlockCode.starts((iterations - looped) / length, length));
    if (iterations % length != 0) {
      straight.add(iterations - looped - length);
    }
    Statement.Label unused = new Statement.Label();
    Consumer<CodeBuffer> inLoop = blocks(looped > 0 ? unroll : 0, unused);
    Consumer<CodeBuffer> after = blocks(straight, unused);
    progress.at(done, start -> code.begin(looped > 0, start), out);
    progress.at(done, checkpoints::started, out);
    if (looped > 0) {
      out.assign(progress.position(), plan.traversal().after(done));
      out.repeat(
          body -> {
            checkpoints.atFixedHead(unrolled, plan.traversal().after(done), looped, body);
            inLoop.accept(body);
            progress.advance(unrolled, body);
          },
          apply(BinaryOp.NOT_EQUAL, progress.position(), plan.traversal().after(done + looped)));
    }
    progress.at(done + looped, after, out);
    progress.advanceCursors((long) iterations - looped, out);
    progress.at(done + iterations, code::finish, out);
  }

  void runWhileIterationsRemain(Statement.Label found, CodeBuffer out) {
    boolean isSure =
        isMain && plan.traversal().iterations().isPresent() && plan.limits().boundaries().isEmpty();
    out.when(
        progress.has(isSure ? 0 : length),
        some ->
            new OverlapTests(plan.hazards()).ofDistances(length, safe -> loops(found, safe), some));
  }

  private void loops(Statement.Label found, CodeBuffer out) {
    Statement.Label several = new Statement.Label();
    Statement.Label single = new Statement.Label();
    Consumer<CodeBuffer> unrolled = blocks(unroll > 1 ? unroll : 0, several);
    Consumer<CodeBuffer> block = blocks(1, single);
    boolean overlaps = isMain ? plan.overlaps() : plan.overlap() == VectorPlan.Overlap.EACH;
    Consumer<CodeBuffer> last =
        overlaps && !plan.hazards().isEmpty()
            ? overlapIfApart(single)
            : some -> overlap(block, some);
    boolean repeats = isMain || !plan.hazards().isEmpty();
    code.begin(repeats, out);
    checkpoints.started(out);
    if (plan.overlaps()) {
      checkpoints.hasTotal(length, out);
    }
    Consumer<CodeBuffer> blocks =
        open -> {
          if (unroll > 1) {
            alignment().ifPresent(boundary -> align(block, boundary, open));
            Consumer<CodeBuffer> loop = many -> repeat(unrolled, unroll, many);
            open.labelled(several, inner -> inner.when(progress.has((long) unroll * length), loop));
            checkpoints.join(open);
            open.when(progress.has(length), some -> repeat(block, 1, some));
          } else if (repeats) {
            repeat(block, 1, open);
          } else {
            step(block, 1, open);
          }
          if (overlaps) {
            checkpoints.joinNearEnd(length, open);
            open.when(progress.has(1), last);
          }
        };
    if (!plan.iteration().isPureSearch()) {
      out.labelled(single, blocks);
      checkpoints.join(out);
      code.finish(out);
      return;
    }
    out.labelled(
        (missed, whole) -> {
          whole.labelled(single, blocks.andThen(end -> end.exit(missed)));
          BlockCode.Hits hits = code.hits().orElseThrow();
          checkpoints.skips(length, hits, whole);
          progress.advance(hits.iterationsBefore(whole), whole);
          checkpoints.settled(1, List.of(checkpoints.leavesOne()), whole);
          whole.exit(found);
        });
  }

  /** A page's end is a multiple of any block, so a whole number of blocks from it is aligned. */
  private Optional<ReadBoundary> alignment() {
    return plan.limits().boundaries().stream()
        .filter(boundary -> boundary instanceof ReadBoundary.OfPage)
        .filter(boundary -> Integer.bitCount(Math.abs(boundary.stream().stride())) == 1)
        .findFirst();
  }

  /** Runs one block of a search, but moves on only as far as aligns the later ones. */
  private void align(Consumer<CodeBuffer> block, ReadBoundary boundary, CodeBuffer out) {
    checkpoints.before(length, false, out);
    block.accept(out);
    Place.Var iterations = boundary.iterations(out);
    out.update(iterations, BinaryOp.AND, length - 1L);
    out.advance(iterations, 1);
    progress.advance(iterations, out);
    out.update(progress.left(), BinaryOp.SUBTRACT, iterations);
    checkpoints.aligned(out);
  }

  private Consumer<CodeBuffer> blocks(int count, Statement.Label decided) {
    return count == 0 ? out -> {} : blocks(BlockCode.starts(count, length), decided);
  }

  private Consumer<CodeBuffer> blocks(List<Integer> starts, Statement.Label decided) {
    ObjIntConsumer<CodeBuffer> after = (out, start) -> checkpoints.after(start, length, code, out);
    if (!plan.iteration().body().hasRunTimeLoops()) {
      return code.blocks(starts, decided, after);
    }
    return out -> {
      for (int start : starts) {
        checkpoints.interleaves(start, length, out);
        code.blocks(List.of(start), decided, after).accept(out);
      }
    };
  }

  private void repeat(Consumer<CodeBuffer> blocks, int count, CodeBuffer out) {
    out.repeat(body -> step(blocks, count, body), progress.has((long) count * length));
  }

  private void step(Consumer<CodeBuffer> blocks, int count, CodeBuffer out) {
    checkpoints.atHead(count * length, out);
    blocks.accept(out);
    progress.advance((long) count * length, out);
    out.advance(progress.left(), -progress.unit() * count * length);
  }

  /**
   * The validator must see it go back and through the block in one step, as the block's start says.
   */
  private Consumer<CodeBuffer> overlapIfApart(Statement.Label decided) {
    Consumer<CodeBuffer> block = blocks(List.of(-length), decided);
    Sum<Node> start = Sum.term(plan.iteration().graph().word(progress.left())).plus(-length);
    Consumer<CodeBuffer> last =
        out -> {
          progress.advance(progress.left(), out);
          block.accept(out);
          out.assign(progress.left(), out.constant(0));
        };
    return out -> new OverlapTests(plan.hazards()).ofBlock(start, length, last, out);
  }

  private void overlap(Consumer<CodeBuffer> block, CodeBuffer out) {
    progress.advance(progress.left(), out);
    progress.advance(-length, out);
    checkpoints.before(length, true, out);
    block.accept(out);
    progress.advance(length, out);
    out.assign(progress.left(), out.constant(0));
  }
}
