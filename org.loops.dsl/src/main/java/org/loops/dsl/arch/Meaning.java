package org.loops.dsl.arch;

import java.util.List;
import org.loops.dsl.term.Outcome;
import org.loops.dsl.term.Term;

/** What an instruction computes. */
public interface Meaning {
  /**
   * Takes one term for each input and gives one result for each output, at the width of its port.
   * An input is cut, or extended with zeros, to that of its own.
   */
  Outcome of(List<Term> inputs);
}
