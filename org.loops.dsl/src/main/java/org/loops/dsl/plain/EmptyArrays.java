package org.loops.dsl.plain;

import java.util.Set;
import java.util.stream.Stream;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Global;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;

/** Finds the arrays of no length, which jasminc 2026.03 lets a program declare but not use. */
public final class EmptyArrays {
  private EmptyArrays() {}

  /** Reports each such global, and the first use in each function. */
  public static void refuse(Program program, Reporter reporter) {
    Stream<Span> globals =
        program.globals().stream()
            .map(Global::variable)
            .filter(each -> isEmpty(each.type()))
            .map(Variable::declaration);
    Stream<Span> uses = program.functions().stream().flatMap(each -> uses(each).limit(1));
    Stream.concat(globals, uses)
        .map(
            span ->
                Diagnostic.of(
                    Code.NOT_PLAIN_JASMIN, span, "jasminc 2026.03 has no arrays of length 0"))
        .forEach(reporter::report);
  }

  /** Lowering leaves such a global unused if only a loop or an {@code assert} has read it. */
  static Program withoutUnused(Program program) {
    Set<Variable> used = program.usedVariables();
    return program.withGlobals(
        program.globals().stream()
            .filter(each -> !isEmpty(each.variable().type()) || used.contains(each.variable()))
            .toList());
  }

  private static Stream<Span> uses(Function function) {
    return Stream.concat(
        function.variables().stream()
            .filter(each -> isEmpty(each.type()))
            .map(Variable::declaration),
        Statement.flatten(function.body()).stream()
            .filter(
                statement ->
                    Stream.concat(statement.targets().stream(), statement.inputs().stream())
                        .anyMatch(operand -> operand.contains(part -> isEmpty(part.type()))))
            .map(statement -> statement.site().span()));
  }

  private static boolean isEmpty(Type type) {
    return type instanceof Type.Array array && array.length() == 0;
  }
}
