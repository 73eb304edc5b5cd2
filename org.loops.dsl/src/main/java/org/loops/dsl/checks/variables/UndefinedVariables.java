package org.loops.dsl.checks.variables;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.ir.Effects;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Global;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;

/**
 * Finds compile-time variables whose values inlining could not tell, and words that are read but
 * never written.
 */
public final class UndefinedVariables {
  private UndefinedVariables() {}

  /** Gives the functions that pass, as they are. */
  public static Program check(Program program, Reporter reporter) {
    Set<Variable> globals =
        program.globals().stream().map(Global::variable).collect(Collectors.toSet());
    return program.attemptEach(
        reporter,
        function -> {
          check(function, globals, reporter);
          return function;
        });
  }

  private static void check(Function function, Set<Variable> globals, Reporter reporter) {
    Set<Variable> set = new HashSet<>(function.parameters());
    Map<Variable, Site> firstReads = new LinkedHashMap<>();
    for (Statement statement : Statement.flatten(function.body())) {
      Effects effects = statement.effects();
      effects.forEachRead(variable -> firstReads.putIfAbsent(variable, statement.site()));
      if (!(statement instanceof Statement.Reset)) {
        for (Variable written : effects.writes()) {
          set.add(written);
          if (isCompileTime(written, globals)) {
            firstReads.putIfAbsent(written, statement.site());
          }
        }
      }
    }
    for (Function.Result result : function.results()) {
      firstReads.putIfAbsent(result.value().variable(), Site.at(result.value().span()));
    }
    for (Variable variable : firstReads.keySet()) {
      if (isCompileTime(variable, globals)) {
        String message =
            "`%s` is `%s %s`, but its value here is not known at compile time"
                .formatted(variable, variable.storage(), variable.type());
        String cure = "give it one constant value on every path to here, or make it a `reg` word";
        Diagnostic error = firstReads.get(variable).diagnostic(Code.NOT_CONSTANT, message);
        reporter.report(error.label(variable.declaration(), "declared here").cure(cure));
      } else if (variable.type() instanceof Type.Word
          && !globals.contains(variable)
          && !set.contains(variable)) {
        String message = "`%s` is read, but nothing gives it a value".formatted(variable);
        Diagnostic error = firstReads.get(variable).diagnostic(Code.UNINITIALISED, message);
        reporter.report(error.label(variable.declaration(), "declared here"));
      }
    }
  }

  private static boolean isCompileTime(Variable variable, Set<Variable> globals) {
    return variable.storage() == Storage.INLINE
        || variable.type() instanceof Type.Int
        || (variable.storage() == Storage.GLOBAL && !globals.contains(variable));
  }
}
