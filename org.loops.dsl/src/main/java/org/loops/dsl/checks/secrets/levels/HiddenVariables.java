package org.loops.dsl.checks.secrets.levels;

import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.ForLoop;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.IterationSpace;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;

/** The places that hold a value although the source has no name for them. */
public final class HiddenVariables {
  private final Map<Variable, Variable> spillSlots = new LinkedHashMap<>();
  private final IdentityHashMap<Statement, Variable> ofStatements = new IdentityHashMap<>();
  private final Set<Variable> all = new LinkedHashSet<>();

  private final Place.Var anyPosition;

  public HiddenVariables(Function function) {
    Span where = function.site().span();
    anyPosition = Variable.of("position", Type.INT, Storage.INLINE, where).at(where);
    all.add(anyPosition.variable());
    all.addAll(function.parameters());
    all.addAll(function.returned());
    Statement.walk(function.body(), this::survey);
  }

  /** These, and all that the function names. */
  public Set<Variable> withNamed() {
    return all;
  }

  /** Where {@code #spill} puts the variable. */
  public Variable slotOf(Variable spilled) {
    return spillSlots.get(spilled);
  }

  /** The position of a {@code for} loop, which may be in none of its variables. */
  public Variable positionOf(Statement loop) {
    return ofStatements.get(loop);
  }

  /** A public {@code int} of unknown value, with which to ask for any element of a loop. */
  public Place.Var anyPosition() {
    return anyPosition;
  }

  /** What the quantified loops of a {@code #[constant_time]} statement have found so far. */
  public Variable answerOf(Statement statement) {
    return ofStatements.get(statement);
  }

  private void survey(Statement statement) {
    Set<Variable> mentioned = statement.effects().mentions();
    all.addAll(mentioned);
    if (statement.is(Operator.Kind.SPILL) || statement.is(Operator.Kind.UNSPILL)) {
      mentioned.forEach(
          each -> all.add(spillSlots.computeIfAbsent(each, HiddenVariables::slotFor)));
    } else if (statement.isQuantified()) {
      add(statement, Variable.of("answer", Type.BOOL, Storage.REG, statement.site().span()));
    } else if (statement instanceof ForLoop loop) {
      add(loop, position(loop));
    }
  }

  private void add(Statement statement, Variable hidden) {
    all.add(ofStatements.computeIfAbsent(statement, absent -> hidden));
  }

  /** The position lives in the slot of the spill clause, or in a register if there is none. */
  private static Variable position(ForLoop loop) {
    IterationSpace space = loop.space();
    Variable counter = space.positionVariable().orElse(space.element()).variable();
    return loop.spill().isEmpty()
        ? Variable.of(counter.name(), counter.type(), Storage.REG, counter.declaration())
        : space.slot().map(Place.Var::variable).orElseGet(() -> slotFor(counter));
  }

  public static Variable slotFor(Variable variable) {
    Storage inMemory = variable.storage().isPointer() ? Storage.STACK_PTR : Storage.STACK;
    boolean inRegister = variable.annotations().has(KnownAnnotation.SPILL_TO_MMX);
    Storage storage = inRegister ? variable.storage() : inMemory;
    return Variable.of(variable.name(), variable.type(), storage, variable.declaration());
  }
}
