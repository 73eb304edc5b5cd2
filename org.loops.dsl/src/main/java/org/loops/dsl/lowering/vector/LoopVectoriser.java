package org.loops.dsl.lowering.vector;

import com.google.common.collect.Sets;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.flow.Liveness;
import org.loops.dsl.ir.Effects;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.ForLoop;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Rewriter;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.ir.analysis.Fragment;
import org.loops.dsl.lowering.vector.code.LoopCode;
import org.loops.dsl.lowering.vector.graph.CodeBuffer;
import org.loops.dsl.lowering.vector.graph.Node;
import org.loops.dsl.lowering.vector.legality.Iteration;
import org.loops.dsl.lowering.vector.legality.IterationReader;
import org.loops.dsl.lowering.vector.legality.Refusals;
import org.loops.dsl.lowering.vector.legality.Search;
import org.loops.dsl.lowering.vector.legality.Traversal;
import org.loops.dsl.lowering.vector.plan.VectorPlan;
import org.loops.dsl.lowering.vector.plan.VectorPlanner;
import org.loops.dsl.lowering.vector.plan.VectorUnit;

/**
 * Takes one loop, whose {@code inline int}s have their values, through legality, plan and code.
 *
 * @param readLater what code after the loop may read
 * @param readElsewhere those of them that something other than the loop itself reads
 */
record LoopVectoriser(
    Function function,
    LoopBodies bodies,
    VectorUnit unit,
    int freeRegisters,
    int allRegisters,
    Set<Variable> readLater,
    Set<Variable> readElsewhere,
    Reporter reporter,
    Consumer<VectorLoop> listener) {
  void rewrite(ForLoop loop, Optional<Search> search, CodeBuffer out) {
    List<Statement> checks = bodies.checksOfHead(loop);
    out.addAll(checks);
    if (checks.stream().anyMatch(check -> check.inputs().get(0).equals(new Expr.Truth(false)))) {
      return;
    }
    Traversal traversal = Traversal.of(loop, out);

    Place.Var position = out.register(traversal.counter().variable().name() + "_at", out.word);
    Place.Var hit = out.register("hit", out.word);
    EagerConditions eager = new EagerConditions(out.span());
    List<Statement> body =
        out.block(
            iteration -> {
              traversal.iterationAt(position, eager.block(traversal.body()), iteration);
              search.ifPresent(each -> iteration.addAll(eager.test(hit, each.hit(), loop.site())));
            });
    Optional<Fragment> fragment =
        bodies.expand(body, new BytePatterns(out.word), function, loop.site());
    if (fragment.isEmpty()) {
      return;
    }
    // Vector code gives a counted loop's counter its final value, unless its last step may wrap.
    Set<Variable> seen =
        loop.space().counted() && !traversal.mayRunOver()
            ? Sets.difference(readLater, Set.of(traversal.counter().variable()))
            : readLater;
    Set<Variable> written = Effects.within(body).writes();
    Node.Input start =
        new Node.Input(position, traversal.range(search.isEmpty()), traversal.step(), false);
    IterationReader.Setting setting =
        new IterationReader.Setting(
            loop.site(),
            start,
            seen::contains,
            readElsewhere::contains,
            search,
            hit.variable(),
            eager.reached.variable(),
            written,
            Liveness.exposedIn(body),
            bodies.alwaysDeclassifies(loop));
    Iteration iteration = IterationReader.read(fragment.get(), setting);
    List<Variable> liveOut =
        Sets.difference(written, iteration.upToDate()).stream()
            .filter(
                each ->
                    seen.contains(each)
                        && (readElsewhere.contains(each) || !isPrivate(each, iteration)))
            .toList();
    VectorPlan plan =
        new VectorPlanner(freeRegisters, allRegisters, unit, loop.site())
            .plan(iteration, traversal, liveOut);
    plan.warning().ifPresent(reporter::report);
    listener.accept(VectorLoop.of(loop.site(), plan));

    List<Statement> plain =
        out.block(
            each -> {
              each.addAll(traversal.body());
              search.ifPresent(end -> end.test().accept(each));
            });
    boolean mendsCallee =
        Statement.flatten(fragment.get().block()).stream()
            .anyMatch(
                each -> each.site().caller().isPresent() && ScalarIntrinsics.touchesMemory(each));
    if (!iteration.tables().isEmpty() || (mendsCallee && liveOut.isEmpty())) {
      plain = withShuffles(plain, iteration, liveOut, loop.site());
    }
    new LoopCode(plan, new ScalarIntrinsics(out.word).block(plain)).write(out);
  }

  /** Such an array only seems live where the loop runs again, since it is written cell by cell. */
  private static boolean isPrivate(Variable variable, Iteration iteration) {
    return iteration.body().privateArrays().contains(variable)
        || (variable.isArray() && variable.storage() == Storage.REG);
  }

  private List<Statement> withShuffles(
      List<Statement> plain, Iteration iteration, List<Variable> liveOut, Site loop) {
    for (Variable variable : liveOut) {
      // The inliner would drop the assignments to these, whose values it knows.
      if (variable.storage() == Storage.INLINE || variable.type() instanceof Type.Bool) {
        throw Refusals.unsupported(
            loop,
            "both a table and `%s`, which is read after it".formatted(variable),
            "give the loop a variable of its own");
      }
    }
    return bodies
        .expand(plain, new Rewriter() {}, function, loop)
        .map(fragment -> ShuffledLookups.of(iteration, plain, fragment, unit))
        .orElse(plain);
  }
}
