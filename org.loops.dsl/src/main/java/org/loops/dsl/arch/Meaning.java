package org.loops.dsl.arch;

import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import org.loops.dsl.term.Outcome;
import org.loops.dsl.term.Term;

/** What an instruction computes. */
public interface Meaning {
  /**
   * Takes one term for each input and gives one result for each output, at the width of its port.
   * An input is cut, or extended with zeros, to that of its own.
   */
  Outcome of(List<Term> inputs);

  default List<Optional<BigInteger>> apply(List<BigInteger> inputs) {
    Outcome outcome = of(inputs.stream().map(each -> Term.constant(each, 256)).toList());
    if (outcome.trap().isPresent()) {
      throw new Fault(outcome.trap().get().toString());
    }
    return outcome.results().stream().map(Outcome.Result::known).toList();
  }

  /** The instruction traps on these inputs. */
  final class Fault extends RuntimeException {
    private static final long serialVersionUID = 1;

    public Fault(String message) {
      super(message, null, false, false);
    }
  }
}
