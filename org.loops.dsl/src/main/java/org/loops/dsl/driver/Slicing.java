package org.loops.dsl.driver;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.loops.dsl.ir.Annotations;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Rewriter;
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
    Predicate<Function> named = function -> names.stream().anyMatch(function::isNamed);
    Set<String> kept = program.withCallees(named);
    Set<Variable> used = new HashSet<>();
    Rewriter noteUses =
        new Rewriter() {
          @Override
          public Variable variable(Variable variable) {
            used.add(variable);
            return variable;
          }
        };
    List<Function> functions =
        program.functions().stream()
            .filter(function -> kept.contains(function.name()))
            .map(function -> (named.test(function) ? function : unexported(function)).map(noteUses))
            .toList();
    return new Program(
        program.pointer(),
        program.globals().stream().filter(global -> used.contains(global.variable())).toList(),
        functions,
        program.execs().stream().filter(exec -> kept.contains(exec.function())).toList());
  }

  /** A call of an export function is inlined anyway. */
  private static Function unexported(Function function) {
    if (!function.isExported()) {
      return function;
    }
    Annotations rest =
        function
            .site()
            .annotations()
            .without(KnownAnnotation.STACK_ZERO)
            .without(KnownAnnotation.STACK_ZERO_SIZE);
    return new Function(
        function.name(),
        Function.Kind.INLINE,
        function.parameters(),
        function.results(),
        function.body(),
        function.site().withAnnotations(rest));
  }
}
