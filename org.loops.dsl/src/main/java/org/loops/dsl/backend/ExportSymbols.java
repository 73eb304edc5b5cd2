package org.loops.dsl.backend;

import java.util.HashMap;
import java.util.Map;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.ir.Function;
import org.loops.dsl.machine.MachineFunction;
import org.loops.dsl.machine.MachineProgram;

/** Refuses two export functions that the linker would see under one name. */
public final class ExportSymbols {
  private ExportSymbols() {}

  public static void check(MachineProgram program, Reporter reporter) {
    Map<String, Function> exported = new HashMap<>();
    for (MachineFunction function : program.functions()) {
      Function source = function.source();
      Function earlier = source.isExported() ? exported.putIfAbsent(source.symbol(), source) : null;
      if (earlier != null) {
        String message =
            "`%s` and `%s` are both exported as `%s`"
                .formatted(source.name(), earlier.name(), source.symbol());
        Diagnostic clash = source.site().diagnostic(Code.DUPLICATE_NAME, message);
        reporter.report(clash.label(earlier.site().span(), "the other one"));
      }
    }
  }
}
