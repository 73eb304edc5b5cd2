package org.loops.dsl.ir;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * What statements read, write and clobber. {@link Statement#effects} asks this of one statement
 * alone, and {@link #within} of all that is nested in it too, quantified loops included.
 *
 * <pre>
 * cf, a[i] = x + y     reads x, y, i     writes cf, a     overwrites cf     updates a
 * </pre>
 *
 * <p>A flag is a {@code bool} variable like any other. A call has the effects of its arguments and
 * its results, and may also do anything to memory. Each set is new, and is in the order of the
 * source.
 */
public record Effects(List<Statement> statements) {

  public static Effects within(List<Statement> block) {
    return new Effects(Statement.flatten(block));
  }

  public static Effects within(Statement statement) {
    return within(List.of(statement));
  }

  /** The variables whose values are read: in an input, or in the index or address of a target. */
  public Set<Variable> reads() {
    Set<Variable> read = new LinkedHashSet<>();
    forEachRead(read::add);
    return read;
  }

  /** Visits the variables of {@link #reads}, once for each time that they are named. */
  public void forEachRead(Consumer<Variable> action) {
    for (Statement statement : statements) {
      for (Expr input : statement.inputs()) {
        input.forEachVariable(action);
      }
      for (Place target : statement.targets()) {
        for (Expr index : target.operands()) {
          index.forEachVariable(action);
        }
      }
    }
  }

  /** The variables that may change, in whole or in part. */
  public Set<Variable> writes() {
    return targets(Place.Named.class);
  }

  /** Those of {@link #writes} that a target replaces as a whole, so that no old byte is left. */
  public Set<Variable> overwrites() {
    return targets(Place.Var.class);
  }

  /** Those of {@link #writes} of which a target is only a part, so that the rest lives on. */
  public Set<Variable> updates() {
    return targets(Place.Part.class);
  }

  /** The variables that are read or written. */
  public Set<Variable> mentions() {
    Set<Variable> mentioned = new LinkedHashSet<>();
    Consumer<Variable> add = mentioned::add;
    for (Statement statement : statements) {
      statement.inputs().forEach(input -> input.forEachVariable(add));
      statement.targets().forEach(target -> target.forEachVariable(add));
    }
    return mentioned;
  }

  /** Whether more may change than the variables: raw memory, or the state of the processor. */
  public boolean clobbersMemory() {
    return statements.stream().anyMatch(Effects::clobbersMemory);
  }

  private static boolean clobbersMemory(Statement statement) {
    return statement instanceof Statement.Call
        || (statement instanceof Statement.Operation operation
            && operation.operator().hasSideEffect())
        || statement.targets().stream().anyMatch(Place.Memory.class::isInstance);
  }

  /** Whether any part of an input or of a target passes the test. */
  public boolean touches(Predicate<Expr> test) {
    return statements.stream()
        .anyMatch(
            statement ->
                statement.inputs().stream().anyMatch(input -> input.contains(test))
                    || statement.targets().stream().anyMatch(target -> target.contains(test)));
  }

  private Set<Variable> targets(Class<? extends Place.Named> kind) {
    Set<Variable> written = new LinkedHashSet<>();
    for (Statement statement : statements) {
      for (Place target : statement.targets()) {
        if (kind.isInstance(target)) {
          written.add(kind.cast(target).variable());
        }
      }
    }
    return written;
  }
}
