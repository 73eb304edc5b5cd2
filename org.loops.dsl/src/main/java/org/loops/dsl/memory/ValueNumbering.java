package org.loops.dsl.memory;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Multimap;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.ir.analysis.Sum;

/**
 * Follows the words that slices start at, through copies, spills and sums, so that {@code a[i:N]}
 * and {@code a[j:N]} can be told to be the same bytes. A state maps each such word to its value.
 */
final class ValueNumbering {
  private final Set<Variable> followed = new HashSet<>();
  private final IdentityHashMap<Statement, Integer> times = new IdentityHashMap<>();
  private final IdentityHashMap<Expr, Variable> opaqueTerms = new IdentityHashMap<>();

  ValueNumbering(Function function) {
    Multimap<Variable, Expr> definitions = ArrayListMultimap.create();
    Deque<Expr> pending = new ArrayDeque<>();
    List<Statement> statements = Statement.flatten(function.body());
    for (Statement statement : statements) {
      for (Expr operand : Iterables.concat(statement.inputs(), statement.targets())) {
        if (operand instanceof Place.Slice slice && !(slice.index() instanceof Expr.Constant)) {
          pending.add(slice.index());
        }
      }
    }
    if (pending.isEmpty()) {
      return;
    }
    for (Statement statement : statements) {
      times.put(statement, times.size());
      if (statement instanceof Statement.Assign assign
          && assign.target() instanceof Place.Var whole) {
        definitions.put(whole.variable(), assign.value());
      }
    }
    Consumer<Variable> follow =
        variable -> {
          if (variable.type() instanceof Type.Word && followed.add(variable)) {
            pending.addAll(definitions.get(variable));
          }
        };
    while (!pending.isEmpty()) {
      pending.remove().forEachVariable(follow);
    }
  }

  /** Without a slice that starts at run time there are no symbols, and time does not matter. */
  int time(Statement statement) {
    return times.isEmpty() ? 0 : times.get(statement);
  }

  /** Gives the variable a value that equals no other. */
  void renew(Variable variable, int time, Map<Variable, Sum<SymbolicValue>> values) {
    if (followed.contains(variable)) {
      values.put(variable, Sum.term(new SymbolicValue.Defined(time, variable)));
    }
  }

  void write(Variable variable, Statement statement, Map<Variable, Sum<SymbolicValue>> values) {
    if (followed.isEmpty() || !followed.contains(variable)) {
      return;
    }
    if (statement instanceof Statement.Assign assign) {
      values.put(variable, value(assign.value(), statement, values));
    } else {
      renew(variable, time(statement), values);
    }
  }

  /** The sum agrees with the expression in all the bits of its type. */
  Sum<SymbolicValue> value(
      Expr expr, Statement statement, Map<Variable, Sum<SymbolicValue>> values) {
    int bits = expr.type() instanceof Type.Word word ? word.bits() : Long.SIZE;
    return Sum.of(expr, bits, part -> term(part, statement, values));
  }

  private Sum<SymbolicValue> term(
      Expr part, Statement statement, Map<Variable, Sum<SymbolicValue>> values) {
    if (part instanceof Place.Var whole && values.containsKey(whole.variable())) {
      return values.get(whole.variable());
    }
    String operator;
    if (part instanceof Expr.Convert convert) {
      operator = convert.operand().type() + " to " + convert.type() + convert.signed();
    } else if (part instanceof Expr.Binary node) {
      operator = node.op().symbol() + node.operandType() + node.signed() + node.lanes();
    } else {
      Span span = statement.site().span();
      return Sum.term(new SymbolicValue.Defined(time(statement), opaqueTerm(part, span)));
    }
    List<Sum<SymbolicValue>> operands =
        part.operands().stream().map(each -> value(each, statement, values)).toList();
    int madeAt = operands.stream().mapToInt(SymbolicValue::madeAt).max().orElseThrow();
    return Sum.term(new SymbolicValue.Computed(operator, operands, madeAt));
  }

  /** A name for a value that is not followed, like a load: the same in each iteration of a loop. */
  private Variable opaqueTerm(Expr part, Span span) {
    return opaqueTerms.computeIfAbsent(
        part, key -> Variable.of("", part.type(), Storage.REG, span));
  }
}
