package org.loops.dsl.lowering.vector;

import static org.loops.dsl.ir.Type.Word.U64;
import static org.loops.dsl.ir.Values.apply;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;
import org.loops.dsl.lowering.vector.VectorPlan.Stage;

/** The loops, or the straight-line code, in which the blocks of one stage of a plan run. */
final class StageCode {
  private final Turn turn;
  private final VectorPlan plan;
  private final Progress progress;
  private final Traversal traversal;
  private final Optional<Search> search;
  private final LoopCode.Context context;
  private final Stage stage;
  private final BlockCode code;
  private final boolean isMain;
  private final Place.Var bytes;
  private Map<Vec, Place.Var> hoisted = Map.of();

  StageCode(
      Turn turn,
      VectorPlan plan,
      Stage stage,
      Progress progress,
      Optional<Search> search,
      LoopCode.Context context) {
    this.turn = turn;
    this.plan = plan;
    this.progress = progress;
    this.traversal = progress.traversal();
    this.search = search;
    this.context = context;
    this.bytes = CodeBuffer.register("hits", Type.Word.U32, progress.position().span());
    this.stage = stage;
    this.code =
        new BlockCode(
            turn, stage.narrowing(), stage.shape(), stage.accumulators(), context.target());
    this.isMain = stage.equals(plan.stages().get(0));
  }

  private void begin(List<List<Effect>> blocks, boolean repeats, CodeBuffer out) {
    List<List<Effect>> all = Stream.concat(blocks.stream(), code.finish().stream()).toList();
    Schedule schedule = Schedule.fit(all, context.freeRegisters(), repeats, out.site());
    hoisted = InstructionWriter.hoist(schedule.hoisted(), context.literals(), out);
    emit(code.start(), out);
  }

  private void emit(List<Effect> effects, CodeBuffer out) {
    InstructionWriter.write(effects, hoisted, context.literals(), out);
  }

  private void finish(CodeBuffer out) {
    hoisted = Map.of();
    code.finish().forEach(effects -> emit(effects, out));
  }

  /**
   * Runs just so many turns after those that are done. If they are no whole number of blocks, the
   * last one overlaps.
   */
  void run(int done, int turns, CodeBuffer out) {
    int round = stage.unroll() * stage.turns();
    int looped = turns / round >= 2 ? turns / round * round : 0;
    List<LaneValues> straight = new ArrayList<>(code.blocks(0, (turns - looped) / stage.turns()));
    if (turns % stage.turns() != 0) {
      straight.addAll(code.blocks(turns - looped - stage.turns(), 1));
    }
    List<Effect> inLoop = looped > 0 ? plainEffects(code.blocks(0, stage.unroll())) : List.of();
    List<Effect> after = plainEffects(straight);
    progress.at(done, start -> begin(List.of(inLoop, after), looped > 0, start), out);
    if (looped > 0) {
      out.assign(progress.position(), traversal.after(done));
      out.repeat(
          body -> {
            emit(inLoop, body);
            progress.advance(round, body);
          },
          apply(BinaryOp.NOT_EQUAL, progress.position(), traversal.after(done + looped)));
    }
    progress.at(done + looped, rest -> emit(after, rest), out);
    progress.advanceCursors((long) turns - looped, out);
    progress.at(done + turns, this::finish, out);
  }

  void runWhileTurnsRemain(Statement.Label found, CodeBuffer out) {
    boolean isSure = isMain && traversal.turns().isPresent() && plan.limits().fences().isEmpty();
    out.when(
        isSure ? new Expr.Truth(true) : progress.has(stage.turns()),
        some ->
            OverlapTests.ofDistances(
                plan.hazards(), stage.turns(), safe -> loops(found, safe), some));
  }

  private void loops(Statement.Label found, CodeBuffer out) {
    Statement.Label several = new Statement.Label();
    Statement.Label single = new Statement.Label();
    List<Effect> round = stage.unroll() > 1 ? effects(stage.unroll(), several) : List.of();
    List<Effect> block = effects(1, single);
    boolean repeats = isMain || !plan.hazards().isEmpty();
    begin(List.of(round, block), repeats, out);
    Consumer<CodeBuffer> blocks =
        open -> {
          if (stage.unroll() > 1) {
            alignment().ifPresent(fence -> align(block, fence, open));
            open.labelled(
                several,
                inner ->
                    inner.when(
                        progress.has((long) stage.unroll() * stage.turns()),
                        many -> repeat(round, stage.unroll(), many)));
            open.when(progress.has(stage.turns()), some -> repeat(block, 1, some));
          } else if (repeats) {
            repeat(block, 1, open);
          } else {
            step(block, 1, open);
          }
          if ((isMain || search.isPresent()) && plan.overlaps()) {
            open.when(progress.has(1), some -> overlap(block, some));
          }
        };
    if (search.filter(each -> each.isPure(turn)).isEmpty()) {
      out.labelled(single, blocks);
      finish(out);
      return;
    }
    out.labelled(
        (missed, whole) -> {
          whole.labelled(single, blocks.andThen(end -> end.exit(missed)));
          progress.advance(Search.turnsBefore(bytes, code, whole), whole);
          whole.exit(found);
        });
  }

  /** A page's end is a multiple of any block, so a whole number of blocks from it is aligned. */
  private Optional<Fence> alignment() {
    return plan.limits().fences().stream()
        .filter(fence -> fence instanceof Fence.OfPage)
        .filter(fence -> Integer.bitCount(Math.abs(fence.stream().stride())) == 1)
        .findFirst();
  }

  /** Runs one block of a search, but moves on only as far as aligns the later ones. */
  private void align(List<Effect> block, Fence fence, CodeBuffer out) {
    emit(block, out);
    Place.Var turns = fence.turns(out);
    out.update(turns, BinaryOp.AND, stage.turns() - 1L);
    out.advance(turns, 1);
    progress.advance(turns, out);
    out.update(progress.left(), BinaryOp.SUBTRACT, turns);
  }

  private List<Effect> early(LaneValues block) {
    return stage.inSourceOrder() ? code.inSourceOrder(block) : List.of();
  }

  private List<Effect> plainEffects(List<LaneValues> blocks) {
    return stage.inSourceOrder()
        ? blocks.stream()
            .flatMap(
                block ->
                    Stream.concat(early(block).stream(), code.effects(List.of(block)).stream()))
            .toList()
        : code.effects(blocks);
  }

  private List<Effect> effects(int count, Statement.Label decided) {
    List<LaneValues> blocks = code.blocks(0, count);
    List<Effect> effects = new ArrayList<>(early(blocks.get(0)));
    search.ifPresent(
        each -> {
          effects.add(code.test(blocks, bytes));
          effects.add(new Effect.Splice(out -> each.decide(bytes, code, decided, out)));
        });
    effects.addAll(code.effects(blocks));
    return effects;
  }

  private void repeat(List<Effect> effects, int count, CodeBuffer out) {
    out.repeat(body -> step(effects, count, body), progress.has((long) count * stage.turns()));
  }

  private void step(List<Effect> effects, int count, CodeBuffer out) {
    emit(effects, out);
    progress.advance((long) count * stage.turns(), out);
    out.advance(progress.left(), -progress.unit() * count * stage.turns());
  }

  private void overlap(List<Effect> block, CodeBuffer out) {
    progress.advance(progress.left(), out);
    progress.advance(-stage.turns(), out);
    emit(block, out);
    progress.advance(stage.turns(), out);
    out.assign(progress.left(), Expr.word(0, U64));
  }
}
