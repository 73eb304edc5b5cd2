package org.loops.dsl.lowering.vector;

import static java.util.stream.Collectors.toSet;
import static org.loops.dsl.ir.Type.Word.U64;
import static org.loops.dsl.ir.Values.apply;
import static org.loops.dsl.ir.Values.as;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.loops.dsl.arch.Target;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Annotations;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.CountedLoop;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Sum;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.lowering.vector.VectorPlan.Stage;

/**
 * Puts the blocks of a plan into loops. They advance a 64-bit position, from which the plain loop
 * then goes on. Where the count of turns is known and nothing can cut it short, no count is kept at
 * run time.
 */
final class LoopCode {
  /** What all loops of a program share. */
  record Context(Target target, VectorLiterals literals, int freeRegisters) {}

  private final Turn turn;
  private final VectorPlan plan;
  private final Traversal traversal;
  private final Optional<Search> search;
  private final Context context;
  private final Place.Var position;

  /** The turns that remain, times the step. */
  private final Place.Var left;

  private final long unit;

  LoopCode(
      Turn turn, VectorPlan plan, Traversal traversal, Optional<Search> search, Context context) {
    this.turn = turn;
    this.plan = plan;
    this.traversal = traversal;
    this.search = search;
    this.context = context;
    this.position = (Place.Var) ((Node.Input) turn.inductions().get(0).detail).place();
    this.left =
        CodeBuffer.register(traversal.counter().variable().name() + "_left", U64, position.span());
    this.unit = Math.abs(traversal.step());
  }

  /**
   * Adds the vector code, and hands the position at which it stops to {@code rest}, if turns may
   * remain.
   */
  void write(BiConsumer<Expr, CodeBuffer> rest, CodeBuffer out) {
    out.assign(position, traversal.first());
    if (traversal.turns().isPresent() && plan.hazards().isEmpty() && search.isEmpty()) {
      counted(traversal.turns().getAsInt(), rest, out);
      return;
    }
    boolean guards = traversal.mayRunOver() && search.isEmpty() && !plan.keepsLast();
    if (guards) {
      out.assign(left, Expr.word(0, U64));
    }
    out.when(traversal.hasTurns(), some -> throughPointers(turn, this::uncounted, some));
    out.when(guards ? has(1) : new Expr.Truth(true), some -> rest.accept(position, some));
  }

  /** Only a register can point to the cells of a global, or to those behind a {@code stack ptr}. */
  static void throughPointers(Turn turn, Consumer<CodeBuffer> content, CodeBuffer out) {
    List<Traffic> traffic =
        Stream.concat(turn.streams().stream(), turn.scratch().stream()).toList();
    Map<Variable, Variable> pointers = new LinkedHashMap<>();
    Set<Variable> written =
        traffic.stream()
            .filter(Traffic::writes)
            .flatMap(each -> each.stream.array().stream())
            .collect(toSet());
    Stream.concat(traffic.stream().map(each -> each.stream), turn.tables().stream())
        .forEach(
            stream ->
                stream
                    .array()
                    .filter(
                        array ->
                            array.storage() == Storage.STACK_PTR
                                || (array.storage() == Storage.GLOBAL
                                    && !stream.base().terms().isEmpty()))
                    .ifPresent(
                        array ->
                            pointers.put(
                                array,
                                new Variable(
                                    "cells",
                                    array.type(),
                                    Storage.REG_PTR,
                                    !written.contains(array),
                                    Annotations.NONE,
                                    out.span()))));
    Span span = out.span();
    pointers.forEach((array, pointer) -> out.assign(pointer.at(span), array.at(span)));
    out.through(pointers, content);
    pointers.forEach(
        (array, pointer) -> {
          if (written.contains(array)) {
            out.assign(array.at(span), pointer.at(span));
          }
        });
    turn.renamed().forEach((name, array) -> out.assign(name.at(span), array.at(span)));
  }

  private void counted(int turns, BiConsumer<Expr, CodeBuffer> rest, CodeBuffer out) {
    int wanted = turns - (plan.keepsLast() ? 1 : 0);
    List<Integer> shares = new ArrayList<>();
    int done = 0;
    for (Stage stage : plan.stages()) {
      shares.add(plan.overlaps() ? wanted : (wanted - done) / stage.turns() * stage.turns());
      done += Iterables.getLast(shares);
    }
    throughPointers(
        turn,
        inner ->
            IntStream.range(0, shares.size())
                .forEach(at -> new Blocks(plan.stages().get(at)).run(shares.get(at), inner)),
        out);
    Expr reached = apply(BinaryOp.ADD, traversal.first(), Expr.word(done * traversal.step(), U64));
    if (done < turns) {
      rest.accept(reached, out);
    } else if (traversal.source() instanceof CountedLoop && !traversal.mayRunOver()) {
      out.assign(traversal.counter(), as(traversal.counter().type(), reached));
    }
  }

