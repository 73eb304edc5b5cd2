package org.loops.dsl.checks.secrets;

import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.flow.Dataflow;
import org.loops.dsl.flow.FlowAnalysis;
import org.loops.dsl.flow.FlowEvent;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Variable;

/**
 * Follows the misspeculation flags through one function. A flag is exact from {@code #init_msf} to
 * the next branch, and again once {@code #update_msf} has repeated that branch's condition. Only an
 * exact flag can protect a value.
 */
final class FlagFlow implements FlowAnalysis<FlagState> {
  private final Map<String, FlagContract> contracts;
  private final BranchPoints branches;
  private final FlagErrors errors;
  private Optional<Span> change = Optional.empty();

  private FlagFlow(Function function, Map<String, FlagContract> contracts, Reporter reporter) {
    this.contracts = contracts;
    this.branches = new BranchPoints(function);
    this.errors = new FlagErrors(reporter);
  }

  /** The contracts are those of its callees. */
  static FlagContract check(
      Function function,
      SecuritySignature signature,
      Map<String, FlagContract> contracts,
      Reporter reporter) {
    return new FlagFlow(function, contracts, reporter).check(function, signature);
  }

  private FlagContract check(Function function, SecuritySignature signature) {
    Set<Integer> parameters = flagParameters(function, signature);
    FlagState entry = new FlagState(parameters.stream().map(function.parameters()::get).toList());
    for (Variable parameter : entry.flags()) {
      if (function.isExported()) {
        errors.takenByExport(parameter);
      } else if (parameter.storage() != Storage.REG) {
        errors.outsideRegister(Site.at(parameter.declaration()), parameter.declaration());
      }
    }
    FlagState end = Dataflow.forward(this, function.body(), entry);
    Set<Integer> results = new HashSet<>();
    for (int index = 0; index < function.results().size(); index++) {
      Place.Var result = function.results().get(index).value();
      SecuritySignature.Role role = signature.results().get(index).role();
      if (role == SecuritySignature.Role.FLAG) {
        requireExact(result, Site.at(result.span()), end);
        results.add(index);
      } else if (end.isExact(result)) {
        if (role == SecuritySignature.Role.DATA) {
          errors.notDeclared(result);
        }
        results.add(index);
      }
    }
    errors.checkPromise(function, change);
    return new FlagContract(parameters, results, change);
  }

  private Set<Integer> flagParameters(Function function, SecuritySignature signature) {
    Set<Variable> returned = new HashSet<>();
    for (int index = 0; index < function.results().size(); index++) {
      if (signature.results().get(index).role() == SecuritySignature.Role.FLAG) {
        returned.add(function.returned().get(index));
      }
    }
    Set<Variable> used = FlagUses.onEntry(function, returned, branches, contracts);
    Set<Integer> parameters = new HashSet<>();
    for (int index = 0; index < function.parameters().size(); index++) {
      SecuritySignature.Role role = signature.parameters().get(index).role();
      if (role == SecuritySignature.Role.FLAG
          || (role == SecuritySignature.Role.OPEN
              && used.contains(function.parameters().get(index)))) {
        parameters.add(index);
      }
    }
    return parameters;
  }

  @Override
  public FlagState copy(FlagState state) {
    return state.copy();
  }

  @Override
  public void join(FlagState state, FlagState other, Statement at) {
    if (!state.isReached()) {
      state.become(other);
    } else if (other.isReached()) {
      if (!state.pendingCondition().equals(other.pendingCondition())) {
        loseAll(state, state.pending().or(other::pending).orElseThrow().branch());
      }
      state.flags().retainAll(other.flags());
    }
  }

  @Override
  public void transfer(FlowEvent event, FlagState state) {
    if (event instanceof FlowEvent.Iteration turn) {
      turn.loop().targets().forEach(target -> write(target, false, turn.loop(), state));
    }
    if (BranchPoints.isNeverTaken(event)) {
      state.cutOff();
    }
    branches.at(event).ifPresent(statement -> branch(statement, event, state));
  }

