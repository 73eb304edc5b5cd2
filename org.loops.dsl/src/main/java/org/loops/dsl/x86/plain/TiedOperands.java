package org.loops.dsl.x86.plain;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Multimap;
import java.util.HashSet;
import java.util.Set;
import org.loops.dsl.flow.Liveness;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.plain.split.Obstacles;
import org.loops.dsl.plain.split.Operands;

/**
 * Finds the operands that need a copy of their own because an instruction overwrites them. jasminc
 * compiles {@code r = a ^ b} by giving {@code r} and {@code a} one register for all their lives. If
 * they are live together anywhere else, the statement must become {@code r = a; r ^= b}.
 */
final class TiedOperands {
  private record Tie(Variable partner, Site site) {}

  private final Multimap<Variable, Tie> ties = ArrayListMultimap.create();
  private final Set<Variable> overwritten = new HashSet<>();

  /** Notes that the statement at that site writes the target over the operand. */
  void tie(Expr operand, Place target, Site site) {
    if (Operands.stripped(operand, Byte.SIZE) instanceof Place.Var read
        && Operands.isRegister(read)
        && target instanceof Place.Var result
        && !result.variable().equals(read.variable())) {
      overwritten.add(read.variable());
      ties.put(read.variable(), new Tie(result.variable(), site));
      ties.put(result.variable(), new Tie(read.variable(), site));
    }
  }

  /** Of the statements that have been noted so far. */
  boolean isOverwritten(Variable variable) {
    return overwritten.contains(variable);
  }

  void report(Function function, Obstacles obstacles) {
    Liveness.visit(
        function,
        (statement, live) -> {
          for (Place target : statement.targets()) {
            if (target instanceof Place.Var whole) {
              ties.get(whole.variable()).stream()
                  .filter(tie -> live.contains(tie.partner()))
                  .forEach(tie -> obstacles.add(tie.site(), Obstacles.Kind.NO_INSTRUCTION));
            }
          }
        });
  }
}
