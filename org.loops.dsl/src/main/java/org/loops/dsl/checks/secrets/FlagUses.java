package org.loops.dsl.checks.secrets;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.loops.dsl.flow.Dataflow;
import org.loops.dsl.flow.FlowAnalysis;
import org.loops.dsl.flow.FlowEvent;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Variable;

/** Finds the variables that a function uses as misspeculation flags before it sets them. */
final class FlagUses implements FlowAnalysis<Set<Variable>> {
  private final BranchPoints branches;
  private final Map<String, FlagContract> contracts;

  private FlagUses(BranchPoints branches, Map<String, FlagContract> contracts) {
    this.branches = branches;
    this.contracts = contracts;
  }

  /** Given those that must be flags at its end. */
  static Set<Variable> onEntry(
      Function function,
      Set<Variable> atEnd,
      BranchPoints branches,
      Map<String, FlagContract> contracts) {
    return Dataflow.backward(
        new FlagUses(branches, contracts), function.body(), new HashSet<>(atEnd));
  }

  /** The inputs that must be flags. */
  static List<Expr> of(Statement statement, Map<String, FlagContract> contracts) {
    List<Expr> inputs = statement.inputs();
    if (statement instanceof Statement.Call call) {
      return contracts.get(call.callee()).parameters().stream().sorted().map(inputs::get).toList();
    }
    if (statement instanceof Statement.Operation operation
        && operation.operator() instanceof Operator.Primitive primitive) {
      return switch (primitive.kind()) {
        case PROTECT, PROTECT_PTR, UPDATE_MSF -> List.of(inputs.get(1));
        case MOV_MSF -> inputs;
        default -> List.of();
      };
    }
    return List.of();
  }

  @Override
  public Set<Variable> copy(Set<Variable> used) {
    return new HashSet<>(used);
  }

  @Override
  public void join(Set<Variable> used, Set<Variable> other, Statement at) {
    used.addAll(other);
  }

  @Override
  public void transfer(Statement statement, Set<Variable> used) {
    if (statement instanceof Statement.Assign assign
        && assign.renaming()
        && assign.target() instanceof Place.Var to
        && assign.value() instanceof Place.Var from
        && used.remove(to.variable())) {
      used.add(from.variable());
      return;
    }
    for (Place target : statement.targets()) {
      if (target instanceof Place.Var whole) {
        used.remove(whole.variable());
      }
    }
    for (Expr flag : of(statement, contracts)) {
      if (flag instanceof Place.Var whole) {
        used.add(whole.variable());
      }
    }
  }

  @Override
  public void transfer(FlowEvent event, Set<Variable> used) {
    branches.at(event).flatMap(BranchPoints::keptBy).ifPresent(used::add);
  }
}
