package org.loops.dsl.arm.select;

import static org.loops.dsl.arm.select.LastStep.number;

import java.util.List;
import java.util.Optional;
import org.loops.dsl.arm.isa.ArmOperation;
import org.loops.dsl.machine.Operand;

/** So many bits of a word, from bit {@code from} on, moved to bit {@code to} among zeros. */
record ShiftedMask(Operand word, int from, int width, int to) {
  /** What a shift, a mask or an extension gives. */
  static Optional<ShiftedMask> of(LastStep step) {
    List<Operand> inputs = step.inputs();
    if (!step.isPlain()
        || inputs.size() < 2
        || !(inputs.get(1) instanceof Operand.Immediate known)) {
      return Optional.empty();
    }
    Operand word = inputs.get(0);
    int count = (int) known.value();
    int low = Integer.numberOfTrailingZeros(count);
    return Optional.ofNullable(
            switch (step.variant().operation()) {
              case LSL -> new ShiftedMask(word, 0, Integer.SIZE - count, count);
              case LSR -> new ShiftedMask(word, count, Integer.SIZE - count, 0);
              case UXTB -> new ShiftedMask(word, count, Byte.SIZE, 0);
              case UXTH -> new ShiftedMask(word, count, Short.SIZE, 0);
              case UBFX ->
                  new ShiftedMask(
                      word, count, (int) ((Operand.Immediate) inputs.get(2)).value(), 0);
              case AND ->
                  Integer.bitCount((count >>> low) + 1) == 1
                      ? new ShiftedMask(word, low, Integer.bitCount(count), low)
                      : null;
              default -> null;
            })
        .filter(field -> field.width > 0 && field.from + field.width <= Integer.SIZE);
  }

  /** The bits that may be set. */
  int mask() {
    return -1 >>> -width << to;
  }

  /** This field of another one, unless the two have no bit in common. */
  Optional<ShiftedMask> within(ShiftedMask inner) {
    int start = Math.max(from, inner.to);
    int end = Math.min(from + width, inner.to + inner.width);
    return start < end
        ? Optional.of(
            new ShiftedMask(
                inner.word, inner.from + start - inner.to, end - start, to + start - from))
        : Optional.empty();
  }

  /** The one instruction that gives it, if there is one. */
  Optional<LastStep> step() {
    if (from == 0 && to + width == Integer.SIZE) {
      return Optional.of(LastStep.of(ArmOperation.LSL, word, number(to)));
    }
    if (to != 0) {
      return Optional.empty();
    }
    return Optional.of(
        from + width == Integer.SIZE
            ? LastStep.of(ArmOperation.LSR, word, number(from))
            : LastStep.of(ArmOperation.UBFX, word, number(from), number(width)));
  }
}
