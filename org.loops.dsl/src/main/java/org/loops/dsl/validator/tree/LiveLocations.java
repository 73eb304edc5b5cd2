package org.loops.dsl.validator.tree;

import com.google.common.base.Suppliers;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.loops.dsl.flow.Liveness;
import org.loops.dsl.ir.Effects;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.ir.analysis.CutPoints;
import org.loops.dsl.validator.execution.Location;
import org.loops.dsl.validator.execution.Origin;
import org.loops.dsl.validator.execution.Point;
import org.loops.dsl.validator.execution.Position;

/** Which locations of one function may still be read, and which were just written. Not trusted. */
final class LiveLocations {
  private final TreeScope scope;
  private final Supplier<Set<Variable>> variables;
  private final Supplier<Liveness> liveness;

  /** An {@code #unspill} seems to overwrite these, and means nothing. */
  private final Supplier<Set<Variable>> unspilled;

  /** A source of the target's shape may have dead code that the target lacks. */
  LiveLocations(TreeScope scope, Function function) {
    this.scope = scope;
    this.variables = Suppliers.memoize(function::variables);
    this.unspilled =
        Suppliers.memoize(
            () ->
                new Effects(
                        Statement.flatten(function.body()).stream()
                            .filter(each -> each.is(Operator.Kind.UNSPILL))
                            .toList())
                    .writes());
    this.liveness =
        Suppliers.memoize(
            () ->
                scope.side().mirrors()
                    ? Liveness.withAllBranches(function)
                    : Liveness.withAllStatements(function));
  }

  /** What belongs to a caller, or to no function, counts as live. */
  boolean isLiveAtHead(Statement loop, Location location) {
    Object key = location.key() instanceof TreeScope.Cell cell ? cell.array() : location.key();
    return !(key instanceof Variable variable)
        || !variables.get().contains(variable)
        || before(loop).contains(variable);
  }

  private Set<Variable> before(Statement compound) {
    return Sets.union(liveness.get().before(compound), unspilled.get());
  }

  /** The point for the statement at that index, which is a cut point with that number. */
  Point cut(List<Statement> block, int index, String number, Position position, Point next) {
    Statement cut = block.get(index);
    return new Point.Cut(
        position,
        Origin.of(cut.site()),
        List.of(cut.site().span(), number),
        () -> locations(before(cut), true),
        () -> computedBefore(block, index),
        next);
  }

  private Set<Location> computedBefore(List<Statement> block, int end) {
    int start = end;
    while (start > 0 && !CutPoints.isCut(block.get(start - 1))) {
      start--;
    }
    Effects effects = Effects.within(block.subList(start, end));
    Set<Variable> written = Sets.filter(effects.writes(), each -> each.storage() != Storage.INLINE);
    return Set.copyOf(locations(written, effects.clobbersMemory()));
  }

  private List<Location> locations(Set<Variable> of, boolean withMemory) {
    List<Location> all = new ArrayList<>(withMemory ? List.of(scope.memory()) : List.of());
    of.forEach(variable -> all.addAll(scope.locations(variable)));
    return all;
  }
}
