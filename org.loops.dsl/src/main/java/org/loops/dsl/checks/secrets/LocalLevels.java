package org.loops.dsl.checks.secrets;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.loops.dsl.checks.secrets.levels.Level;
import org.loops.dsl.checks.secrets.levels.Trail;
import org.loops.dsl.checks.secrets.levels.Trail.Event;
import org.loops.dsl.ir.Effects;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Variable;

/**
 * The rules for {@code #[secret]}, {@code #[transient]} and {@code #[public]} on a local variable.
 * Programs also write {@code #[public]} on one that they go on to declassify or to protect.
 */
final class LocalLevels {
  private final List<Variable> parameters;
  private final Set<Variable> declassified = new HashSet<>();
  private final Set<Variable> masked = new HashSet<>();

  LocalLevels(Function function) {
    parameters = function.parameters();
    Statement.walk(function.body(), this::survey);
  }

  private void survey(Statement statement) {
    if (statement.is(Operator.Kind.DECLASSIFY)
        && statement.inputs().get(0) instanceof Place.Var whole) {
      declassified.add(whole.variable());
    } else if (statement.site().has(KnownAnnotation.DECLASSIFY)) {
      declassified.addAll(Effects.within(statement).writes());
    } else if (protects(statement)) {
      masked.addAll(Effects.within(statement).writes());
    }
  }

  /** The level that the variable takes, where the statement gives it one of this level. */
  Level given(Place.Named target, Level level, Statement statement, FunctionScope scope) {
    Variable variable = target.variable();
    if (variable.annotations().all().isEmpty()
        || !scope.usesAnnotations
        || parameters.contains(variable)
        || statement.site().has(KnownAnnotation.DECLASSIFY)
        || givesBack(statement, variable)) {
      return level;
    }
    if (variable.annotations().has(KnownAnnotation.SECRET)) {
      return level.join(Level.secret(Event.DECLARED.at(variable.declaration(), variable.name())));
    }
    boolean isTransient = variable.annotations().has(KnownAnnotation.TRANSIENT);
    if ((isTransient || variable.annotations().has(KnownAnnotation.PUBLIC))
        && !declassified.contains(variable)) {
      String subject = "this value for `" + variable + "`";
      Leak promise = new Leak(Leak.Kind.LOCAL, target.span(), subject, statement.site());
      scope.inequalities.requirePublic(
          isTransient || masked.contains(variable) ? level.sequential() : level, promise);
    }
    Trail declared = Event.DECLARED_TRANSIENT.at(variable.declaration(), variable.name());
    return isTransient && scope.policy.speculative()
        ? level.join(Level.secret(declared).speculative())
        : level;
  }

  /** Whether it only gets its own value back, as in {@code x = #protect(x, ms)} or an unspill. */
  private static boolean givesBack(Statement statement, Variable variable) {
    if (!(statement instanceof Statement.Assign || protects(statement))) {
      return statement.is(Operator.Kind.UNSPILL);
    }
    Expr value = statement.inputs().get(0);
    return value instanceof Place.Var whole && whole.variable().isLifeOfSameAs(variable);
  }

  private static boolean protects(Statement statement) {
    return statement.is(Operator.Kind.PROTECT) || statement.is(Operator.Kind.PROTECT_PTR);
  }
}