  private void branch(Statement statement, FlowEvent event, FlagState state) {
    noteChange(statement);
    Optional<Variable> kept = BranchPoints.keptBy(statement);
    if (kept.isPresent()) {
      requireExact(kept.get().at(statement.site().span()), statement.site(), state);
      loseAll(state, statement);
      state.flags().add(kept.get());
    } else if (event instanceof FlowEvent.Branch side && !statement.isQuantified()) {
      state.pending().ifPresent(earlier -> loseAll(state, earlier.branch()));
      state.await(side.holds() ? side.condition() : Expr.not(side.condition()), statement);
    } else {
      loseAll(state, statement);
    }
  }

  @Override
  public void transfer(Statement statement, FlagState state) {
    if (statement.is(Operator.Kind.UPDATE_MSF)) {
      update(statement, state);
      return;
    }
    if (statement.is(Operator.Kind.MOV_MSF) || isCopyOfFlag(statement, state)) {
      move(statement, state);
      return;
    }
    FlagUses.of(statement, contracts).forEach(flag -> requireExact(flag, statement.site(), state));
    Set<Integer> made = Set.of();
    if (statement instanceof Statement.Call call) {
      FlagContract callee = contracts.get(call.callee());
      made = callee.results();
      if (callee.change().isPresent()) {
        outdate(statement, state);
      }
    } else if (statement.is(Operator.Kind.RANDOMBYTES)) {
      outdate(statement, state);
    } else if (statement.is(Operator.Kind.INIT_MSF)) {
      outdate(statement, state);
      made = statement.targets().get(0) instanceof Place.Discard ? Set.of() : Set.of(0);
    } else if (statement.is(Operator.Kind.SPILL)) {
      statement.inputs().stream()
          .filter(state::holds)
          .forEach(flag -> errors.outsideRegister(statement.site(), ((Place) flag).span()));
    }
    for (int index = 0; index < statement.targets().size(); index++) {
      write(statement.targets().get(index), made.contains(index), statement, state);
    }
  }

  private static boolean isCopyOfFlag(Statement statement, FlagState state) {
    return statement instanceof Statement.Assign assign && state.holds(assign.value());
  }

  /** A flag may move before its update. A plain copy is no flag, but must keep the same rules. */
  private void move(Statement move, FlagState state) {
    Place target = move.targets().get(0);
    if (!state.holds(move.inputs().get(0))) {
      errors.stale(move.inputs().get(0), move.site(), state);
    } else if (target instanceof Place.Named named) {
      state
          .branchOn(named.variable())
          .ifPresent(branch -> errors.overwritesCondition(named, move.site(), branch));
    }
    write(target, true, move, state);
    if (move instanceof Statement.Assign copy && !copy.renaming()) {
      write(target, false, move, state);
    }
  }

  private void update(Statement update, FlagState state) {
    Expr flag = update.inputs().get(1);
    Expr condition = FlagState.normal(update.inputs().get(0));
    if (!state.holds(flag)) {
      errors.stale(flag, update.site(), state);
    } else if (!state.pendingCondition().equals(Optional.of(condition))) {
      errors.wrongCondition(update, state);
    }
    outdate(update, state);
    write(update.targets().get(0), true, update, state);
  }

  private void write(Place target, boolean isFlag, Statement statement, FlagState state) {
    if (isFlag
        && !(target instanceof Place.Named named && named.variable().storage() == Storage.REG)) {
      errors.outsideRegister(statement.site(), target.span());
    }
    if (target instanceof Place.Named named) {
      Variable variable = named.variable();
      state.branchOn(variable).ifPresent(branch -> loseAll(state, branch));
      if (isFlag && target instanceof Place.Var) {
        state.flags().add(variable);
      } else if (state.flags().remove(variable)) {
        errors.noteLoss(variable, statement);
      }
    }
  }

  private void requireExact(Expr flag, Site site, FlagState state) {
    if (state.isReached() && !state.isExact(flag)) {
      errors.stale(flag, site, state);
    }
  }

  private void outdate(Statement statement, FlagState state) {
    noteChange(statement);
    loseAll(state, statement);
  }

  private void noteChange(Statement statement) {
    change = change.or(() -> Optional.of(statement.site().span()));
  }

  private void loseAll(FlagState state, Statement cause) {
    state.flags().forEach(flag -> errors.noteLoss(flag, cause));
    state.clear();
  }
}
