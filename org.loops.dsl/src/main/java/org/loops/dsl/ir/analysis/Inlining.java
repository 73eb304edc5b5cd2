package org.loops.dsl.ir.analysis;

import java.util.function.BiConsumer;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Site;

/** The compiler's inliner, which the driver hands to the passes that need a trial expansion. */
public interface Inlining {
  /** Inlines and unrolls a lowered program, and reports nothing. */
  Program expand(Program lowered);

  /** Expands the body of the last function alone. Its variables need no values. */
  Fragment fragment(Program lowered, Reporter reporter);

  /**
   * Expands a program only to tell the site and the subject of each static check that it reaches.
   */
  void observe(Program lowered, BiConsumer<Site, Expr> subjects);
}
