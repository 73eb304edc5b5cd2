package org.loops.dsl.expansion;

import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.analysis.Fragment;

/** The way into this package. A function with an error is dropped, with its callers. */
public final class Expansion {
  /** Which register variables are kept in memory between their uses. */
  public enum AutoSpill {
    NONE,
    MARKED,
    ALL
  }

  private Expansion() {}

  /**
   * Each value that a local {@code global} takes joins the program's globals.
   *
   * @param optimise whether a {@code #copy} in memory may take wider words than it names
   */
  public static Program expand(Program lowered, boolean optimise, Reporter reporter) {
    return new Inliner(lowered, optimise, reporter)
        .flatten()
        .attemptEach(reporter, UnaryOperator.identity());
  }

  /**
   * Expands each function that is not inline, only to tell the site and the subject of each static
   * check that is reached. It reports no error.
   */
  public static void observe(Program lowered, BiConsumer<Site, Expr> subjects) {
    new Inliner(lowered, false, new Reporter()).observe(subjects);
  }

  /** Expands the body of the last function alone. Its variables need no values. */
  public static Fragment fragment(Program lowered, Reporter reporter) {
    return new Inliner(lowered, false, reporter).fragment();
  }
}
