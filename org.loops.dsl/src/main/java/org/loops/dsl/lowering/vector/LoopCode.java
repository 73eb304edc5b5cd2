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
  private final Progress progress;
  private final Place.Var position;

  private final Place.Var left;

  private final long unit;

  LoopCode(
      Turn turn, VectorPlan plan, Traversal traversal, Optional<Search> search, Context context) {
    this.turn = turn;
    this.plan = plan;
    this.traversal = traversal;
    this.search = search;
    this.context = context;
    this.progress = Progress.of(turn, traversal);
    this.position = progress.position();
    this.left = progress.left();
    this.unit = progress.unit();
  }

  /**
   * Adds the vector code, and hands the position at which it stops to {@code rest}, if turns may
   * remain.
   */
  void write(BiConsumer<Expr, CodeBuffer> rest, CodeBuffer out) {
    if (traversal.turns().isPresent() && plan.hazards().isEmpty() && search.isEmpty()) {
      counted(traversal.turns().getAsInt(), rest, out);
      return;
    }
    out.assign(position, traversal.first());
    boolean guards = traversal.mayRunOver() && search.isEmpty() && !plan.keepsLast();
    if (guards) {
      out.assign(left, Expr.word(0, U64));
    }
    out.when(traversal.hasTurns(), some -> throughPointers(turn, this::uncounted, some));
    out.when(guards ? progress.has(1) : new Expr.Truth(true), some -> rest.accept(position, some));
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
    List<Consumer<CodeBuffer>> stages = new ArrayList<>();
    int done = 0;
    for (Stage stage : plan.stages()) {
      int before = done;
      int share = plan.overlaps() ? wanted : (wanted - done) / stage.turns() * stage.turns();
      stages.add(inner -> code(stage).run(before, share, inner));
      done += share;
    }
    throughPointers(turn, inner -> stages.forEach(stage -> stage.accept(inner)), out);
    Expr reached = traversal.after(done);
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
    if (low instanceof Expr.Constant known) {
      out.assign(left, Values.folded(as(U64, traversal.high())));
      out.advance(left, padding - known.value().longValue());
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
                new Node.Input(left, WrappedInterval.whole(Long.SIZE, false), 0, false));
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
    if (search.isPresent() && !plan.keepsLast()) {
      // The plain loop has no way to say that its domain is used up, so it repeats the last turn.
      out.when(
          apply(BinaryOp.EQUAL, left, Expr.word(0, U64)),
          none -> none.advance(position, -traversal.step()));
    }
  }

  private StageCode code(Stage stage) {
    return new StageCode(turn, plan, stage, progress, search, context);
  }
}
