package org.loops.dsl.x86.plain;

import java.util.Set;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.plain.PlainTarget;
import org.loops.dsl.plain.exits.Signals;
import org.loops.dsl.plain.split.Obstacles;
import org.loops.dsl.plain.split.Splitting;

/** Plain Jasmin for x86-64. */
public final class X86Plain implements PlainTarget {
  @Override
  public Program split(Program lowered, Program source, Program expanded) {
    Obstacles obstacles = Legality.check(source, expanded);
    return Splitting.split(lowered, site -> new X86Steps(obstacles, site));
  }

  @Override
  public Signals newSignals() {
    return new FlagSignals();
  }

  @Override
  public Program hold(Program lowered, Set<Variable> bools) {
    return lowered.mapFunctions(each -> HeldBools.rewrite(each, bools));
  }
}
