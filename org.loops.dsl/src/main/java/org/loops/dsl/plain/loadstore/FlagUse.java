package org.loops.dsl.plain.loadstore;

import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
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
    all.removeIf(each -> !(each.type() instanceof Type.Bool));
    Map<String, Function> callees = program.functionsByName();
    Predicate<Expr> varies = value -> !value.isCompileTime() || reads(value, all);
    int known;
    do {
      known = all.size();
      statements(program)
          .flatMap(each -> receivers(each, callees, varies))
          .filter(each -> each.type() instanceof Type.Bool)
          .forEach(all::add);
    } while (all.size() > known);
    return all;
  }

  /** The variables to which a statement gives a value that passes the test. */
  private static Stream<Variable> receivers(
      Statement statement, Map<String, Function> callees, Predicate<Expr> test) {
    if (!(statement instanceof Statement.Call call)) {
      return statement.inputs().stream().anyMatch(test)
          ? statement.effects().writes().stream()
          : Stream.empty();
    }
    Function callee = callees.get(call.callee());
    return Stream.concat(
        IntStream.range(0, call.inputs().size())
            .filter(at -> test.test(call.inputs().get(at)))
            .mapToObj(callee.parameters()::get),
        IntStream.range(0, call.targets().size())
            .filter(at -> test.test(callee.results().get(at).value()))
            .mapToObj(call.targets()::get)
            .flatMap(
                target ->
                    target instanceof Place.Var whole
                        ? Stream.of(whole.variable())
                        : Stream.empty()));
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
    if (!(statement instanceof Statement.Operation)
        && receivers(statement, callees, value -> value.contains(FlagUse::comparesWords))
            .anyMatch(each -> each.storage() == Storage.INLINE && bools.contains(each))) {
      // jasminc cannot substitute a comparison for a variable.
      return false;
    }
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
