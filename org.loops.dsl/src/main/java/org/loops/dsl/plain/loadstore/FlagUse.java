package org.loops.dsl.plain.loadstore;

import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.plain.split.Operands;

/**
 * Says whether jasminc can keep a program's bools in the flags, which is its only place for them.
 */
final class FlagUse {
  private final Set<Variable> bools;
  private final Map<String, Function> callees;

  /** The bools that stand for a comparison, and not for flags. */
  private final Set<Variable> conditions = new HashSet<>();

  private FlagUse(Program program, Set<Variable> bools) {
    this.bools = bools;
    this.callees = program.functionsByName();
    statements(program)
        .filter(Statement.Assign.class::isInstance)
        .filter(assign -> !Operands.isOverBools(assign.inputs().get(0)))
        .forEach(assign -> conditions.addAll(assign.effects().writes()));
    conditions.retainAll(bools);
  }

  /** An {@code inline bool} is among them if it is set from a run-time value. */
  static Set<Variable> runTimeBools(Program program) {
    Set<Variable> all = new HashSet<>();
    program.functions().forEach(function -> all.addAll(function.variables()));
    all.removeIf(each -> each.storage() == Storage.INLINE);
    statements(program)
        .filter(each -> !(each instanceof Statement.Call))
        .filter(each -> !each.inputs().stream().allMatch(Expr::isCompileTime))
        .forEach(each -> all.addAll(each.effects().writes()));
    all.removeIf(each -> !(each.type() instanceof Type.Bool));
    return all;
  }

  static boolean suitsJasminc(Program program, Set<Variable> bools) {
    return !program.target().flags().isEmpty()
        && statements(program).allMatch(new FlagUse(program, bools)::suits);
  }

  static Stream<Statement> statements(Program program) {
    return program.functions().stream().flatMap(each -> Statement.flatten(each.body()).stream());
  }

  private boolean suits(Statement statement) {
    List<Expr> inputs = statement.inputs();
    if (statement instanceof Statement.Call call) {
      Function callee = callees.get(call.callee());
      return callee.kind() == Function.Kind.INLINE
          || (Collections.disjoint(bools, callee.parameters())
              && Collections.disjoint(bools, callee.returned()));
    }
    if (Collections.disjoint(bools, statement.effects().mentions())) {
      return true;
    }
    if (MissingPrimitives.carries(statement)) {
      return MissingPrimitives.isAddition(statement) && !reads(inputs.get(2), conditions);
    }
    boolean setsConstant =
        statement instanceof Statement.Assign assign
            && assign.target().type() instanceof Type.Bool
            && Values.isStatic(assign.value());
    // A comparison overwrites the flags that its neighbours read.
    boolean compares = inputs.stream().anyMatch(each -> each.contains(FlagUse::comparesWords));
    return !setsConstant
        && !(compares && inputs.stream().anyMatch(each -> reads(each, bools)))
        && inputs.stream().noneMatch(each -> each.contains(this::joinsConditions));
  }

  private static boolean comparesWords(Expr node) {
    return node.type() instanceof Type.Bool && Operands.isComparison(node);
  }

  private boolean joinsConditions(Expr node) {
    return node.type() instanceof Type.Bool
        && node.operands().size() > 1
        && reads(node, conditions);
  }

  private static boolean reads(Expr value, Set<Variable> variables) {
    return value.contains(
        part -> part instanceof Place.Var whole && variables.contains(whole.variable()));
  }
}
