package org.loops.dsl.interpreter;

import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.BooleanSupplier;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Program;

/**
 * Runs the {@code #[test]} functions of a program, each in an interpreter of its own.
 *
 * @param steps after so many, a test is stopped and has failed
 */
public record TestRunner(Program program, long steps, BooleanSupplier isCancelled) {
  /** Few enough to stop an endless test within half a minute. */
  public static final long DEFAULT_STEPS = 20_000_000;

  private static final long PAGE = 0x1000;

  /** A test picks its own addresses. The first page is left out, so that a null pointer fails. */
  private Program.Allocation addresses() {
    long end = 1L << Math.min(program.pointer().bits(), 47);
    return new Program.Allocation(BigInteger.valueOf(PAGE), BigInteger.valueOf(end - PAGE));
  }

  /** Gives what has stopped the test, unless it passes. */
  public Optional<Diagnostic> failure(Function test) {
    var patience = new Interpreter.Patience(steps, Long.MAX_VALUE, isCancelled);
    // The seed is fixed, so that a failure can be repeated.
    var interpreter =
        new Interpreter(program, new Memory(List.of(addresses())), new Random(0), patience);
    try {
      interpreter.call(test.name(), List.of());
      return Optional.empty();
    } catch (Refusal stop) {
      Diagnostic why =
          interpreter.isOutOfSteps()
              ? stop.diagnostic().cure("if the test does end, allow more with `loopc test --steps`")
              : stop.diagnostic();
      return Optional.of(why.label(test.site().span(), "in the test `" + test.name() + "`"));
    }
  }
}
