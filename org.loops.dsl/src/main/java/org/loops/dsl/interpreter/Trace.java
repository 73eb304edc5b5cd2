package org.loops.dsl.interpreter;

import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;

/** Is told each value of a run. It must not keep an array, which may yet change. */
public interface Trace {
  Trace NONE = new Trace() {};

  default void computed(RuntimeValue value) {}

  default void assigned(Site statement, Place place, RuntimeValue value) {}
}
