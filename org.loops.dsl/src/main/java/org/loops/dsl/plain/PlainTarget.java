package org.loops.dsl.plain;

import java.util.Set;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.plain.exits.Signals;

/** What plain Jasmin must look like for jasminc to compile it for one processor. */
public interface PlainTarget {
  /**
   * Splits each statement that jasminc has no instruction for.
   *
   * @param source the program as it is written
   * @param expanded the lowered program after inlining, which shows constants and liveness
   */
  Program split(Program lowered, Program source, Program expanded);

  /** What replaces the exits of one function. */
  Signals newSignals();

  /**
   * Keeps these bools where no signal overwrites them, and all else in variables of a type that
   * jasminc computes with.
   */
  Program hold(Program lowered, Set<Variable> bools);
}
