package org.loops.dsl.driver;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.Multimap;
import com.google.common.collect.Sets;
import com.google.common.graph.Traverser;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.loops.dsl.backend.emit.ExportedApi;
import org.loops.dsl.checks.safety.SafetyChecker;
import org.loops.dsl.checks.safety.Verdict;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Variable;

/**
 * Finds the words that callers may pass as pointers: those from which the safety check has found a
 * range of raw memory. One counts as written if any chain of assignments and calls leads from it to
 * the address of a store. No chain goes through raw memory, or the program would not be safe.
 */
final class PointerParameters {
  private final Map<String, Function> functions;
  private final Multimap<Variable, Variable> sources = HashMultimap.create();
  private final List<Variable> inStores = new ArrayList<>();

  private PointerParameters(Program lowered) {
    functions = lowered.functionsByName();
    lowered.functions().forEach(function -> Statement.walk(function.body(), this::follow));
  }

  static Map<Variable, ExportedApi.Pointer> of(Program typed, SafetyChecker.Report safety) {
    PointerParameters flows = new PointerParameters(TreePasses.lower(typed));
    Set<Variable> written =
        Sets.newHashSet(
            Traverser.<Variable>forGraph(flows.sources::get).breadthFirst(flows.inStores));
    Map<Variable, ExportedApi.Pointer> pointers = new HashMap<>();
    for (Verdict verdict : safety.verdicts()) {
      for (Variable parameter : flows.functions.get(verdict.function()).parameters()) {
        for (Verdict.Range range : verdict.ranges()) {
          if (range.pointer().equals(parameter.name())) {
            String bytes = "[%s, %s)".formatted(range.from(), range.to());
            pointers.put(parameter, new ExportedApi.Pointer(written.contains(parameter), bytes));
          }
        }
      }
    }
    return pointers;
  }

  private void follow(Statement statement) {
    List<Expr> values = statement.inputs();
    if (statement instanceof Statement.Call call) {
      Function callee = functions.get(call.callee());
      for (int index = 0; index < values.size(); index++) {
        sources.putAll(callee.parameters().get(index), variables(values.subList(index, index + 1)));
      }
      values = callee.results().stream().<Expr>map(Function.Result::value).toList();
    }
    for (int index = 0; index < statement.targets().size(); index++) {
      Place target = statement.targets().get(index);
      List<Variable> read =
          variables(
              statement instanceof Statement.Call ? values.subList(index, index + 1) : values);
      if (target instanceof Place.Memory store) {
        inStores.addAll(variables(List.of(store.address())));
      } else if (target instanceof Place.Named named) {
        sources.putAll(named.variable(), read);
      }
    }
  }

  /** Without those that only say where something is loaded from. */
  private static List<Variable> variables(List<Expr> values) {
    List<Variable> found = new ArrayList<>();
    for (Expr value : values) {
      if (value instanceof Place.Named named) {
        found.add(named.variable());
      } else if (!(value instanceof Place.Memory)) {
        found.addAll(variables(value.operands()));
      }
    }
    return found;
  }
}
