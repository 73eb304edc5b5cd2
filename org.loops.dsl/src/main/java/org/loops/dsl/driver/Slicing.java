package org.loops.dsl.driver;

import com.google.common.collect.Sets;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.loops.dsl.checks.secrets.SecretsCheck;
import org.loops.dsl.ir.Annotations;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Variable;

/** Cuts a program down to some of its functions, and the functions and globals that these use. */
public final class Slicing {
  private Slicing() {}

  /**
   * No names means the whole program without its tests. A name is qualified, or an export
   * function's symbol. Only the functions that are named stay exported.
   */
  static Program slice(Program program, List<String> names) {
    if (names.isEmpty()) {
      return withoutTests(program);
    }
    Predicate<Function> named = function -> names.stream().anyMatch(function::isNamed);
    Set<String> kept = program.withCallees(named);
    List<Function> functions =
        program.functions().stream()
            .filter(function -> kept.contains(function.name()))
            .map(function -> named.test(function) ? function : unexported(function))
            .toList();
    Set<Variable> used = program.withFunctions(functions).usedVariables();
    return new Program(
        program.target(),
        program.globals().stream().filter(global -> used.contains(global.variable())).toList(),
        functions,
        program.execs().stream().filter(exec -> kept.contains(exec.function())).toList());
  }

  /**
   * Drops the tests, with the functions and the globals that only they use. A test must not hide a
   * function from the checks, so one stays if it declares levels, or if nothing is exported.
   */
  public static Program withoutTests(Program program) {
    Set<String> tested = program.withCallees(Function::isTest);
    if (tested.isEmpty()) {
      return program;
    }
    boolean exports = program.functions().stream().anyMatch(Function::isExported);
    List<String> executed = program.execs().stream().map(Program.Exec::function).toList();
    Predicate<Function> isOfTests =
        each ->
            each.isTest()
                || (exports
                    && tested.contains(each.name())
                    && !each.isExported()
                    && !SecretsCheck.declaresLevels(each));
    Set<String> kept =
        program.withCallees(each -> !isOfTests.test(each) || executed.contains(each.name()));
    Program rest =
        program.withFunctions(
            program.functions().stream().filter(each -> kept.contains(each.name())).toList());
    Set<Variable> lost = Sets.difference(program.usedVariables(), rest.usedVariables());
    return rest.withGlobals(
        program.globals().stream().filter(each -> !lost.contains(each.variable())).toList());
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
            .without(KnownAnnotation.STACK_ZERO_SIZE)
            .without(KnownAnnotation.ZERO_REGISTERS);
    return new Function(
        function.name(),
        Function.Kind.INLINE,
        function.parameters(),
        function.results(),
        function.body(),
        function.site().withAnnotations(rest));
  }
}
