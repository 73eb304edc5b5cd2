package org.loops.dsl.backend.select;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.loops.dsl.flow.Liveness;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Rewriter;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;

/**
 * Makes a word of each bool variable, parameter and result, for a processor without flags. The bool
 * is the word's lowest bit, and what lies above that is junk, as it is above any narrow word.
 */
final class BoolsAsWords implements Rewriter {
  private final Type.Word word;
  private final Map<Variable, Variable> words = new HashMap<>();

  private BoolsAsWords(Program program) {
    this.word = program.pointer();
  }

  static Program of(Program program) {
    return program.mapFunctions(new BoolsAsWords(program)::function);
  }

  private Function function(Function function) {
    Liveness liveness = new Liveness(function);
    Function mapped =
        function.mapStatements(each -> withoutDeadCarry(each, liveness.deaths(each))).map(this);
    return mapped.with(
        mapped.parameters(),
        mapped.results().stream()
            .map(
                each ->
                    isBool(each.type())
                        ? new Function.Result(
                            each.value(), word, each.storage(), each.annotations())
                        : each)
            .toList(),
        mapped.body());
  }

  /** Here a carry takes instructions of its own. */
  private static Statement withoutDeadCarry(Statement statement, List<Variable> dead) {
    if (statement instanceof Statement.Operation operation
        && operation.targets().size() == 2
        && operation.targets().get(0) instanceof Place.Var carry
        && isBool(carry.type())
        && dead.contains(carry.variable())
        && !operation.targets().get(1).mentions(carry.variable())) {
      Place nowhere = new Place.Discard(carry.type(), carry.span());
      return operation.with(List.of(nowhere, operation.targets().get(1)), operation.inputs());
    }
    return statement;
  }

  private static boolean isBool(Type type) {
    return type instanceof Type.Bool;
  }

  @Override
  public Variable variable(Variable variable) {
    return isBool(variable.type())
        ? words.computeIfAbsent(variable, bool -> bool.copy(bool.name(), word, Storage.REG))
        : variable;
  }

  @Override
  public Expr expr(Expr expr) {
    if (expr instanceof Place.Var whole && isBool(whole.type())) {
      Expr bit = Expr.Binary.of(BinaryOp.AND, whole.map(this), Expr.word(1, word), word);
      return Expr.Binary.of(BinaryOp.NOT_EQUAL, bit, Expr.word(0, word), word);
    }
    return expr.map(this);
  }

  @Override
  public Place target(Place target) {
    return target instanceof Place.Discard discard && isBool(discard.type())
        ? new Place.Discard(word, discard.span())
        : target.map(this);
  }

  @Override
  public void statement(Statement statement, List<Statement> out) {
    if (statement instanceof Statement.Assign assign && isBool(assign.target().type())) {
      out.add(new Statement.Assign(target(assign.target()), asWord(assign.value()), assign.site()));
    } else if (statement instanceof Statement.Call call) {
      out.add(
          call.with(targets(call.targets()), call.inputs().stream().map(this::asWord).toList()));
    } else {
      out.add(statement.map(this));
    }
  }

  private Expr asWord(Expr value) {
    if (!isBool(value.type())) {
      return expr(value);
    }
    return value instanceof Place.Var whole
        ? whole.map(this)
        : new Expr.Conditional(expr(value), Expr.word(1, word), Expr.word(0, word), word);
  }
}
