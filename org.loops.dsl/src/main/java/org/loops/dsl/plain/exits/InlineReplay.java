package org.loops.dsl.plain.exits;

import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.loops.dsl.flow.Liveness;
import org.loops.dsl.ir.Effects;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Variable;

/**
 * Where the exits from a block join its end, jasminc loses the values that the block gives to
 * {@code inline} variables. These statements work them out again, for the path that has run all of
 * it: a block with {@code n += 1} gets {@code n_before = n} before it, and {@code n = n_before; n
 * += 1} after.
 *
 * @param before saves the values that the block starts from
 * @param after puts them back, and repeats the block's assignments
 */
record InlineReplay(List<Statement> before, List<Statement> after) {
  static InlineReplay of(List<Statement> block, Site site) {
    Map<Boolean, List<Statement>> byKind =
        block.stream().collect(Collectors.partitioningBy(InlineReplay::isStatic));
    List<Statement> steps = byKind.get(true);
    Set<Variable> mentioned = Effects.within(steps).mentions();
    List<Statement> before = new ArrayList<>();
    List<Statement> after = new ArrayList<>();
    if (Collections.disjoint(mentioned, Effects.within(byKind.get(false)).writes())) {
      for (Variable variable :
          Sets.intersection(Effects.within(steps).writes(), Liveness.exposedIn(steps))) {
        Place.Var now = variable.at(site.span());
        Place.Var saved =
            site.variable(variable.name() + "_before", variable.type(), variable.storage());
        before.add(new Statement.Assign(saved, now, site));
        after.add(new Statement.Assign(now, saved, site));
      }
      steps.forEach(
          step ->
              after.add(new Statement.Assign(step.targets().get(0), step.inputs().get(0), site)));
    }
    return new InlineReplay(before, after);
  }

  private static boolean isStatic(Statement statement) {
    return statement instanceof Statement.Assign assign
        && assign.target() instanceof Place.Var target
        && target.isCompileTime()
        && assign.value().isCompileTime();
  }
}
