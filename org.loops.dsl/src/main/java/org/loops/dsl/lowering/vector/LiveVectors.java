package org.loops.dsl.lowering.vector;

import com.google.common.collect.Lists;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;
import org.loops.dsl.flow.Liveness;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;

/** How many vector registers the programmer's own variables hold, also those of the callers. */
final class LiveVectors {
  private final IdentityHashMap<Statement, Integer> held = new IdentityHashMap<>();

  LiveVectors(Program program) {
    Map<String, Integer> byCallers = new HashMap<>();
    for (Function function : Lists.reverse(program.functions())) {
      IdentityHashMap<Statement, Integer> own = ownVectors(function);
      int outside = byCallers.getOrDefault(function.name(), 0);
      for (Statement statement : Statement.flatten(function.body())) {
        int all = outside + own.getOrDefault(statement, 0);
        held.put(statement, all);
        if (statement instanceof Statement.Call call) {
          int across = all - count(call.effects().overwrites());
          byCallers.merge(call.callee(), Math.max(outside, across), Math::max);
        }
      }
    }
  }

  private static IdentityHashMap<Statement, Integer> ownVectors(Function function) {
    IdentityHashMap<Statement, Integer> own = new IdentityHashMap<>();
    if (count(function.variables()) > 0) {
      Liveness liveness =
          Liveness.visit(
              function, (statement, live) -> own.merge(statement, count(live), Math::max));
      Statement.flatten(function.body()).stream()
          .filter(each -> Vectorisation.isVectorLoop(each) && !each.blocks().isEmpty())
          .forEach(loop -> own.merge(loop, count(liveness.before(loop)), Math::max));
    }
    return own;
  }

  int around(Statement loop) {
    return held.getOrDefault(loop, 0);
  }

  private static int count(Set<Variable> variables) {
    return variables.stream()
        .filter(each -> each.storage() == Storage.REG)
        .mapToInt(each -> registers(each.type()))
        .sum();
  }

  private static int registers(Type type) {
    if (type instanceof Type.Array array) {
      return array.length() * registers(array.element());
    }
    return Type.isVector(type) ? 1 : 0;
  }
}
