package org.loops.dsl.lowering;

import com.google.common.collect.Sets;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import org.loops.dsl.arch.Port;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Rewriter;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.lowering.block.LoweredBlock;

/**
 * Makes the word variables of an unrolled loop constants in its body, by putting an {@code inline
 * int} in the place of each. So {@code a[i] = i} becomes {@code a[i_now] = (64u) i_now}. The word
 * itself stays only where no constant can stand, as in {@code f(i)} with a {@code reg} parameter.
 */
final class UnrolledCounters implements Rewriter {
  private final LoweredBlock out;
  private final Map<Variable, Place.Var> constants = new LinkedHashMap<>();
  private final Set<Variable> stillRead = new HashSet<>();

  UnrolledCounters(LoweredBlock out) {
    this.out = out;
  }

  /** The {@code inline int} that the caller must set, in each copy, to the variable's value. */
  Place.Var constantFor(Place.Var variable) {
    if (variable.type() instanceof Type.Int) {
      return variable;
    }
    return constants.computeIfAbsent(
        variable.variable(), word -> out.inlineInt(word.name() + "_now"));
  }

  /** Sets the words that the statements rewritten so far still read. */
  void assignWhereStillRead(LoweredBlock copy) {
    assign(stillRead, copy);
  }

  /** Sets all the words, so that they keep their values however the loop is left. */
  void assignAll(LoweredBlock copy) {
    assign(constants.keySet(), copy);
  }

  private void assign(Set<Variable> words, LoweredBlock copy) {
    for (Variable word : Sets.intersection(constants.keySet(), words)) {
      copy.assign(word.at(copy.span()), Values.as(word.type(), constants.get(word)));
    }
  }

  @Override
  public Expr expr(Expr expr) {
    if (expr instanceof Place.Var read && constants.containsKey(read.variable())) {
      return Values.as(read.type(), constants.get(read.variable()).variable().at(read.span()));
    }
    if (expr instanceof Expr.Convert convert
        && convert.type() instanceof Type.Int
        && convert.operand() instanceof Place.Var read
        && constants.containsKey(read.variable())
        && convert.signed() == ((Type.Word) read.type()).isSigned()) {
      return Values.asInt(expr(read));
    }
    return expr.map(this);
  }

  @Override
  public void statement(Statement statement, List<Statement> rewritten) {
    if (statement instanceof Statement.Call call) {
      List<Variable> parameters = out.function(call.callee()).parameters();
      List<Expr> inputs = inputs(call, at -> parameters.get(at).storage() == Storage.INLINE);
      rewritten.add(call.with(targets(call.targets()), inputs));
    } else if (statement instanceof Statement.Operation operation) {
      List<Expr> inputs = inputs(operation, at -> takesConstant(operation.operator(), at));
      rewritten.add(operation.with(targets(operation.targets()), inputs));
    } else if (statement instanceof Statement.Assign assign
        && assign.value() instanceof Expr.Conditional move
        && move.otherwise() instanceof Place
        && !Values.isStatic(move.otherwise())) {
      Expr value =
          new Expr.Conditional(
              expr(move.condition()), word(move.then()), word(move.otherwise()), move.type());
      rewritten.add(new Statement.Assign(target(assign.target()), value, assign.site()));
    } else {
      rewritten.add(statement.map(this));
    }
  }

  private List<Expr> inputs(Statement statement, IntPredicate takesConstant) {
    List<Expr> inputs = new ArrayList<>();
    for (Expr input : statement.inputs()) {
      inputs.add(takesConstant.test(inputs.size()) ? expr(input) : word(input));
    }
    return inputs;
  }

  private Expr word(Expr value) {
    if (value instanceof Place.Var read) {
      stillRead.add(read.variable());
      return value;
    }
    return expr(value);
  }

  private static boolean takesConstant(Operator operator, int input) {
    if (operator instanceof Operator.Intrinsic intrinsic) {
      return intrinsic.instruction().inputs().get(input) instanceof Port.Explicit port
          && intrinsic.instruction().forms().stream()
              .flatMap(form -> form.operands().get(port.position()).stream())
              .anyMatch(kind -> kind.holds(BigInteger.valueOf(Integer.MAX_VALUE), port.bits()));
    }
    Operator.Kind kind = ((Operator.Primitive) operator).kind();
    return input == 1
        && (kind == Operator.Kind.ADD_WITH_CARRY || kind == Operator.Kind.SUBTRACT_WITH_BORROW);
  }
}
