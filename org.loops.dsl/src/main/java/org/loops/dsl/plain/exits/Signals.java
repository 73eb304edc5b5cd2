package org.loops.dsl.plain.exits;

import java.util.List;
import java.util.Optional;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;

/** The signals of one function that a processor has a cheap form for. */
public interface Signals {
  /**
   * The end of each iteration of a search loop. Afterwards {@link #twoWay} is 1 if an exit was
   * taken, and 0 if the elements ran out.
   *
   * @param atEnd runs after an iteration that takes no exit
   * @param atExit runs in the place of the exit
   * @param goesOn the loop's new condition
   */
  record Search(List<Statement> atEnd, List<Statement> atExit, Expr goesOn) {}

  /** A signal for the continuations 0 and 1. */
  Signal twoWay(Site site);

  /** For a loop whose condition is {@code position != last}, if that has a form of its own. */
  default Optional<Search> search(Expr.Binary condition, Site site) {
    return Optional.empty();
  }
}
