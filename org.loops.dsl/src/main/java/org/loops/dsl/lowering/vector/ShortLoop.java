package org.loops.dsl.lowering.vector;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.loops.dsl.ir.Annotations;
import org.loops.dsl.ir.CountedLoop;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.ForLoop;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Rewriter;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.ir.analysis.CutPoints;
import org.loops.dsl.ir.analysis.Sum;
import org.loops.dsl.lowering.vector.graph.CodeBuffer;
import org.loops.dsl.lowering.vector.legality.Traversal;
import org.loops.dsl.lowering.vector.legality.Window;
import org.loops.dsl.term.WordRange;

/**
 * A vector loop that is all but some set-up of a counted loop around it. If its count fills no
 * vector, the outer loop can be the vector loop instead, with the inner one unrolled in it. Its
 * iterations then work on records whose fields are alike, which a target can compute side by side.
 */
record ShortLoop(CountedLoop outer, ForLoop inner) {
  /** The nest of which the statement is the outer loop, if it is one. */
  static Optional<ShortLoop> around(Statement statement) {
    if (!(statement instanceof CountedLoop outer)
        || outer.isUnrolled()
        || Vectorisation.isVectorLoop(outer)) {
      return Optional.empty();
    }
    List<Statement> others =
        outer.body().stream().filter(each -> !CutPoints.isCut(each) && !isSetUp(each)).toList();
    return others.size() == 1
            && others.get(0) instanceof ForLoop inner
            && Vectorisation.isVectorLoop(inner)
            && inner.spill().isEmpty()
        ? Optional.of(new ShortLoop(outer, inner))
        : Optional.empty();
  }

  /** An {@code inline} variable that it set could give the inner loop another count. */
  private static boolean isSetUp(Statement statement) {
    return statement.blocks().isEmpty()
        && !statement.isQuantified()
        && statement.effects().writes().stream()
            .noneMatch(each -> each.storage() == Storage.INLINE);
  }

  /**
   * The inner loop's count for these {@code inline} values, if it is a constant below the limit.
   */
  Optional<Integer> count(Rewriter known, int limit) {
    ShortLoop nest = with(known);
    int count = Traversal.iterations(nest.inner).orElse(0);
    return count > 0 && count < limit && Window.of(nest.inner).stream().allMatch(nest::neverWraps)
        ? Optional.of(count)
        : Optional.empty();
  }

  private ShortLoop with(Rewriter known) {
    return around(outer.map(known)).orElseThrow();
  }

  /** Whether the window's low end follows from the outer counter, and stays well in its range. */
  private boolean neverWraps(Window window) {
    Type.Word type = (Type.Word) window.loop().counter().type();
    Sum<Object> low = Window.sum(inner.space().low().typed(), type);
    for (Statement setUp : Lists.reverse(outer.body().subList(0, outer.body().indexOf(inner)))) {
      for (Variable written : Sets.intersection(setUp.effects().writes(), low.terms().keySet())) {
        long factor = low.terms().get(written);
        Sum<Object> value =
            setUp instanceof Statement.Assign assign
                ? Window.sum(assign.value(), type)
                : Sum.term(setUp);
        low = low.plus(Sum.<Object>term(written).times(-factor)).plus(value.times(factor));
      }
    }
    Variable counter = outer.counter().variable();
    return Set.of(counter).containsAll(low.terms().keySet())
        && outer.space().low().number() instanceof Expr.Constant least
        && outer.space().high().number() instanceof Expr.Constant most
        && least.value().signum() >= 0
        && new WordRange(least.value(), most.value().max(least.value()))
            .times(BigInteger.valueOf(low.terms().getOrDefault(counter, 0L)))
            .plus(WordRange.of(low.constant(), low.constant()))
            .plus(WordRange.of(0, window.count()))
            .fits(type.bits(), type.isSigned());
  }

  /** The outer loop, with these statements in the place of the inner one. */
  ForLoop with(List<Statement> code) {
    return outer.withBody(
        outer.body().stream()
            .flatMap(each -> (each instanceof ForLoop ? code : List.of(each)).stream())
            .toList());
  }

  /** The plan of the {@link #merged} loop, as that of the inner one. */
  VectorLoop describe(VectorLoop plan, int count) {
    String origin =
        "its lanes come from %d iterations of the loop around it".formatted(plan.iterations());
    return new VectorLoop(
        inner.site().span(),
        count * plan.iterations(),
        plan.lanes(),
        plan.registerBits(),
        Stream.concat(Stream.of(origin), plan.facts().stream()).toList());
  }

  /** The outer loop as a vector loop. */
  ForLoop merged(Rewriter known, Type.Word pointer) {
    ShortLoop nest = with(known);
    ForLoop loop = nest.with(nest.unrolled(pointer));
    List<Statement> body = loop.body().stream().filter(each -> !CutPoints.isCut(each)).toList();
    return (ForLoop) Vectorisation.annotated(loop.withBody(body));
  }

  /** Only a loop with constant ends can have {@code #inline}. */
  private List<Statement> unrolled(Type.Word pointer) {
    Optional<Window> window = Window.of(inner);
    if (window.isEmpty()) {
      Annotations inline = Annotations.of(KnownAnnotation.INLINE);
      return List.of(inner.withSite(inner.site().withAnnotations(inline)));
    }
    CodeBuffer out = new CodeBuffer(inner.site(), pointer);
    window.get().start(out);
    for (int copy = 0; copy < window.get().count(); copy++) {
      out.addAll(inner.body());
      out.advance(inner.space().element(), inner.space().down() ? -1 : 1);
    }
    return out.statements();
  }
}
