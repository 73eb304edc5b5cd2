package org.loops.dsl.arch;

import java.math.BigInteger;
import java.util.List;
import java.util.Optional;

/** What an instruction computes. */
public interface Meaning {
  /**
   * Takes one number per input and gives one per output. A word is its bits, read as unsigned, and
   * a bool is 0 or 1. An output is empty where the processor's manual does not determine it.
   *
   * @throws Fault where the processor traps
   */
  List<Optional<BigInteger>> apply(List<BigInteger> inputs);

  /** The instruction traps on these inputs. */
  final class Fault extends RuntimeException {
    private static final long serialVersionUID = 1;

    public Fault(String message) {
      super(message, null, false, false);
    }
  }
}
