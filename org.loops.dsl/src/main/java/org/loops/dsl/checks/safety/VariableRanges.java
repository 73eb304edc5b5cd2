package org.loops.dsl.checks.safety;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import org.loops.dsl.checks.safety.domain.AbstractState;
import org.loops.dsl.checks.safety.domain.Facts;
import org.loops.dsl.checks.safety.domain.Interval;
import org.loops.dsl.checks.safety.domain.LinearForm;
import org.loops.dsl.checks.safety.domain.Modular;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;

/** The numbers that a variable may hold at each of its mentions, over all calls and iterations. */
public final class VariableRanges {
  private final Map<Span, Interval> ranges = new HashMap<>();

  VariableRanges() {}

  /** A declaration gets the range of all mentions together. */
  void note(Place.Var mention, LinearForm value, Facts facts) {
    Interval range = of(value, mention.type(), facts);
    ranges.merge(mention.span(), range, Interval::hull);
    ranges.merge(mention.variable().declaration(), range, Interval::hull);
  }

  void addAll(VariableRanges others) {
    others.ranges.forEach((mention, range) -> ranges.merge(mention, range, Interval::hull));
  }

  /** The end of a message, as in ": `i` may be 4". The condition is false on the path. */
  static String witness(Expr condition, AbstractState path) {
    Set<Variable> variables = new LinkedHashSet<>();
    condition.forEachVariable(variables::add);
    StringJoiner text = new StringJoiner(", and ", ": ", "").setEmptyValue("");
    for (Variable variable : variables) {
      if (path.get(variable).orElse(null) instanceof LinearForm form) {
        text.add("`%s` may be %s".formatted(variable, of(form, variable.type(), path.facts())));
      }
    }
    return text.toString();
  }

  private static Interval of(LinearForm form, Type type, Facts facts) {
    return type instanceof Type.Word word
        ? Modular.range(form, word.bits(), word.isSigned(), facts)
        : facts.range(form);
  }

  /** Gives nothing for a mention that no export function reaches. */
  public Optional<Interval> at(Span mention) {
    return Optional.ofNullable(ranges.get(mention));
  }
}
