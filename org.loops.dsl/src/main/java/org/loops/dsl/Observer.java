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

  /** Hears where the allocator puts each value. */
  default RegisterListener registers() {
    return RegisterListener.NONE;
  }
}
