package org.loops.dsl.checks.msf;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.flow.Dataflow;
import org.loops.dsl.flow.FlowAnalysis;
import org.loops.dsl.flow.FlowEvent;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;

/**
 * Follows the msfs through one function.
 *
 * <pre>
 * ms = #init_msf();          // `ms` is valid.
 * if (c) {                   // The state notes `c`. The checker now awaits an update.
 *   ms = #update_msf(c, ms); // This repeats `c`, so `ms` may protect again.
 * </pre>
 */
final class MsfFlow implements FlowAnalysis<MsfState> {
  private final Function function;
  private final MsfPolicy policy;
  private final Map<String, MsfContract> callees;
  private final BranchPoints branches;
  private final MsfErrors errors;
  private final Set<Integer> needed = new TreeSet<>();
  private Optional<Span> firstBranch = Optional.empty();
  private boolean stores;
  private boolean callsSystem;

  MsfFlow(Function function, Map<String, MsfContract> callees, MsfErrors errors) {
    this.function = function;
    this.policy = errors.policy();
    this.callees = callees;
    this.branches = new BranchPoints(function);
    this.errors = errors;
  }

  /** An open parameter counts as an msf. If it is used as one, the contract demands one for it. */
  MsfContract contract(List<MsfRole> parameters, List<MsfRole> results) {
    MsfState entry = new MsfState(policy);
    for (int index = 0; index < parameters.size(); index++) {
      Variable parameter = function.parameters().get(index);
      stores |= parameter.isArray() && !parameter.isConstant() && !function.isExported();
      if (parameters.get(index) != MsfRole.DATA) {
        entry.set(parameter, Msf.ofParameter(index));
      }
      if (parameters.get(index) == MsfRole.MSF) {
        needed.add(index);
        errors.checkParameter(parameter, function);
      }
    }
    MsfState end = Dataflow.forward(this, function.body(), entry);
    Map<Integer, Msf> returned = new HashMap<>();
    for (int index = 0; index < results.size(); index++) {
      Place.Var result = function.results().get(index).value();
      Msf msf = end.of(result);
      if (results.get(index) == MsfRole.MSF) {
        useUpdated(result, Site.at(result.span()), end);
        returned.put(index, msf.isUsable() ? msf : Msf.NEW);
      } else if (msf.isUsable()
          && end.awaitedUpdate().isEmpty()
          && (needed.containsAll(msf.parameters()) || function.site().has(KnownAnnotation.SCT))) {
        if (results.get(index) == MsfRole.DATA) {
          errors.notDeclared(result);
        }
        returned.put(index, msf);
      }
    }
    return new MsfContract(needed, returned, firstBranch, stores, callsSystem);
  }

  @Override
  public MsfState copy(MsfState state) {
    return state.copy();
  }

  @Override
  public void join(MsfState state, MsfState other, Statement at) {
    state.join(other);
  }

  @Override
  public void transfer(FlowEvent event, MsfState state) {
    if (!policy.needsEveryUpdate() && event instanceof FlowEvent.Branch side) {
      if (BranchPoints.hasUnnamedCondition(side.statement())) {
        state.loseAll(side.statement());
      } else {
        branch(side.statement(), side, state);
      }
      return;
    }
    if (event instanceof FlowEvent.Iteration iteration) {
      write(iteration.loop(), Map.of(), state);
    }
    if (BranchPoints.isNeverTaken(event)) {
      state.cutOff();
    }
    branches.at(event).ifPresent(statement -> branch(statement, event, state));
  }

  private void branch(Statement statement, FlowEvent event, MsfState state) {
    noteBranch(statement);
    Optional<Variable> updated = BranchPoints.msfOf(statement);
    if (updated.isPresent()) {
      useUpdated(updated.get().at(statement.site().span()), statement.site(), state);
      state.loseAll(statement);
      state.set(updated.get(), Msf.NEW);
    } else if (event instanceof FlowEvent.Branch side && !statement.isQuantified()) {
      state.branch(side.holds() ? side.condition() : Expr.not(side.condition()), statement);
    } else {
      state.loseAll(statement);
    }
  }

  @Override
  public void transfer(Statement statement, MsfState state) {
    if (statement instanceof Statement.Assign assign) {
      assign(assign, state);
    } else if (statement instanceof Statement.Call call) {
      write(call, call(call, state), state);
    } else if (statement instanceof Statement.Operation operation
        && operation.operator() instanceof Operator.Primitive primitive) {
      write(operation, primitive(operation, primitive.kind(), state), state);
    } else {
      write(statement, Map.of(), state);
    }
  }

  /** Only the renaming of an inlined call passes an msf on. A plain copy is data. */
  private void assign(Statement.Assign assign, MsfState state) {
    Msf source = state.of(assign.value());
    Optional<Expr> definition = state.definition(assign.value());
    if (source.isUsable()) {
      checkMove(assign, state);
      errors.checkStorage(assign.target(), assign);
    }
    Msf copy = assign.renaming() ? source : Msf.after(assign, Msf.Status.INVALID);
    boolean isFollowed = source.isUsable() || !copy.parameters().isEmpty();
    write(assign, isFollowed ? Map.of(0, copy) : Map.of(), state);
    if (definition.isPresent() && assign.target() instanceof Place.Var bool) {
      state.define(bool.variable(), definition.get());
    }
  }

