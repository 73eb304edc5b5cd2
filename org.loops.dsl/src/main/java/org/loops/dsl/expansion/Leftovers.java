package org.loops.dsl.expansion;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;

/**
 * Looks at the variables of the code that is really needed, for those that should have been gone by
 * now and those that are read but never written.
 */
final class Leftovers {
  private Leftovers() {}

  static void check(Function function, Constants constants, Reporter reporter) {
    Set<Variable> set = new HashSet<>(function.parameters());
    Map<Variable, Site> firstReads = new LinkedHashMap<>();
    Statement.walk(
        function.body(),
        statement -> {
          statement.forEachRead(variable -> firstReads.putIfAbsent(variable, statement.site()));
          for (Place target : statement.targets()) {
            if (target instanceof Place.Named named && !(statement instanceof Statement.Reset)) {
              set.add(named.variable());
              if (isCompileTime(named.variable(), constants)) {
                firstReads.putIfAbsent(named.variable(), statement.site());
              }
            }
          }
        });
    for (Function.Result result : function.results()) {
      firstReads.putIfAbsent(result.value().variable(), Site.at(result.value().span()));
    }
    firstReads.forEach(
        (variable, site) -> {
          if (isCompileTime(variable, constants)) {
            String message = "`%s` is `%s %s`, but its value here is not known at compile time";
            reporter.report(
                site.diagnostic(
                        Code.NOT_CONSTANT,
                        message.formatted(variable, variable.storage(), variable.type()))
                    .label(variable.declaration(), "declared here")
                    .cure(
                        "give it one constant value on every path to here, or make it a `reg` word"));
          } else if (variable.type() instanceof Type.Word
              && !constants.holds(variable)
              && !set.contains(variable)) {
            String message = "`%s` is read, but nothing gives it a value".formatted(variable);
            reporter.report(
                site.diagnostic(Code.UNINITIALISED, message)
                    .label(variable.declaration(), "declared here"));
          }
        });
  }

  private static boolean isCompileTime(Variable variable, Constants constants) {
    return variable.storage() == Storage.INLINE
        || variable.type() instanceof Type.Int
        || (variable.storage() == Storage.GLOBAL && !constants.holds(variable));
  }
}
