package org.loops.dsl.expansion;

import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Fragment;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Site;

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
    Constants constants = new Constants(lowered.globals());
    List<Function> flat = Inliner.flatten(lowered, constants, optimise, reporter);
    return lowered
        .withGlobals(constants.globals())
        .withFunctions(flat)
        .attemptEach(reporter, UnaryOperator.identity());
  }

  /**
   * Expands each function that is not inline, only to tell the site and the subject of each static
   * check that is reached. It reports no error.
   */
  public static void observe(Program lowered, BiConsumer<Site, Expr> subjects) {
    Inliner.observe(lowered, new Constants(lowered.globals()), subjects);
  }

  /** Expands the body of the last function alone. Its variables need no values. */
  public static Fragment fragment(Program lowered, Reporter reporter) {
    return Inliner.fragment(lowered, new Constants(lowered.globals()), reporter);
  }
}
