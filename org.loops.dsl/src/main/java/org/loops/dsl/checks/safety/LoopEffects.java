package org.loops.dsl.checks.safety;

import com.google.common.collect.Iterables;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.loops.dsl.checks.safety.LoopSolver.Termination;
import org.loops.dsl.checks.safety.domain.AbstractState;
import org.loops.dsl.checks.safety.domain.Facts;
import org.loops.dsl.checks.safety.domain.Formula;
import org.loops.dsl.checks.safety.domain.Interval;
import org.loops.dsl.checks.safety.domain.LinearForm;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.ir.CountedLoop;
import org.loops.dsl.ir.Domain;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.ForEach;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Spill;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;

/**
 * Puts each kind of loop to the {@link LoopSolver}. All but {@code while} count an integer that the
 * program cannot see, and that cannot wrap, which gives their ranges and their ends.
 */
final class LoopEffects {
  /** Leads back to the statements and the conditions. */
  interface Blocks {
    List<AbstractState> run(List<Statement> block, List<AbstractState> paths);

    Sides test(Expr condition, List<AbstractState> paths, boolean lazy);
  }

  /** From a start in steps of either sign, while the bound is not reached. */
  private record Count(LinearForm start, LinearForm bound, BigInteger step) {
    Formula goesOn(LinearForm position) {
      return new Formula.NonNegative(bound.minus(position).times(step.signum()).plus(-1));
    }
  }

  /** An iteration of a loop that counts. */
  private interface Visit {
    List<AbstractState> at(LinearForm position, AbstractState path);
  }

  /** A domain whose elements are read only when they are asked for, by their positions. */
  private record Elements(LinearForm count, BiFunction<LinearForm, AbstractState, LinearForm> at) {}

  private final Exploration exploration;
  private final Valuation valuation;
  private final PlaceAccess places;
  private final Jumps jumps;
  private final Blocks blocks;
  private final LoopSolver solver;

  LoopEffects(Exploration exploration, Valuation valuation, Jumps jumps, Blocks blocks) {
    this.exploration = exploration;
    this.valuation = valuation;
    this.places = valuation.places;
    this.jumps = jumps;
    this.blocks = blocks;
    this.solver = new LoopSolver(exploration, jumps);
  }

  List<AbstractState> run(Statement.While loop, List<AbstractState> paths) {
    return solver.run(
        new LoopSolver.Loop(
            loop,
            loop.site().has(KnownAnnotation.NO_TERMINATION_CHECK)
                ? Termination.GIVEN
                : Termination.TO_PROVE,
            () -> Statement.written(List.of(loop)),
            head -> test(loop, blocks.run(loop.body(), List.of(head)))),
        test(loop, paths));
  }

  private Sides test(Statement.While loop, List<AbstractState> paths) {
    List<AbstractState> ready = blocks.run(loop.before(), paths);
    exploration.at(loop.site());
    return blocks.test(loop.condition(), ready, !loop.site().has(KnownAnnotation.CONSTANT_TIME));
  }

  List<AbstractState> run(Statement.For loop, AbstractState path) {
    Count count =
        new Count(
            valuation.numberAt(Type.INT, loop.start(), path),
            valuation.numberAt(Type.INT, loop.bound(), path),
            BigInteger.valueOf(loop.down() ? -1 : 1));
    return count(
        loop,
        true,
        count,
        counting(loop.counter(), Optional.empty(), loop.body()),
        (last, end) -> {},
        path);
  }

  List<AbstractState> run(CountedLoop loop, AbstractState path) {
    Type type = loop.counter().type();
    LinearForm start = valuation.numberAt(type, loop.start(), path);
    LinearForm bound = valuation.numberAt(type, loop.bound(), path);
    LinearForm size = valuation.numberAt(Type.INT, loop.step(), path);
    if (!size.isConstant() || size.constant().signum() <= 0) {
      String message =
          "the step must be a positive constant, but it may be " + path.facts().range(size);
      throw new Refusal(exploration.diagnostic(Code.BAD_STEP, loop.site().span(), message));
    }
    Count count = new Count(start, bound, loop.down() ? size.constant().negate() : size.constant());
    return count(
        loop,
        loop.isUnrolled(),
        count,
        counting(loop.counter(), loop.spill(), loop.body()),
        (last, end) -> leaveCounter(loop.counter(), last, count, end),
        path);
  }

  private Visit counting(Place.Var counter, Optional<Spill> spill, List<Statement> body) {
    return (position, path) -> {
      places.write(counter, position, path);
      spill.flatMap(Spill::slot).ifPresent(slot -> places.write(slot, position, path));
      return blocks.run(body, List.of(path));
    };
  }

  /** A word holds the first value that failed the test, or the bound if that one does not fit. */
  private void leaveCounter(Place.Var counter, LinearForm last, Count count, AbstractState path) {
    if (!(counter.type() instanceof Type.Word word)) {
      return;
    }
    Facts facts = path.facts();
    Interval range = Interval.ofWord(word.bits(), word.isSigned());
    boolean fits = facts.provesWithin(last, range);
    path.set(
        counter.variable(),
        fits
            ? last
            : exploration.unknowns.data(
                facts.range(last).hull(facts.range(count.bound())).meet(range)));
  }

