package org.loops.dsl.lowering.vector.legality;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.loops.dsl.ir.Effects;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Variable;

/**
 * Which variables of a body are <i>uniform</i>, so that they go through the same values in every
 * iteration. One that any statement sets from the counter, from a carried value or from what the
 * loop writes is not.
 */
final class Uniformity {

  private final Set<Variable> varying = new HashSet<>();
  private final boolean writesMemory;

  /** The {@code moving} variables differ from iteration to iteration when the body begins. */
  Uniformity(List<Statement> body, List<ArrayGroup> written, Set<Variable> moving) {
    List<Statement> all = Statement.flatten(body);
    writesMemory = new Effects(all).clobbersMemory();
    varying.addAll(moving);
    written.forEach(group -> varying.addAll(group.arrays()));
    for (int known = -1; known < varying.size(); ) {
      known = varying.size();
      for (Statement statement : all) {
        if (!isUniform(statement)) {
          varying.addAll(statement.effects().writes());
        }
      }
    }
  }

  private boolean isUniform(Statement statement) {
    return statement.inputs().stream().allMatch(this::isUniform)
        && statement.targets().stream()
            .allMatch(target -> target.operands().isEmpty() && isUniform(target))
        && !statement.effects().clobbersMemory()
        && !statement.is(Operator.Kind.UNSPILL)
        && !statement.site().has(KnownAnnotation.KEEP);
  }

  boolean isUniform(Expr expr) {
    return !expr.contains(
        part ->
            part instanceof Place.Named named
                ? !isUniform(named.variable())
                : part instanceof Place.Memory && writesMemory);
  }

  boolean isUniform(Variable variable) {
    return !varying.contains(variable);
  }
}
