package org.loops.dsl.driver;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Rewriter;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Variable;

/** Cuts a program down to some of its functions, and the functions and globals that these use. */
final class Slicing {
  private Slicing() {}

  /**
   * No names means the whole program. A name is qualified, or an export function's symbol. Only the
   * functions that are named stay exported.
   */
  static Program slice(Program program, List<String> names) {
    if (names.isEmpty()) {
      return program;
    }
    Uses uses = new Uses();
    Deque<Function> kept = new ArrayDeque<>();
    // Callers come after their callees, so one walk backwards finds all.
    for (int at = program.functions().size() - 1; at >= 0; at--) {
      Function function = program.functions().get(at);
      boolean named = names.stream().anyMatch(function::isNamed);
      if (named || uses.callees.contains(function.name())) {
        kept.addFirst((named ? function : unexported(function)).map(uses));
        uses.callees.add(function.name());
      }
    }
    return new Program(
        program.pointer(),
        program.globals().stream()
            .filter(global -> uses.variables.contains(global.variable()))
            .toList(),
        List.copyOf(kept),
        program.execs().stream().filter(exec -> uses.callees.contains(exec.function())).toList());
  }

  /** A call of an export function is inlined anyway. */
  private static Function unexported(Function function) {
    if (!function.isExported()) {
      return function;
    }
    Site site = function.site();
    return new Function(
        function.name(),
        Function.Kind.INLINE,
        function.parameters(),
        function.results(),
        function.body(),
        site.withAnnotations(
            site.annotations()
                .without(KnownAnnotation.STACK_ZERO)
                .without(KnownAnnotation.STACK_ZERO_SIZE)));
  }

  private static final class Uses implements Rewriter {
    final Set<String> callees = new HashSet<>();
    final Set<Variable> variables = new HashSet<>();

    @Override
    public Variable variable(Variable variable) {
      variables.add(variable);
      return variable;
    }

    @Override
    public void statement(Statement statement, List<Statement> out) {
      if (statement instanceof Statement.Call call) {
        callees.add(call.callee());
      }
      out.add(statement.map(this));
    }
  }
}
