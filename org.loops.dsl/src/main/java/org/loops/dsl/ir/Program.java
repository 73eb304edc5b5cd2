package org.loops.dsl.ir;

import com.google.common.collect.Lists;
import java.math.BigInteger;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.loops.dsl.arch.Target;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.diagnostics.Span;

/**
 * A whole compilation. Jasmin has no recursion, and a function comes after those it calls. A local
 * global is not listed here: it is a variable of that storage which its function assigns.
 */
public record Program(
    Target target, List<Global> globals, List<Function> functions, List<Exec> execs) {

  /** {@code exec f(address:size, ...)}: asks to interpret a function over that much memory. */
  public record Exec(String function, List<Allocation> memory, Span span) {}

  /** A range of addresses that an {@code exec} may use. */
  public record Allocation(BigInteger address, BigInteger size) {}

  /** The type of an address. */
  public Type.Word pointer() {
    return Type.Word.of(target.pointerBits());
  }

  public Program withFunctions(List<Function> others) {
    return new Program(target, globals, others, execs);
  }

  public Program withGlobals(List<Global> others) {
    return new Program(target, others, functions, execs);
  }

  public Program mapFunctions(UnaryOperator<Function> pass) {
    return withFunctions(functions.stream().map(pass).toList());
  }

  public Map<String, Function> functionsByName() {
    Map<String, Function> byName = new LinkedHashMap<>();
    functions.forEach(function -> byName.put(function.name(), function));
    return byName;
  }

  /** Those that its functions mention, globals included. */
  public Set<Variable> usedVariables() {
    return functions.stream()
        .flatMap(each -> each.variables().stream())
        .collect(Collectors.toSet());
  }

  /** The names of these functions and of all that they call, at any depth. */
  public Set<String> withCallees(Predicate<Function> roots) {
    Set<String> names = new HashSet<>();
    for (Function function : Lists.reverse(functions)) {
      if (names.contains(function.name()) || roots.test(function)) {
        names.add(function.name());
        names.addAll(function.callees());
      }
    }
    return names;
  }

  /** The names of these functions and of all that call them, at any depth. */
  public Set<String> withCallers(Predicate<Function> leaves) {
    Set<String> names = new HashSet<>();
    for (Function function : functions) {
      if (leaves.test(function)
          || (!names.isEmpty() && !Collections.disjoint(names, function.callees()))) {
        names.add(function.name());
      }
    }
    return names;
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
