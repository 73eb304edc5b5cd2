package org.loops.dsl.x86.plain;

import java.util.Map;
import java.util.Set;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.plain.PlainTarget;
import org.loops.dsl.plain.exits.Signals;

/** Plain Jasmin for x86-64. */
public final class X86Plain implements PlainTarget {
  @Override
  public Program split(Program lowered, Program source, Program expanded) {
    Obstacles obstacles = Legality.check(source, expanded);
    Map<String, Function> callees = lowered.functionsByName();
    return lowered.mapFunctions(each -> Splitting.split(each, obstacles, callees));
  }

  @Override
  public Signals newSignals() {
    return new FlagSignals();
  }

  @Override
  public Function hold(Function function, Set<Variable> bools) {
    return HeldBools.rewrite(function, bools);
  }
}
