package org.loops.dsl.lowering.vector;

import static org.loops.dsl.ir.Type.Word.U64;
import static org.loops.dsl.ir.Values.apply;
import static org.loops.dsl.ir.Values.as;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.loops.dsl.arch.Target;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.CountedLoop;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Sum;
import org.loops.dsl.ir.Values;
import org.loops.dsl.lowering.vector.VectorPlan.Stage;

/**
 * Puts the blocks of a plan into loops. They advance a 64-bit position, from which the plain loop
 * then goes on. Where the count of turns is known and nothing can cut it short, no count is kept at
 * run time. A search that crosses fences runs blocks and the plain loop in each stretch between
 * them.
 */
final class LoopCode {
  /** What all loops of a program share. */
  record Context(Target target, VectorLiterals literals, int freeRegisters) {}

  private final Turn turn;
  private final VectorPlan plan;
  private final Traversal traversal;
  private final Optional<Search> search;
  private final Context context;
  private final List<Statement> plainTurn;
  private final VectorPlan.Limits limits;
  private final Progress progress;
  private final Place.Var position;

  private final Place.Var left;

  private final long unit;

  LoopCode(
      Turn turn,
      VectorPlan plan,
      Traversal traversal,
      Optional<Search> search,
      List<Statement> plainTurn,
      Context context) {
    this.turn = turn;
    this.plan = plan;
    this.traversal = traversal;
    this.search = search;
    this.context = context;
    this.plainTurn = plainTurn;
    this.limits = plan.limits();
    this.progress = Progress.of(turn, traversal);
    this.position = progress.position();
    this.left = progress.left();
    this.unit = progress.unit();
  }

  /** Adds the vector code, and the plain loop for the turns that may remain. */
  void write(CodeBuffer out) {
    if (traversal.turns().isPresent() && plan.hazards().isEmpty() && search.isEmpty()) {
      counted(traversal.turns().getAsInt(), out);
      return;
    }
    out.assign(position, traversal.first());
    if (limits.hasStretches()) {
      // Jasmin's tools cannot see that each way to a deciding element sets the counter.
      out.assign(traversal.counter(), as(traversal.counter().type(), Values.ZERO));
      out.when(traversal.hasTurns(), this::inStretches);
      return;
    }
    boolean guards = traversal.mayRunOver() && search.isEmpty() && limits.keptTurns() == 0;
    if (guards) {
      out.assign(left, Expr.word(0, U64));
    }
    out.when(traversal.hasTurns(), this::uncounted);
    out.when(
        guards ? progress.has(1) : new Expr.Truth(true),
        some -> some.add(traversal.resumed(position, plainTurn)));
  }

  private void counted(int turns, CodeBuffer out) {
    int wanted = turns - limits.keptTurns();
    List<Consumer<CodeBuffer>> stages = new ArrayList<>();
    int done = 0;
    for (Stage stage : plan.stages()) {
      int before = done;
      int share = plan.overlaps() ? wanted : (wanted - done) / stage.turns() * stage.turns();
      stages.add(inner -> code(stage).run(before, share, inner));
      done += share;
    }
    Proxies.around(turn, inner -> stages.forEach(stage -> stage.accept(inner)), out);
    if (limits.restores()) {
      traversal.turnAt(traversal.after(done), plainTurn, out);
      done++;
    }
    Expr reached = traversal.after(done);
    if (done < turns) {
      out.add(traversal.resumed(reached, plainTurn));
    } else if (traversal.source() instanceof CountedLoop && !traversal.mayRunOver()) {
      out.assign(traversal.counter(), as(traversal.counter().type(), reached));
    }
  }