  private List<AbstractState> count(
      Statement loop,
      boolean isUnrolled,
      Count count,
      Visit visit,
      BiConsumer<LinearForm, AbstractState> atEnd,
      AbstractState path,
      Variable... tallies) {
    Variable position = hidden("position", count.start(), path);
    // Held in the state, so that what is known of the bound is not forgotten.
    Variable bound = hidden("bound", count.bound(), path);
    List<AbstractState> done = new ArrayList<>();
    LoopSolver.Iteration iteration =
        head -> {
          Sides sides = new Sides();
          for (AbstractState end : visit.at(valueOf(position, head), head)) {
            LinearForm next = valueOf(position, end).plus(count.step());
            end.set(position, next);
            sides.addAll(exploration.split(count.goesOn(next), end));
          }
          return sides;
        };
    Supplier<Set<Variable>> written =
        () -> {
          Set<Variable> all = new LinkedHashSet<>(Statement.written(List.of(loop)));
          all.add(position);
          all.addAll(List.of(tallies));
          return all;
        };
    LoopSolver.Loop whole =
        new LoopSolver.Loop(
            loop, isUnrolled ? Termination.UNROLLED : Termination.GIVEN, written, iteration);
    Map<Statement.Label, List<AbstractState>> left =
        jumps.isolated(
            () ->
                done.addAll(
                    solver.run(whole, exploration.split(count.goesOn(count.start()), path))));
    done.forEach(end -> atEnd.accept(valueOf(position, end), end));
    for (AbstractState end : Iterables.concat(done, Iterables.concat(left.values()))) {
      end.erase(position);
      end.erase(bound);
    }
    jumps.addAll(left);
    return done;
  }

  Variable hidden(String name, LinearForm value, AbstractState path) {
    Variable variable = Variable.of(name, Type.INT, Storage.INLINE, exploration.site().span());
    path.set(variable, value);
    return variable;
  }

  static LinearForm valueOf(Variable hidden, AbstractState path) {
    return (LinearForm) path.get(hidden).orElseThrow();
  }

  List<AbstractState> run(ForEach loop, AbstractState path) {
    return visit(loop, loop, UnaryOperator.identity(), path);
  }

  /**
   * Runs the body on each element, and then {@code afterBody}. The owner holds all that they write.
   */
  List<AbstractState> visit(
      ForEach loop,
      Statement owner,
      UnaryOperator<List<AbstractState>> afterBody,
      AbstractState path,
      Variable... tallies) {
    Elements elements = elements(loop, path);
    Count count = new Count(LinearForm.ZERO, elements.count(), BigInteger.ONE);
    Visit visit =
        (iteration, head) -> {
          LinearForm index =
              loop.reversed() ? elements.count().minus(iteration).plus(-1) : iteration;
          LinearForm element = elements.at().apply(index, head);
          places.write(loop.element(), element, head);
          loop.index().ifPresent(place -> places.write(place, index, head));
          LinearForm spilled = loop.domain() instanceof Domain.Range ? element : index;
          loop.spill().flatMap(Spill::slot).ifPresent(slot -> places.write(slot, spilled, head));
          return afterBody.apply(blocks.run(loop.body(), List.of(head)));
        };
    erase(loop, path);
    return count(owner, loop.isUnrolled(), count, visit, (last, end) -> {}, path, tallies);
  }

  static void erase(ForEach loop, AbstractState path) {
    path.erase(loop.element().variable());
    loop.index().ifPresent(index -> path.erase(index.variable()));
  }

  private Elements elements(ForEach loop, AbstractState path) {
    Type type = loop.element().type();
    if (loop.domain() instanceof Domain.Range range) {
      LinearForm low = valuation.numberAt(type, range.low(), path);
      LinearForm distance = valuation.numberAt(type, range.high(), path).minus(low);
      return new Elements(
          range.halfOpen() ? distance : distance.plus(1), (index, head) -> low.plus(index));
    }
    if (loop.domain() instanceof Domain.Listed list) {
      return new Elements(
          LinearForm.of(list.operands().size()),
          (index, head) ->
              valuation.numberAt(type, list.operands().get(index.constant().intValue()), head));
    }
    Domain.Words words =
        loop.domain() instanceof Domain.Cells cells
            ? cells.asWords()
            : (Domain.Words) loop.domain();
    Place first = words.first();
    Type.Word cell = (Type.Word) first.type();
    return new Elements(
        valuation.numberAt(words.count().type(), words.count(), path),
        (index, head) -> {
          if (loop.domain().operands().get(0) instanceof Place.Slice slice) {
            places.read(
                slice, head); // All of it must lie in the array, however early the loop stops.
          }
          LinearForm word = places.readAfter(first, index.times(cell.bytes()), head);
          return exploration.modular.read(word, cell.bits(), cell.isSigned(), head.facts());
        });
  }
}