  /** Gives the msfs among the results, by position. */
  private Map<Integer, Msf> call(Statement.Call call, MsfState state) {
    MsfContract callee = callees.get(call.callee());
    callee.parameters().forEach(index -> useUpdated(call.inputs().get(index), call.site(), state));
    Map<Integer, Msf> results = new HashMap<>();
    for (Map.Entry<Integer, Msf> result : callee.results().entrySet()) {
      Msf msf = result.getValue().withParameters(Set.of());
      for (int parameter : result.getValue().parameters()) {
        Msf passed = state.of(call.inputs().get(parameter));
        // An argument that had to be an msf has had its error.
        msf =
            passed.isUsable() || !callee.parameters().contains(parameter) ? msf.join(passed) : msf;
      }
      results.put(result.getKey(), msf);
    }
    if (callee.firstBranch().isPresent()) {
      outdate(call, state);
    }
    if (callee.stores()) {
      storeIndirectly(state);
    }
    if (callee.callsSystem()) {
      callsSystem = true;
      state.degradeAll(call, Msf.Status.BEFORE_SYSTEM_CALL);
    }
    return results;
  }

  /** Gives the msfs among the results, by position. */
  private Map<Integer, Msf> primitive(Statement operation, Operator.Kind kind, MsfState state) {
    List<Expr> inputs = operation.inputs();
    Site site = operation.site();
    return switch (kind) {
      case INIT_MSF -> {
        outdate(operation, state);
        yield Map.of(0, Msf.NEW);
      }
      case UPDATE_MSF -> {
        if (use(inputs.get(1), site, state) && !state.repeatsCondition(inputs.get(0))) {
          errors.wrongCondition(site, state.lastBranch());
        }
        outdate(operation, state);
        yield Map.of(0, Msf.NEW);
      }
      case MOV_MSF -> {
        if (use(inputs.get(0), site, state)) {
          checkMove(operation, state);
        }
        yield Map.of(0, Msf.NEW);
      }
      case PROTECT, PROTECT_PTR -> {
        useUpdated(inputs.get(1), site, state);
        yield Map.of();
      }
      case RANDOMBYTES -> {
        callsSystem = true;
        noteBranch(operation);
        state.loseAll(operation);
        storeIndirectly(state);
        yield Map.of();
      }
      case SPILL -> {
        inputs.stream()
            .filter(each -> state.of(each).isUsable())
            .forEach(msf -> errors.outsideRegister(site, ((Place) msf).span()));
        yield Map.of();
      }
      case UNSPILL,
          DECLASSIFY,
          SWAP,
          COPY,
          SET0,
          ADD_WITH_CARRY,
          SUBTRACT_WITH_BORROW,
          WIDE_MULTIPLY ->
          Map.of();
    };
  }

  /** An msf may move before its update, but not into a variable that the update must read. */
  private void checkMove(Statement move, MsfState state) {
    if (move.targets().get(0) instanceof Place.Named target
        && state.conditionReads(target.variable())
        && state.awaitedUpdate().isPresent()) {
      errors.overwritesCondition(target, move.site(), state.awaitedUpdate().get());
    }
  }

  private void write(Statement statement, Map<Integer, Msf> msfs, MsfState state) {
    List<Place> targets = statement.targets();
    for (int index = 0; index < targets.size(); index++) {
      Place target = targets.get(index);
      // A whole pointer, as a target, gets an address, and no byte is written.
      if (MsfState.isIndirect(target) && !(target.type() instanceof Type.Array)) {
        storeIndirectly(state);
      }
      if (target instanceof Place.Named named) {
        state.overwrite(named.variable(), statement);
      }
      Msf msf = msfs.get(index);
      if (msf != null && msf.isUsable()) {
        errors.checkStorage(target, statement);
      }
      if (msf != null && target instanceof Place.Var whole && policy.canHold(whole.variable())) {
        state.set(whole.variable(), msf);
      }
    }
  }

  /** Requires an msf, which may still await its update, and says whether the value is one. */
  private boolean use(Expr value, Site site, MsfState state) {
    Msf msf = state.of(value);
    needed.addAll(msf.parameters());
    if (!msf.isUsable()) {
      errors.notExact(value, site, msf.cause());
    } else if (msf.status() == Msf.Status.BEFORE_SYSTEM_CALL) {
      errors.olderThanSystemCall(value, site, msf.cause().orElseThrow());
    }
    return msf.isUsable();
  }

  private void useUpdated(Expr value, Site site, MsfState state) {
    if (state.isReached() && use(value, site, state) && state.awaitedUpdate().isPresent()) {
      errors.notExact(value, site, state.awaitedUpdate());
    }
  }

  /** For a statement that only the msf which it gives, if any, is up to date with. */
  private void outdate(Statement statement, MsfState state) {
    noteBranch(statement);
    if (policy.needsEveryUpdate()) {
      state.loseAll(statement);
    }
  }

  private void noteBranch(Statement statement) {
    firstBranch = firstBranch.or(() -> Optional.of(statement.site().span()));
  }

  private void storeIndirectly(MsfState state) {
    stores = true;
    state.storeIndirectly();
  }
}
