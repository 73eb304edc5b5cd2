package org.loops.dsl.backend.debug;

import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Variable;

/**
 * A variable of the source, or a cell of a register array, whatever copies the passes make of it.
 */
record Declared(Span declaration, String name) {
  static Declared of(Variable life) {
    return new Declared(life.declaration(), life.name());
  }

  /** Itself, or the array that it is a cell of. */
  Declared whole() {
    return new Declared(declaration, declaration.text());
  }

  Declared cell(int index) {
    return new Declared(declaration, name + "[" + index + "]");
  }
}
