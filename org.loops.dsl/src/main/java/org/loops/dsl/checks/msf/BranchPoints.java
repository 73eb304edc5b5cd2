package org.loops.dsl.checks.msf;

import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import org.loops.dsl.flow.FlowEvent;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Quantified;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Values;
import org.loops.dsl.ir.Variable;

/** Where the machine code of one function branches, so that the processor can mispredict. */
public final class BranchPoints {
  /** For the {@code for} of each quantified loop, the statement in whose condition it stands. */
  private final IdentityHashMap<Statement, Statement> owners = new IdentityHashMap<>();

  /** Most functions have no run-time {@code for}, so the search for owners waits for one. */
  private List<Statement> unsearched;

  public BranchPoints(Function function) {
    unsearched = function.body();
  }

  private void own(List<Quantified> loops, Statement owner) {
    for (Quantified loop : loops) {
      owners.put(loop.loop(), owner);
      own(Quantified.in(loop.condition()), owner);
    }
  }

  /** The statement that branches at this event. */
  public Optional<Statement> at(FlowEvent event) {
    if (event instanceof FlowEvent.Branch side) {
      return isDecided(side) ? Optional.empty() : Optional.of(side.statement());
    }
    if (event instanceof FlowEvent.Iteration iteration) {
      return ofLoop(iteration.loop());
    }
    if (event instanceof FlowEvent.LoopEnd end) {
      return ofLoop(end.loop());
    }
    return event instanceof FlowEvent.Match outcome
        ? Optional.of(outcome.match())
        : Optional.empty();
  }

  /** The statement that the branches of this {@code for} belong to, if it has any. */
  public Optional<Statement> ofLoop(Statement loop) {
    if (!loop.isRunTimeFor()) {
      return Optional.empty();
    }
    Statement.walk(unsearched, statement -> own(statement.quantifiedLoops(), statement));
    unsearched = List.of();
    return Optional.of(owners.getOrDefault(loop, loop));
  }

  /** To jasmin-ct, an {@code if} without {@code #[inline]} is a branch whatever its condition. */
  public static boolean isDecided(FlowEvent.Branch side) {
    Statement statement = side.statement();
    if (statement instanceof Statement.If) {
      return statement.site().has(KnownAnnotation.INLINE)
          || (msfOf(statement).isPresent() && Values.isStatic(side.condition()));
    }
    return isLeftOnlyByExits(statement);
  }

  /** Whether no path, mispredicted or not, comes by this event. */
  public static boolean isNeverTaken(FlowEvent event) {
    return event instanceof FlowEvent.Branch side
        && !side.holds()
        && isLeftOnlyByExits(side.statement());
  }

  /** A loop with its test in the middle has this form. */
  private static boolean isLeftOnlyByExits(Statement statement) {
    return statement instanceof Statement.While loop
        && loop.condition().equals(new Expr.Truth(true))
        && !Statement.exits(List.of(loop)).isEmpty();
  }

  /** Whether this is a lowered {@code for} whose condition the programmer cannot repeat. */
  static boolean hasUnnamedCondition(Statement statement) {
    return statement instanceof Statement.While loop
        && loop.counter().isPresent()
        && !(loop.condition() instanceof Place.Var);
  }

  /** The msf that the statement's {@code #[update_msf]} names. */
  public static Optional<Variable> msfOf(Statement statement) {
    return statement.site().annotations().variable(KnownAnnotation.UPDATE_MSF);
  }
}
