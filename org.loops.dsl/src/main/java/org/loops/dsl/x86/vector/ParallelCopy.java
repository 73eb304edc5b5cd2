package org.loops.dsl.x86.vector;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.loops.dsl.ir.Rewriter;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Variable;

/**
 * Moves the results of straight-line code into their variables, all at once. Where the old value of
 * a variable is dead by then, the instruction that computes the new one writes it there itself.
 */
final class ParallelCopy {

  private ParallelCopy() {}

  /**
   * @param sources by variable, where its result is
   * @param outliving the variables that the code does not own
   */
  static List<Statement> after(
      List<Statement> code, Map<Variable, Variable> sources, Set<Variable> outliving, Site site) {
    Map<Variable, Integer> lastReads = new HashMap<>();
    Map<Variable, Integer> writes = new HashMap<>();
    for (int at = 0; at < code.size(); at++) {
      int index = at;
      code.get(at).effects().forEachRead(each -> lastReads.put(each, index));
      code.get(at).effects().overwrites().forEach(each -> writes.put(each, index));
    }
    sources.values().forEach(each -> lastReads.put(each, code.size()));
    Map<Variable, Variable> renamed = new HashMap<>();
    sources.forEach(
        (target, source) -> {
          if (!outliving.contains(source)
              && lastReads.getOrDefault(target, 0) <= writes.get(source)) {
            renamed.putIfAbsent(source, target);
          }
        });
    Rewriter renaming =
        new Rewriter() {
          @Override
          public Variable variable(Variable variable) {
            return renamed.getOrDefault(variable, variable);
          }
        };
    List<Statement> out = new ArrayList<>(renaming.block(code));
    copy(new LinkedHashMap<>(Maps.transformValues(sources, renaming::variable)), site, out);
    return out;
  }

  private static void copy(Map<Variable, Variable> pending, Site site, List<Statement> out) {
    BiConsumer<Variable, Variable> move =
        (to, from) -> out.add(new Statement.Assign(to.at(site.span()), from.at(site.span()), site));
    pending.entrySet().removeIf(each -> each.getKey().equals(each.getValue()));
    while (!pending.isEmpty()) {
      Variable first = pending.keySet().iterator().next();
      Variable target =
          Iterables.find(pending.keySet(), each -> !pending.containsValue(each), first);
      if (pending.containsValue(target)) {
        Variable saved = target.copy();
        move.accept(saved, target);
        pending.replaceAll((key, source) -> source.equals(target) ? saved : source);
      }
      move.accept(target, pending.remove(target));
    }
  }
}
