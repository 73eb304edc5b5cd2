package org.loops.dsl.frontend.patterns;

import java.util.function.BiConsumer;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Site;

/** How the front end learns which values an {@code inline int} takes. */
public interface TrialExpansion {
  /** Inlines and unrolls, and tells the site and the subject of each static check it reaches. */
  void expand(Program typed, BiConsumer<Site, Expr> subjects);
}
