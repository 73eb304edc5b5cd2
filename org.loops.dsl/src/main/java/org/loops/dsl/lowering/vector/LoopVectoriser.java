package org.loops.dsl.lowering.vector;

import static org.loops.dsl.ir.Type.Word.U64;

import com.google.common.collect.Sets;
import java.util.List;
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
import org.loops.dsl.ir.Rewriter;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;

/** Takes one loop, whose {@code inline int}s have their values, through legality, plan and code. */
final class LoopVectoriser {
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

  /**
   * How each turn of a search ends.
   *
   * @param hit whether the turn counts
   * @param test adds what the plain turn does about that
   */
  private record Ending(Search search, Expr hit, Consumer<CodeBuffer> test) {}

  void loop(Statement loop, CodeBuffer out) {
    rewrite(loop, Optional.empty(), out);
  }

  void search(ForEach loop, Search search, Expr hit, Consumer<CodeBuffer> test, CodeBuffer out) {
    rewrite(loop, Optional.of(new Ending(search, hit, test)), out);
  }

  private void rewrite(Statement loop, Optional<Ending> ending, CodeBuffer out) {
    List<Statement> checks = bodies.checksOfHead(loop);
    out.addAll(checks);
    if (checks.stream().anyMatch(check -> check.inputs().get(0).equals(new Expr.Truth(false)))) {
      return;
    }
    Traversal traversal = Traversal.of(loop, out);
    Optional<Search> search = ending.map(Ending::search);
    Place.Var position = out.register(traversal.counter().variable().name() + "_at", U64);
    Optional<Place.Var> hit = ending.map(each -> out.register("hit", U64));
    EagerConditions eager = new EagerConditions(out.span());
    List<Statement> body =
        out.block(
            turn -> {
              traversal.turnAt(position, eager.block(traversal.body()), turn);
              ending.ifPresent(each -> turn.addAll(eager.test(hit.get(), each.hit(), loop.site())));
            });
    Optional<Fragment> fragment = bodies.expand(body, new BytePatterns(), function, loop.site());
    if (fragment.isEmpty()) {
      return;
    }
    // Vector code leaves the counter of a counted loop right, unless its last step may wrap.
    Predicate<Variable> isSeen =
        isReadLater.and(
            variable ->
                !(loop instanceof CountedLoop && variable.equals(traversal.counter().variable()))
                    || traversal.mayRunOver());
    Set<Variable> written = Statement.written(body);
    Turn turn =
        TurnReader.read(
            fragment.get(),
            new TurnReader.Setting(
                new Node.Input(
                    position, traversal.range(search.isEmpty()), traversal.step(), false),
                isSeen,
                hit.map(Place.Var::variable),
                eager.reached.variable(),
                written));
    List<Variable> leftBehind =
        Sets.difference(written, turn.upToDate()).stream().filter(isSeen).toList();
    VectorPlan plan =
        new VectorPlanner(turn, search, context.freeRegisters(), context.target(), loop.site())
            .plan(traversal, limits(turn, traversal, search, leftBehind));
    listener.accept(plan.describe(loop.site(), turn));

    List<Statement> plain =
        out.block(
            each -> {
              each.addAll(traversal.body());
              ending.ifPresent(end -> end.test().accept(each));
            });
    if (!turn.tables().isEmpty()) {
      plain = withShuffles(plain, turn, leftBehind, loop.site());
    }
    if (plan.stages().isEmpty()) {
      out.add(traversal.resumed(traversal.first(), plain));
    } else {
      new LoopCode(turn, plan, traversal, search, plain, context).write(out);
    }
  }

  /** What is left behind is read by later code, and set only by a plain turn. */
  private static VectorPlan.Limits limits(
      Turn turn, Traversal traversal, Optional<Search> search, List<Variable> leftBehind) {
    ReadAhead reads = new ReadAhead(turn, search);
    // In one stretch, a search of all 2^64 values has more turns than a word can count.
    boolean mayOverflow =
        traversal.inclusive()
            && traversal.turns().isEmpty()
            && reads.fences().stream().noneMatch(Fence::isCrossed);
    boolean keepsLast =
        search
            .map(each -> !each.isPure(turn) || mayOverflow)
            .orElse(turn.isLastTurnSeen() || !leftBehind.isEmpty());
    boolean restores = turn.stores() && leftBehind.stream().anyMatch(Traversal::isInMemory);
    return new VectorPlan.Limits(
        Math.max(reads.keptTurns(), restores ? 2 : keepsLast ? 1 : 0),
        restores,
        reads.fences(),
        reads.startsAlone());
  }

  private List<Statement> withShuffles(
      List<Statement> plain, Turn turn, List<Variable> leftBehind, Site loop) {
    for (Variable variable : leftBehind) {
      // The inliner leaves no statement that sets these to what it knows.
      if (variable.storage() == Storage.INLINE || variable.type() instanceof Type.Bool) {
        throw Objections.unsupported(
            loop,
            "both a table and `%s`, which is read after it".formatted(variable),
            "give the loop a variable of its own");
      }
    }
    return bodies
        .expand(plain, new Rewriter() {}, function, loop)
        .map(fragment -> ShuffledTurn.of(turn, plain, fragment, context))
        .orElse(plain);
  }
}
