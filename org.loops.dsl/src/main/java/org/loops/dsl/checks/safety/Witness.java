package org.loops.dsl.checks.safety;

import java.util.LinkedHashSet;
import java.util.Set;
import java.util.StringJoiner;
import org.loops.dsl.checks.safety.domain.AbstractState;
import org.loops.dsl.checks.safety.domain.Interval;
import org.loops.dsl.checks.safety.domain.LinearForm;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Variable;

/** Names the values with which a condition may fail. */
final class Witness {
  private Witness() {}

  /** The end of a message, as in ": `i` may be 4". The condition is false on the path. */
  static String of(Expr condition, AbstractState path) {
    Set<Variable> variables = new LinkedHashSet<>();
    condition.forEachVariable(variables::add);
    StringJoiner text = new StringJoiner(", and ", ": ", "").setEmptyValue("");
    for (Variable variable : variables) {
      if (path.get(variable).orElse(null) instanceof LinearForm form) {
        text.add(
            "`%s` may be %s"
                .formatted(variable, VariableRanges.of(form, variable.type(), path.facts())));
      }
    }
    return text.toString();
  }

  static String ofGap(Interval bytes, String owner) {
    return "%s %s of %s may have no value"
        .formatted(bytes.single().isPresent() ? "byte" : "bytes", bytes, owner);
  }
}
