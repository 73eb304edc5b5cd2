package org.loops.dsl.checks.secrets;

import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import org.loops.dsl.flow.FlowEvent;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Quantified;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Values;
import org.loops.dsl.ir.Variable;

/** Where the machine code of one function branches, so that the processor can mispredict. */
final class BranchPoints {
  /** For the {@code for} of each quantified loop, the statement in whose condition it stands. */
  private final IdentityHashMap<Statement, Statement> owners = new IdentityHashMap<>();

  BranchPoints(Function function) {
    Statement.walk(function.body(), statement -> own(statement.quantifiedLoops(), statement));
  }

  private void own(List<Quantified> loops, Statement owner) {
    for (Quantified loop : loops) {
      owners.put(loop.loop(), owner);
      own(Quantified.in(loop.condition()), owner);
    }
  }

  /** The statement that branches at this event. */
  Optional<Statement> at(FlowEvent event) {
    if (event instanceof FlowEvent.Branch side) {
      return isDecided(side) ? Optional.empty() : Optional.of(side.statement());
    }
    if (event instanceof FlowEvent.Iteration turn) {
      return ofLoop(turn.loop());
    }
    if (event instanceof FlowEvent.LoopEnd end) {
      return ofLoop(end.loop());
    }
    return event instanceof FlowEvent.Match outcome
        ? Optional.of(outcome.match())
        : Optional.empty();
  }

  /** The statement that the branches of this {@code for} belong to, if it has any. */
  Optional<Statement> ofLoop(Statement loop) {
    return loop.isRunTimeFor() ? Optional.of(owners.getOrDefault(loop, loop)) : Optional.empty();
  }

  /** To jasmin-ct, an {@code if} without {@code #[inline]} is a branch whatever its condition. */
  static boolean isDecided(FlowEvent.Branch side) {
    Statement statement = side.statement();
    if (statement instanceof Statement.If) {
      return statement.site().has(KnownAnnotation.INLINE)
          || (keptBy(statement).isPresent() && Values.isStatic(side.condition()));
    }
    return isLeftOnlyByExits(statement);
  }

  /** Whether no path, mispredicted or not, comes by this event. */
  static boolean isNeverTaken(FlowEvent event) {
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

  /** The flag that the statement's {@code #[update_msf]} names. */
  static Optional<Variable> keptBy(Statement statement) {
    return statement.site().annotations().variable(KnownAnnotation.UPDATE_MSF);
  }
}
