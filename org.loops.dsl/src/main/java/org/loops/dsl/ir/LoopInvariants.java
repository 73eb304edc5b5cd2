package org.loops.dsl.ir;

import java.util.LinkedHashMap;
import java.util.Map;

/** The variables that a loop counts on, and that its body therefore cannot write. */
public final class LoopInvariants {
  private LoopInvariants() {}

  /** Each with its role, as in "the counter". Any other statement has none. */
  public static Map<Variable, String> roles(Statement statement) {
    if (!(statement instanceof Statement.Extension)) {
      return Map.of();
    }
    Map<Variable, String> roles = new LinkedHashMap<>();
    if (statement instanceof CountedLoop loop && loop.counter().type() instanceof Type.Word) {
      loop.step().forEachVariable(variable -> roles.put(variable, "part of the step"));
      loop.bound().forEachVariable(variable -> roles.put(variable, "part of the bound"));
      loop.spill()
          .flatMap(Spill::slot)
          .ifPresent(slot -> roles.put(slot.variable(), "the spill slot"));
      roles.put(loop.counter().variable(), "the counter");
    } else if (statement instanceof ForEach loop) {
      if (loop.domain() instanceof Domain.Range range) {
        range
            .operands()
            .forEach(
                end -> end.forEachVariable(variable -> roles.put(variable, "part of the range")));
      } else if (loop.domain() instanceof Domain.Words words) {
        Expr start = words.first().operands().get(0);
        start.forEachVariable(variable -> roles.put(variable, "part of the start"));
        words.count().forEachVariable(variable -> roles.put(variable, "part of the length"));
      } else if (loop.domain() instanceof Domain.Cells cells
          && cells.array() instanceof Place.Slice slice) {
        slice.index().forEachVariable(variable -> roles.put(variable, "part of the slice's start"));
      }
      loop.spill()
          .flatMap(Spill::slot)
          .ifPresent(slot -> roles.put(slot.variable(), "the spill slot"));
      loop.index().ifPresent(index -> roles.put(index.variable(), "the index"));
      roles.put(loop.element().variable(), "the element");
    }
    return roles;
  }
}
