package org.loops.dsl;

import java.time.Duration;
import java.util.function.Supplier;
import org.loops.dsl.machine.RegisterListener;

/** Follows a compilation. Its methods are called on the compiler's thread. */
public interface Observer {
  Observer NONE = new Observer() {};

  /** Asked before each step. True ends the compilation with a {@code CancellationException}. */
  default boolean isCancelled() {
    return false;
  }

  /** Called before the result is verified, so that a faulty one can be dumped. */
  default void finished(Pass pass, Duration time, Supplier<String> dump) {}

  /** The same for each step of a pass, before the pass itself is reported. */
  default void finished(Step step, Duration time, Supplier<String> dump) {}

  /**
   * Gives what the next step is to take, so that a host can put a rewrite of its own after any
   * step. The forms are internal. Validation covers such a rewrite, unless it is of the front end's
   * result.
   */
  default <T> T revise(Step step, T result) {
    return result;
  }

  /** Called several times a second while the validator runs, with its share of proofs so far. */
  default void validating(int done, int all) {}

  /** Hears where the allocator puts each value. */
  default RegisterListener registers() {
    return RegisterListener.NONE;
  }
}
