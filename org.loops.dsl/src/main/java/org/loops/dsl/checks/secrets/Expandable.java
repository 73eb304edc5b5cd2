package org.loops.dsl.checks.secrets;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.loops.dsl.ir.Annotations;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Rewriter;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Variable;

/**
 * Readies a program for being checked after expansion, which would drop its {@code #declassify}s.
 * Each becomes {@code #[declassify] x = x}. Spills become assignments too, since an unspill after
 * such a write would be refused. As in jasmin-ct, the {@code #[declassify]} of a call is lost if it
 * is inlined.
 */
public final class Expandable implements Rewriter {
  private final boolean speculative;
  private final Map<Variable, Variable> slots = new HashMap<>();

  private Expandable(boolean speculative) {
    this.speculative = speculative;
  }

  public static Program of(Program program, Policy policy) {
    return program.mapFunctions(function -> function.map(new Expandable(policy.speculative())));
  }

  @Override
  public void statement(Statement statement, List<Statement> out) {
    Site site = statement.site();
    if (statement.is(Operator.Kind.DECLASSIFY)) {
      declassify(statement.inputs().get(0), site, out);
    } else if (statement.is(Operator.Kind.SPILL)) {
      statement
          .inputs()
          .forEach(each -> out.add(new Statement.Assign(slotOf((Place.Named) each), each, site)));
    } else if (statement.is(Operator.Kind.UNSPILL)) {
      statement
          .targets()
          .forEach(each -> out.add(new Statement.Assign(each, slotOf((Place.Named) each), site)));
    } else {
      out.add(statement.map(this));
    }
  }

  private static void declassify(Expr value, Site site, List<Statement> out) {
    boolean isLocal =
        value instanceof Place.Named named
            && (named instanceof Place.Var
                ? named.variable().storage() != Storage.GLOBAL
                : named.variable().isRegisterArray());
    if (isLocal) {
      Site marked = site.withAnnotations(Annotations.of(KnownAnnotation.DECLASSIFY));
      out.add(new Statement.Assign((Place) value, value, marked));
    }
  }

  /** Only under speculation does it matter that a slot is in memory. */
  private Place.Var slotOf(Place.Named spilled) {
    return slots
        .computeIfAbsent(
            spilled.variable(), speculative ? HiddenVariables::slotFor : Variable::copy)
        .at(spilled.span());
  }
}
