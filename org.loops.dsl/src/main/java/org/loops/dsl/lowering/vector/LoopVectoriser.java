package org.loops.dsl.lowering.vector;

import static org.loops.dsl.ir.Type.Word.U64;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.loops.dsl.ir.CountedLoop;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.ForEach;
import org.loops.dsl.ir.Fragment;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Sum;
import org.loops.dsl.ir.Values;
import org.loops.dsl.ir.Variable;

/** Takes one loop, whose {@code inline int}s have their values, through legality, plan and code. */
final class LoopVectoriser {
  /** Adds the plain loop for the turns that remain. */
  interface Rest {
    /** With {@code setsHit}, the body has tested the condition of the search already. */
    void add(Statement loop, boolean setsHit, CodeBuffer out);
  }

  private final Function function;
  private final LoopBodies bodies;
  private final LoopCode.Context context;
  private final Predicate<Variable> isReadLater;
  private final Consumer<VectorLoop> listener;

  LoopVectoriser(
      Function function,
      LoopBodies bodies,
      LoopCode.Context context,
      Predicate<Variable> isReadLater,
      Consumer<VectorLoop> listener) {
    this.function = function;
    this.bodies = bodies;
    this.context = context;
    this.isReadLater = isReadLater;
    this.listener = listener;
  }

  void loop(Statement loop, CodeBuffer out) {
    rewrite(loop, Optional.empty(), List.of(), (rest, setsHit, end) -> end.add(rest), out);
  }

  /** {@code test} sets the search's {@code hit} at the end of a turn. */
  void search(ForEach loop, Search search, Statement test, Rest rest, CodeBuffer out) {
    rewrite(loop, Optional.of(search), List.of(test), rest, out);
  }

  private void rewrite(
      Statement loop, Optional<Search> search, List<Statement> test, Rest rest, CodeBuffer out) {
    List<Statement> checks = bodies.checksOfHead(loop);
    out.addAll(checks);
    if (checks.stream().anyMatch(check -> check.inputs().get(0).equals(new Expr.Truth(false)))) {
      return;
    }
    Traversal traversal = Traversal.of(loop, out);
    Place.Var counter = traversal.counter();
    Place.Var position = out.register(counter.variable().name() + "_at", U64);
    InnerQuantifiers inner = new InnerQuantifiers();
    List<Statement> body =
        out.block(
            turn -> {
              turn.assign(counter, Values.as(counter.type(), position));
              traversal.slot().ifPresent(slot -> turn.assign(slot, counter));
              turn.addAll(inner.block(traversal.body()));
              test.forEach(each -> turn.add(inner.tested(each)));
            });
    Optional<Fragment> fragment = bodies.expand(body, function, loop.site());
    if (fragment.isEmpty()) {
      return;
    }
    boolean isCounted = loop instanceof CountedLoop;
    Set<Variable> written = Statement.written(body);
    Predicate<Variable> isSeen =
        variable ->
            isReadLater.test(variable) && !(isCounted && variable.equals(counter.variable()));
    Node.Input input = new Node.Input(position, traversal.range(), traversal.step(), false);
    Turn turn =
        TurnReader.read(
            fragment.get(),
            new TurnReader.Setting(
                input, isSeen, search.map(each -> each.hit().variable()), written));
    // Only a plain turn gives these their values.
    Optional<Variable> unmodelled =
        written.stream()
            .filter(each -> each.storage() == Storage.INLINE || inner.binds(each))
            .filter(isReadLater)
            .findFirst();
    boolean keepsLast =
        search
            .map(each -> !each.isPure(turn))
            .orElse(
                turn.isLastTurnSeen()
                    || unmodelled.isPresent()
                    || (isCounted
                        && traversal.mayRunOver()
                        && isReadLater.test(counter.variable())));
    VectorPlanner planner =
        new VectorPlanner(turn, search, context.freeRegisters(), context.target(), loop.site());
    VectorPlan plan = planner.plan(traversal, keepsLast);
    listener.accept(plan.describe(loop.site(), turn));
    boolean looksUp = !turn.tables().isEmpty();
    if (looksUp && unmodelled.isPresent()) {
      throw Objections.unsupported(
          loop.site(),
          "both a table and `%s`, which is read after it".formatted(unmodelled.get()),
          "give the loop a variable of its own");
    }
    List<Statement> lastTurns =
        looksUp
            ? out.block(each -> turnInRegisters(turn, traversal, planner, search, test, each))
            : traversal.body();
    if (plan.stages().isEmpty()) {
      rest.add(traversal.resumed(traversal.first(), lastTurns), looksUp, out);
    } else {
      new LoopCode(turn, plan, traversal, search, context)
          .write((from, end) -> rest.add(traversal.resumed(from, lastTurns), looksUp, end), out);
    }
  }

  /**
   * A single turn whose look-ups are shuffles too, so that no address depends on data in the tail
   * either. Only a turn whose own loads and stores overlap runs as it was written.
   */
  private void turnInRegisters(
      Turn turn,
      Traversal traversal,
      VectorPlanner planner,
      Optional<Search> search,
      List<Statement> test,
      CodeBuffer out) {
    Set<Variable> needed = new HashSet<>();
    turn.inductions().forEach(each -> needed.add(((Node.Input) each.detail).place().variable()));
    turn.reductions().forEach(each -> needed.add(each.variable().variable()));
    search.ifPresent(each -> needed.add(each.hit().variable()));
    Map<Place.Named, Node> variables = new LinkedHashMap<>(turn.finals());
    variables
        .keySet()
        .removeIf(
            place ->
                place.variable().equals(traversal.counter().variable())
                    || !(needed.contains(place.variable()) || isReadLater.test(place.variable())));
    List<Effect> effects = planner.wholeTurn(variables);
    List<Dependences.Hazard> hazards =
        Dependences.of(turn).hazards().stream()
            .filter(Dependences.Hazard::mattersWithinTurn)
            .toList();
    out.assign(
        ((Node.Input) turn.inductions().get(0).detail).place(),
        Values.as(U64, traversal.counter()));
    Consumer<CodeBuffer> vectors =
        safe ->
            LoopCode.throughPointers(
                turn,
                inner -> InstructionWriter.write(effects, Map.of(), context.literals(), inner),
                safe);
    if (hazards.isEmpty()) {
      vectors.accept(out);
      return;
    }
    out.labelled(
        (done, open) -> {
          OverlapTests.ofExtents(
              hazards,
              Sum.constant(0),
              1,
              apart ->
                  OverlapTests.ofDistances(
                      hazards, 1, vectors.andThen(end -> end.exit(done)), apart),
              open);
          open.addAll(traversal.body());
          open.addAll(test);
        });
  }
}
