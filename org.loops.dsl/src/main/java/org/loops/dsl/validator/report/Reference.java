package org.loops.dsl.validator.report;

import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Site;

/** Runs the source on concrete inputs. */
public interface Reference {
  /** Is told the words of a run. */
  interface Listener {
    void computed(BigInteger word);

    default void assigned(Site statement, BigInteger word) {}
  }

  /**
   * Gives the bytes of each result, the lowest first, unless the run is unsafe or takes more steps.
   * A byte may be without a value.
   */
  Optional<List<List<OptionalInt>>> run(
      Function function, Inputs inputs, Ram memory, long steps, Listener listener);
}
