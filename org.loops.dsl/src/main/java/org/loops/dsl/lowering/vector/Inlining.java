package org.loops.dsl.lowering.vector;

import java.util.function.BiConsumer;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Fragment;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Site;

/** The compiler's inliner, which the pipeline hands to this step since no pass imports another. */
public interface Inlining {
  /** Expands the body of the last function alone. Its variables need no values. */
  Fragment fragment(Program lowered, Reporter reporter);

  /**
   * Expands a whole program, and tells the site and the subject of each static check that it
   * reaches.
   */
  void observe(Program lowered, BiConsumer<Site, Expr> subjects);
}
