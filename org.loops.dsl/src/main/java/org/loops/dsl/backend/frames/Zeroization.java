package org.loops.dsl.backend.frames;

import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.loops.dsl.ir.Annotations;
import org.loops.dsl.ir.KnownAnnotation;

/**
 * How an export function clears, before it returns, all the stack that it and its callees used.
 * Without a strategy it does not. Without a width it stores words as wide as its frame's alignment.
 *
 * @param mostBits the widest store that the processor has
 */
public record Zeroization(Optional<Strategy> strategy, OptionalInt bits, int mostBits) {

  /** The shape of the code. */
  public enum Strategy {
    LOOP("loop"),
    /** A loop and then a fence, so that a mispredicted exit cannot leave secrets to the caller. */
    LOOP_SCT("loopSCT"),
    UNROLLED("unrolled");

    private final String spelling;

    Strategy(String spelling) {
      this.spelling = spelling;
    }

    public static Optional<Strategy> named(String name) {
      return Stream.of(values()).filter(each -> each.spelling.equals(name)).findFirst();
    }

    @Override
    public String toString() {
      return spelling;
    }
  }

  /** A function's own annotations come before the command line. */
  public Zeroization refinedBy(Annotations annotations) {
    return new Zeroization(
        annotations.text(KnownAnnotation.STACK_ZERO).flatMap(Strategy::named).or(() -> strategy),
        annotations.bits(KnownAnnotation.STACK_ZERO_SIZE).map(OptionalInt::of).orElse(bits),
        mostBits);
  }

  int width(StackFrame frame) {
    return Math.min(bits.orElse(8 * frame.footprint().alignment()), mostBits);
  }

  /** How many stores are written out one by one for this frame. */
  long unrolledStores(StackFrame frame) {
    int step = width(frame) / 8;
    return strategy.orElse(null) == Strategy.UNROLLED ? (frame.depth() + step - 1) / step : 0;
  }
}
