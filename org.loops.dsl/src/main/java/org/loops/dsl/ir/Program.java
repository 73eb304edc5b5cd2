package org.loops.dsl.ir;

import java.math.BigInteger;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.diagnostics.Span;

/**
 * A whole compilation. Jasmin has no recursion, and a function comes after those it calls. A local
 * global is not listed here: it is a variable of that storage which its function assigns.
 */
public record Program(List<Global> globals, List<Function> functions, List<Exec> execs) {
  /** {@code exec f(address:size, ...)}: asks to interpret a function over that much memory. */
  public record Exec(String function, List<Allocation> memory, Span span) {}

  /** A range of addresses that an {@code exec} may use. */
  public record Allocation(BigInteger address, BigInteger size) {}

  public Program withFunctions(List<Function> others) {
    return new Program(globals, others, execs);
  }

  public Program mapFunctions(UnaryOperator<Function> pass) {
    return withFunctions(functions.stream().map(pass).toList());
  }

  public Map<String, Function> functionsByName() {
    Map<String, Function> byName = new LinkedHashMap<>();
    functions.forEach(function -> byName.put(function.name(), function));
    return byName;
  }

  /** Runs a pass on each function whose callees have come through, and keeps those that do. */
  public Program attemptEach(Reporter reporter, UnaryOperator<Function> pass) {
    Map<String, Function> done = new LinkedHashMap<>();
    for (Function function : functions) {
      if (done.keySet().containsAll(function.callees())) {
        reporter
            .attempt(() -> pass.apply(function))
            .ifPresent(result -> done.put(result.name(), result));
      }
    }
    return withFunctions(List.copyOf(done.values()));
  }
}