  private void uncounted(CodeBuffer out) {
    boolean upwards = traversal.step() > 0;
    long padding = traversal.padding() - (plan.keepsLast() ? unit : 0);
    Expr low = as(U64, traversal.low());
    if (low instanceof Expr.Constant) {
      out.assign(left, Values.folded(as(U64, traversal.high())));
      out.advance(left, padding - ((Expr.Constant) low).value().longValue());
    } else {
      out.assign(left, as(U64, traversal.high()));
      out.update(left, BinaryOp.SUBTRACT, upwards ? position : low);
      out.advance(left, padding);
    }
    Node remaining =
        turn.graph()
            .node(
                Node.Op.INPUT,
                Long.SIZE,
                new Node.Input(left, Interval.whole(Long.SIZE, false), 0, false));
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
    new Blocks(stages.get(0)).runWhileTurnsRemain(found, out);
    List<Stage> tails = stages.subList(1, stages.size());
    out.when(
        tails.size() > 1 ? has(Iterables.getLast(tails).turns()) : new Expr.Truth(true),
        some -> tails.forEach(stage -> new Blocks(stage).runWhileTurnsRemain(found, some)));
    if (search.isPresent() && !plan.keepsLast()) {
      // The plain loop has no way to say that its domain is used up, so it repeats the last turn.
      out.when(
          apply(BinaryOp.EQUAL, left, Expr.word(0, U64)),
          none -> none.advance(position, -traversal.step()));
    }
  }

  private Expr has(long turns) {
    return apply(BinaryOp.GREATER_OR_EQUAL, left, Expr.word(turns * unit, U64));
  }

  private void advance(long turns, CodeBuffer out) {
    for (Node induction : turn.inductions()) {
      Node.Input input = (Node.Input) induction.detail;
      out.advance(input.place(), input.step() * turns);
    }
  }

  /** The code of one stage. */
  private final class Blocks {
    private final Stage stage;
    private final BlockCode code;
    private final boolean isMain;
    private final Place.Var bytes = CodeBuffer.register("hits", Type.Word.U32, position.span());
    private Map<Vec, Place.Var> hoisted = Map.of();

    Blocks(Stage stage) {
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

    /** Runs just so many turns. If they are no whole number of blocks, the last one overlaps. */
    void run(int turns, CodeBuffer out) {
      int round = stage.unroll() * stage.turns();
      int looped = turns / round >= 2 ? turns / round * round : 0;
      List<LaneValues> straight = new ArrayList<>(code.blocks(0, (turns - looped) / stage.turns()));
      if (turns % stage.turns() != 0) {
        straight.addAll(code.blocks(turns - looped - stage.turns(), 1));
      }
      List<Effect> inLoop = looped > 0 ? plainEffects(code.blocks(0, stage.unroll())) : List.of();
      List<Effect> after = plainEffects(straight);
      begin(List.of(inLoop, after), looped > 0, out);
      if (looped > 0) {
        Expr end =
            apply(BinaryOp.ADD, traversal.first(), Expr.word(looped * traversal.step(), U64));
        out.repeat(
            body -> {
              emit(inLoop, body);
              advance(round, body);
            },
            apply(BinaryOp.NOT_EQUAL, position, end));
      }
      emit(after, out);
      advance((long) turns - looped, out);
      finish(out);
    }

    void runWhileTurnsRemain(Statement.Label found, CodeBuffer out) {
      boolean isSure = isMain && traversal.turns().isPresent();
      out.when(
          isSure ? new Expr.Truth(true) : has(stage.turns()),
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
              open.labelled(
                  several,
                  inner ->
                      inner.when(
                          has((long) stage.unroll() * stage.turns()),
                          many -> repeat(round, stage.unroll(), many)));
              open.when(has(stage.turns()), some -> repeat(block, 1, some));
            } else if (repeats) {
              repeat(block, 1, open);
            } else {
              step(block, 1, open);
            }
            if (isMain && plan.overlaps()) {
              open.when(has(1), some -> overlap(block, some));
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
            Place.Var before =
                Search.turnsBefore(
                    bytes, code.isInverted(search.get().condition(turn)), code, whole);
            whole.update(position, traversal.step() > 0 ? BinaryOp.ADD : BinaryOp.SUBTRACT, before);
            whole.exit(found);
          });
    }

    private List<Effect> early(LaneValues block) {
      return stage.inSourceOrder() ? code.inSourceOrder(search.map(each -> each.condition(turn)), block) : List.of();
    }

    private List<Effect> plainEffects(List<LaneValues> blocks) {
      return stage.inSourceOrder()
          ? blocks.stream().flatMap(block -> Stream.concat(early(block).stream(), code.effects(List.of(block)).stream())).toList()
          : code.effects(blocks);
    }

    private List<Effect> effects(int count, Statement.Label decided) {
      List<LaneValues> blocks = code.blocks(0, count);
      List<Effect> effects = new ArrayList<>(early(blocks.get(0)));
search.ifPresent(
          each -> {
            Node condition = each.condition(turn);
            effects.add(code.test(condition, blocks, bytes));
            effects.add(
                new Effect.Splice(
                    out -> each.decide(bytes, code.isInverted(condition), code, decided, out)));
          });
      effects.addAll(code.effects(blocks));
      return effects;
    }

    private void repeat(List<Effect> effects, int count, CodeBuffer out) {
      out.repeat(body -> step(effects, count, body), has((long) count * stage.turns()));
    }

    private void step(List<Effect> effects, int count, CodeBuffer out) {
      emit(effects, out);
      advance((long) count * stage.turns(), out);
      out.advance(left, -unit * count * stage.turns());
    }

    private void overlap(List<Effect> block, CodeBuffer out) {
      out.update(position, traversal.step() > 0 ? BinaryOp.ADD : BinaryOp.SUBTRACT, left);
      advance(-stage.turns(), out);
      emit(block, out);
      advance(stage.turns(), out);
      out.assign(left, Expr.word(0, U64));
    }
  }
}
