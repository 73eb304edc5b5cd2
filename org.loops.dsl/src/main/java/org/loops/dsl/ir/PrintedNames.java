package org.loops.dsl.ir;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Gives everything a legal name of its own, the programmer's where that is free. Namespaces become
 * prefixes, as in {@code A__f}, which is also the symbol of an export function.
 */
final class PrintedNames {
  private final Map<String, String> functions = new HashMap<>();
  private final Map<Variable, String> globals = new HashMap<>();

  PrintedNames(Program program) {
    NamePool functionNames = new NamePool();
    for (boolean exported : List.of(true, false)) {
      for (Function function : program.functions()) {
        if (function.isExported() == exported) {
          functions.put(function.name(), functionNames.take(function.name()));
        }
      }
    }
    NamePool globalNames = new NamePool();
    for (Global global : program.globals()) {
      globals.put(global.variable(), globalNames.take(global.variable().name()));
    }
  }

  /** A dump may show a call of a function that an error removed. */
  String function(String qualified) {
    return functions.getOrDefault(qualified, qualified);
  }

  String global(Variable variable) {
    return globals.get(variable);
  }

  Scope scopeOf(Function function) {
    return new Scope(function);
  }

  /** The names within one function. */
  final class Scope implements Notation {
    private final Map<Variable, String> names = new HashMap<>();
    private final List<Variable> locals = new ArrayList<>();

    private Scope(Function function) {
      Set<Variable> mentioned = function.variables();
      NamePool pool = new NamePool();
      for (Variable variable : mentioned) {
        if (globals.containsKey(variable)) {
          names.put(variable, pool.take(globals.get(variable)));
        }
      }
      function.parameters().forEach(parameter -> names.put(parameter, pool.take(parameter.name())));
      for (Variable variable : mentioned) {
        if (!names.containsKey(variable)) {
          names.put(variable, pool.take(variable.name()));
          locals.add(variable);
        }
      }
    }

    @Override
    public String variable(Variable variable) {
      return names.get(variable);
    }

    @Override
    public String function(String qualified) {
      return PrintedNames.this.function(qualified);
    }

    /** What the function must declare, in the order of first mention. */
    List<Variable> locals() {
      return locals;
    }
  }
}
