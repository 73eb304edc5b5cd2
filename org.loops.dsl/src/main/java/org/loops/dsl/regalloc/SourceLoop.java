package org.loops.dsl.regalloc;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Effects;
import org.loops.dsl.ir.ForLoop;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.IterationSpace;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Quantified;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.ir.analysis.LoopInvariants;
import org.loops.dsl.machine.Block;
import org.loops.dsl.machine.Value;

/**
 * A loop of the typed program around a place that lacks registers. It knows which spills the
 * language allows there.
 *
 * @param place the statement in the loop that lacks registers, or that calls the one that does. It
 *     may be the head
 */
record SourceLoop(ForLoop loop, Span place, boolean isQuantified, boolean isVector) {
  /** The innermost comes first. */
  static List<SourceLoop> around(Site site, Program source) {
    List<SourceLoop> loops = new ArrayList<>();
    for (Optional<Site> at = Optional.of(site); at.isPresent(); at = at.get().caller()) {
      for (Function function : source.functions()) {
        find(function.body(), at.get().span(), loops);
      }
    }
    return loops;
  }

  /** Says whether the place is in the block. */
  private static boolean find(List<Statement> block, Span place, List<SourceLoop> loops) {
    for (Statement statement : block) {
      boolean isVector = statement.site().has(KnownAnnotation.VECTOR);
      if (statement.quantifiedLoops().stream()
          .anyMatch(each -> find(each, place, isVector, loops))) {
        return true;
      }
      if (statement.site().span().equals(place)
          || statement.blocks().stream().anyMatch(nested -> find(nested, place, loops))) {
        if (statement instanceof ForLoop loop && !(loop instanceof Statement.For)) {
          loops.add(new SourceLoop(loop, place, false, isVector));
        }
        return true;
      }
    }
    return false;
  }

  private static boolean find(
      Quantified quantified, Span place, boolean isVector, List<SourceLoop> loops) {
    ForLoop loop = quantified.loop();
    boolean isInside =
        loop.site().span().equals(place)
            || find(loop.body(), place, loops)
            || Quantified.in(quantified.condition()).stream()
                .anyMatch(inner -> find(inner, place, isVector, loops));
    if (isInside) {
      loops.add(new SourceLoop(loop, place, true, isVector));
    }
    return isInside;
  }

  Span head() {
    return loop.site().span();
  }

  /** The counter or the element. */
  Variable variable() {
    return loop.space().element().variable();
  }

  /** Whether a spill would have to stand around the whole loop. */
  private boolean forbidsSpillsInside() {
    return isVector || place.equals(head());
  }

  /** This goes by name, since an inline function may share the variable of its caller. */
  boolean allowsSpillOf(Value value) {
    Set<Variable> needed = new HashSet<>(LoopInvariants.roles(loop).keySet());
    if (forbidsSpillsInside()) {
      needed.addAll(Effects.within(loop).mentions());
    }
    String name = value.variable().orElseThrow().wholeName();
    return needed.stream().noneMatch(each -> each.name().equals(name));
  }

  /** What a spill clause would spill, if the loop can get one. The block lies inside the loop. */
  Optional<Variable> spilledByClause(Block block) {
    if (loop.spill().isPresent() || isQuantified || forbidsSpillsInside() || loop.isUnrolled()) {
      return Optional.empty();
    }
    IterationSpace space = loop.space();
    if (space.sequence().isPresent() && space.index().isPresent()) {
      return space.index().map(Place.Var::variable);
    }
    return block.loops().stream()
        .filter(lowered -> lowered.head().span().equals(head()))
        .flatMap(lowered -> lowered.counter().stream())
        .findFirst();
  }

  /** Whether a statement of the body that stands after the place reads the variable. */
  boolean readsLater(Variable variable) {
    return Statement.flatten(loop.body()).stream()
        .filter(statement -> statement.site().span().start() >= place.end())
        .flatMap(statement -> statement.effects().reads().stream())
        .anyMatch(variable::isLifeOfSameAs);
  }
}
