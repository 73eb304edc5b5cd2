package org.loops.dsl.lowering;

import com.google.common.collect.Sets;
import java.util.Comparator;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.loops.dsl.arch.Flag;
import org.loops.dsl.arch.Port;
import org.loops.dsl.flow.Liveness;
import org.loops.dsl.ir.Effects;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.ForLoop;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Variable;

/**
 * Finds the run-time {@code for} loops that a carry lives through. A carry is a bool that an
 * addition or a subtraction takes or gives, also in a callee.
 */
final class Carries {

  /**
   * A carry that must survive a loop's own tests and steps.
   *
   * @param isUsed whether the body reads or writes it
   */
  record Crossing(Place.Var carry, boolean isUsed) {}

  private final Map<String, Function> functions;
  private final Set<Variable> carries = new HashSet<>();
  private final IdentityHashMap<Site, Crossing> crossings = new IdentityHashMap<>();

  Carries(Program program) {
    this.functions = program.functionsByName();
    // Without flags a carry is a word like any other.
    boolean isAtRisk = program.target().flag(Flag.Role.CARRY).isPresent();
    for (Function function : isAtRisk ? program.functions() : List.<Function>of()) {
      List<Statement> all = Statement.flatten(function.body());
      int known = carries.size();
      all.forEach(this::addCarries);
      if (carries.size() > known && all.stream().anyMatch(Statement::isRunTimeFor)) {
        block(function.body(), new HashSet<>(), new Liveness(function));
      }
    }
  }

  Optional<Crossing> of(ForLoop loop) {
    return Optional.ofNullable(crossings.get(loop.site()));
  }

  private void addCarries(Statement statement) {
    if (statement.is(Operator.Kind.ADD_WITH_CARRY)
        || statement.is(Operator.Kind.SUBTRACT_WITH_BORROW)) {
      add(statement.targets().get(0));
      add(statement.inputs().get(2));
    } else if (statement instanceof Statement.Operation operation
        && operation.operator() instanceof Operator.Intrinsic intrinsic) {
      List<Port> ports = intrinsic.instruction().inputs();
      addEach(
          statement.inputs(),
          at -> ports.get(at) instanceof Port.InFlag in && in.flag().role() == Flag.Role.CARRY);
    } else if (statement instanceof Statement.Call call && functions.containsKey(call.callee())) {
      Function callee = functions.get(call.callee());
      addEach(call.inputs(), at -> carries.contains(callee.parameters().get(at)));
      addEach(call.targets(), at -> carries.contains(callee.results().get(at).value().variable()));
    }
  }

  private void addEach(List<? extends Expr> operands, IntPredicate isCarry) {
    IntStream.range(0, operands.size()).filter(isCarry).forEach(at -> add(operands.get(at)));
  }

  private void add(Expr operand) {
    if (operand instanceof Place.Var whole && whole.hasStorage(Storage.REG)) {
      carries.add(whole.variable());
    }
  }

  /** A carry among the {@code constants} is in no flag, so it has nothing to fear. */
  private void block(List<Statement> block, Set<Variable> constants, Liveness liveness) {
    for (Statement statement : block) {
      Effects effects = Effects.within(statement);
      constants.removeAll(effects.writes());
      if (statement instanceof Statement.Assign assign && assign.value() instanceof Expr.Truth) {
        constants.addAll(effects.writes());
      } else if (statement.isRunTimeFor() && !statement.site().has(KnownAnnotation.VECTOR)) {
        Sets.union(liveness.before(statement), liveness.after(statement)).stream()
            .filter(each -> carries.contains(each) && !constants.contains(each))
            .min(Comparator.comparing(Variable::name))
            .ifPresent(
                carry ->
                    crossings.put(
                        statement.site(),
                        new Crossing(
                            carry.at(statement.site().span()),
                            effects.mentions().contains(carry))));
      }
      statement.blocks().forEach(inner -> block(inner, new HashSet<>(constants), liveness));
    }
  }
}
