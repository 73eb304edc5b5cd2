package org.loops.dsl.ir.analysis;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.loops.dsl.ir.Domain;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.ForLoop;
import org.loops.dsl.ir.IterationSpace;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Variable;

/** The variables that a loop counts on, and that its body therefore cannot write. */
public final class LoopInvariants {
  private LoopInvariants() {}

  /** Each with its role, as in "the counter". A loop that counts in an {@code int} has none. */
  public static Map<Variable, String> roles(Statement statement) {
    if (!(statement instanceof ForLoop loop)) {
      return Map.of();
    }
    IterationSpace space = loop.space();
    Map<Variable, String> roles = new LinkedHashMap<>();
    BiConsumer<String, Expr> add =
        (role, value) -> value.forEachVariable(variable -> roles.put(variable, role));
    if (space.stepsPast()) {
      add.accept("part of the step", space.step());
      add.accept("part of the bound", space.to().value());
    } else if (space.counted()) {
      return Map.of();
    } else if (space.sequence().isEmpty()) {
      add.accept("part of the range", space.low().value());
      add.accept("part of the range", space.high().value());
    }
    Optional<Domain.Words> words = space.sequence().flatMap(Domain.Sequence::contiguous);
    words.ifPresent(each -> add.accept("part of the start", each.first().operands().get(0)));
    words.ifPresent(each -> add.accept("part of the length", each.count()));
    space.slot().ifPresent(slot -> add.accept("the spill slot", slot));
    space.index().ifPresent(index -> add.accept("the index", index));
    add.accept(space.counted() ? "the counter" : "the element", space.element());
    return roles;
  }
}
