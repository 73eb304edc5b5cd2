package org.loops.dsl.interpreter;

import java.util.Map;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Variable;

/** Is told each value of a run. It must not keep an array, which may yet change. */
public interface Trace {
  Trace NONE = new Trace() {};

  default void computed(RuntimeValue value) {}

  default void assigned(Site statement, Place place, RuntimeValue value) {}

  /** The variables of the call, at each end of a statement and of each run of its blocks. */
  default void passes(Site statement, Map<Variable, RuntimeValue> variables) {}
}
