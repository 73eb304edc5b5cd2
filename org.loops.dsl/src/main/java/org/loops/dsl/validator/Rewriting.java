package org.loops.dsl.validator;

import com.google.common.collect.Maps;
import java.util.Map;
import java.util.Set;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Global;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.analysis.CutPoints;
import org.loops.dsl.validator.logic.Logic;
import org.loops.dsl.validator.product.Lockstep;
import org.loops.dsl.validator.tree.Excerpts;
import org.loops.dsl.validator.tree.TreeProgram;

/**
 * Proves the result of a pass that rewrites some statements and keeps all variables, from one of
 * its {@link CutPoints} to the next. A function that it has left alone needs no proof. Trusted.
 */
final class Rewriting {
  private final Set<String> changed;
  private final Excerpts sources;
  private final Excerpts targets;
  private final int copyBytes;

  Rewriting(Program source, Program target, int copyBytes) {
    Map<String, Function> after = target.functionsByName();
    boolean keepsGlobals =
        Maps.uniqueIndex(target.globals(), Global::variable)
            .entrySet()
            .containsAll(Maps.uniqueIndex(source.globals(), Global::variable).entrySet());
    this.changed =
        source.withCallers(each -> !keepsGlobals || !each.equals(after.get(each.name())));
    this.sources =
        new Excerpts(
            source.mapFunctions(
                each -> hasCuts(after.get(each.name())) ? CutPoints.insert(each) : each));
    this.targets = new Excerpts(target);
    this.copyBytes = copyBytes;
  }

  private static boolean hasCuts(Function function) {
    return function != null && function.body().stream().anyMatch(CutPoints::isCut);
  }

  /** Whether the function, or anything that it calls, is not as it was. */
  boolean changes(String name) {
    return changed.contains(name);
  }

  void prove(String name, Logic logic, boolean isOriginal) {
    if (changes(name)) {
      Lockstep proof = new Lockstep(logic, Lockstep.Kind.REWRITTEN);
      proof.prove(
          TreeProgram.onValues(proof.source(), sources.of(name), name, copyBytes, isOriginal),
          TreeProgram.onValues(proof.target(), targets.of(name), name, copyBytes, false));
    }
  }
}