  private void uncounted(CodeBuffer out) {
    boolean upwards = traversal.step() > 0;
    long padding = traversal.padding() - (limits.keptTurns() > 0 ? unit : 0);
    Expr low = as(U64, traversal.low());
    if (low instanceof Expr.Constant known) {
      out.assign(left, Values.folded(as(U64, traversal.high())));
      out.advance(left, padding - known.value().longValue());
    } else {
      out.assign(left, as(U64, traversal.high()));
      out.update(left, BinaryOp.SUBTRACT, upwards ? position : low);
      out.advance(left, padding);
    }
    if (!limits.fences().isEmpty()) {
      stopAtFences(1, out);
    }
    runBlocks(out);
  }

  private void inStretches(CodeBuffer out) {
    Expr end = Values.folded(traversal.last());
    Expr goal = end instanceof Expr.Constant ? end : out.hold("end", end);
    if (!limits.startsAlone()) {
      stretchesUpTo(goal, out);
      return;
    }
    traversal.turnAt(position, plainTurn, out);
    out.when(
        apply(BinaryOp.NOT_EQUAL, position, goal),
        more -> {
          more.advance(position, traversal.step());
          stretchesUpTo(goal, more);
        });
  }

  /** The first turn of a stretch surely runs, and its loads vouch for those of the others. */
  private void stretchesUpTo(Expr goal, CodeBuffer out) {
    boolean upwards = traversal.step() > 0;
    Place.Var last = out.register("last", U64);
    out.repeat(
        stretch -> {
          stretch.assign(left, upwards ? goal : position);
          stretch.update(left, BinaryOp.SUBTRACT, upwards ? position : goal);
          stopAtFences(0, stretch);
          stretch.assign(last, position);
          stretch.update(last, upwards ? BinaryOp.ADD : BinaryOp.SUBTRACT, left);
          stretch.advance(left, limits.keptTurns() > 0 ? 0 : 1);
          runBlocks(stretch);
          stretch.add(traversal.between(position, last, plainTurn));
          stretch.assign(position, last);
          stretch.advance(position, traversal.step());
        },
        apply(BinaryOp.NOT_EQUAL, last, goal));
  }

  /** Lowers {@code left} to the turns before each fence, with the present one counted so often. */
  private void stopAtFences(int present, CodeBuffer out) {
    Proxies.around(
        turn,
        inner -> {
          for (Fence fence : limits.fences()) {
            Place.Var turns = fence.turns(inner);
            inner.advance(turns, present);
            inner.keepLesser(left, turns);
          }
        },
        out);
  }

  /** One of the turns that are kept has been taken off {@code left} already. */
  private void runBlocks(CodeBuffer out) {
    int more = Math.max(0, limits.keptTurns() - 1);
    out.when(
        more > 0 ? progress.has(more) : new Expr.Truth(true),
        some -> {
          some.advance(left, -more * unit);
          Proxies.around(turn, this::unlessOverlapping, some);
          if (limits.restores()) {
            traversal.turnAt(position, plainTurn, some);
            some.advance(position, traversal.step());
          }
        });
  }

  private void unlessOverlapping(CodeBuffer out) {
    Node remaining = turn.graph().word(left);
    out.labelled(
        (found, open) ->
            OverlapTests.ofExtents(
                plan.hazards(),
                Sum.term(remaining).plus(-unit),
                unit,
                safe -> stages(found, safe),
                open));
  }

  private void stages(Statement.Label found, CodeBuffer out) {
    List<Stage> stages = plan.stages();
    code(stages.get(0)).runWhileTurnsRemain(found, out);
    List<Stage> tails = stages.subList(1, stages.size());
    out.when(
        tails.size() > 1 ? progress.has(Iterables.getLast(tails).turns()) : new Expr.Truth(true),
        some -> tails.forEach(stage -> code(stage).runWhileTurnsRemain(found, some)));
    if (search.isPresent() && limits.keptTurns() == 0) {
      // The plain loop repeats the last turn, for what that leaves in variables.
      out.when(
          apply(BinaryOp.EQUAL, left, Expr.word(0, U64)),
          none -> none.advance(position, -traversal.step()));
    }
  }

  private StageCode code(Stage stage) {
    return new StageCode(turn, plan, stage, progress, search, context);
  }
}
