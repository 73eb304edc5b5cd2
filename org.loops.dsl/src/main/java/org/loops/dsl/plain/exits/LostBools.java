package org.loops.dsl.plain.exits;

import com.google.common.collect.Sets;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.flow.Liveness;
import org.loops.dsl.ir.Effects;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;

/**
 * Finds the bools that cannot stay in the flags. An exit is a jump and leaves the flags alone, but
 * the {@link Signal} that takes its place overwrites them. So does each use of a bool that has had
 * to leave them.
 */
public final class LostBools {
  private final Set<Variable> lost = new HashSet<>();

  /** The functions that have a signal, or call one that has. */
  private final Set<String> signalling = new HashSet<>();

  /** The declarations of the bools that inlining leaves to run time. */
  private final Set<Span> atRunTime = new HashSet<>();

  private LostBools() {}

  /** Takes one program before and after {@link ExitRemoval}, and after inlining. */
  public static Set<Variable> find(Program withExits, Program withSignals, Program expanded) {
    LostBools bools = new LostBools();
    for (Function function : expanded.functions()) {
      Effects.within(function.body()).writes().stream()
          .filter(LostBools::isBool)
          .forEach(bool -> bools.atRunTime.add(bool.declaration()));
    }
    for (int at = 0; at < withExits.functions().size(); at++) {
      bools.add(withExits.functions().get(at), withSignals.functions().get(at));
    }
    return bools.lost;
  }

  private void add(Function withExits, Function withSignals) {
    Set<Variable> own = withExits.variables();
    Set<Variable> signals = new HashSet<>(withSignals.variables());
    signals.removeIf(each -> own.contains(each) || each.storage() == Storage.INLINE);
    if (signals.isEmpty() && withExits.callees().stream().noneMatch(signalling::contains)) {
      return;
    }
    signalling.add(withExits.name());
    Set<Variable> inFlags = Set.copyOf(Sets.filter(own, each -> isInFlags(each, withExits)));
    for (int known = -1; known < lost.size() && !inFlags.isEmpty(); ) {
      known = lost.size();
      Liveness.visit(
          withSignals,
          (statement, liveAfter) -> {
            if (overwritesFlags(statement, signals)) {
              Set<Variable> needed = new HashSet<>(Sets.intersection(inFlags, liveAfter));
              needed.removeAll(statement.effects().writes());
              if (!(statement instanceof Statement.Call)) {
                needed.addAll(statement.effects().reads());
              }
              lost.addAll(Sets.intersection(needed, inFlags));
            }
          });
    }
  }

  private boolean overwritesFlags(Statement statement, Set<Variable> signals) {

    return !Collections.disjoint(signals, statement.effects().mentions())
        || !Collections.disjoint(lost, statement.effects().reads())
        || (statement instanceof Statement.Call call && signalling.contains(call.callee()));
  }

  /** Inlining does not show a parameter that shares the variable of its caller. */
  private boolean isInFlags(Variable variable, Function function) {
    return isBool(variable)
        && (atRunTime.contains(variable.declaration())
            || (variable.storage() != Storage.INLINE && function.parameters().contains(variable)));
  }

  private static boolean isBool(Variable variable) {
    return variable.type() instanceof Type.Bool;
  }
}
