package org.loops.dsl.checks.secrets.code;

import com.google.common.base.Preconditions;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.loops.dsl.arch.Flag;
import org.loops.dsl.arch.Register;
import org.loops.dsl.arch.Target;

/**
 * What each register, flag and word in the frame depends on, as a mask. Bit {@code n} stands for
 * what location {@code n} held when the function was entered, so that one analysis of a function
 * serves all its calls.
 */
final class Taints {
  /** A secret that the function has loaded itself. */
  static final long SECRET = Long.MIN_VALUE;

  /** Of the registers by their numbers, and of the flags from the other end. */
  private final long[] masks;

  /** By their distance from the stack pointer. Any other byte may hold a secret. */
  private final Map<Integer, Long> bytes;

  private Taints(long[] masks, Map<Integer, Long> bytes) {
    this.masks = masks;
    this.bytes = bytes;
  }

  static Taints onEntry(Target target) {
    int locations = target.registers().size() + target.flags().size();
    Preconditions.checkArgument(locations < Long.SIZE, "too many registers for a mask");
    return new Taints(
        LongStream.range(0, locations).map(location -> 1L << location).toArray(), new HashMap<>());
  }

  /** The mask of what the register held on entry. */
  static long original(Register register) {
    return 1L << register.number();
  }

  Taints copy() {
    return new Taints(masks.clone(), new HashMap<>(bytes));
  }

  long of(Register register) {
    return masks[register.number()];
  }

  long of(Flag flag) {
    return masks[masks.length - 1 - flag.number()];
  }

  long ofWord(int offset, int bits) {
    return bytesOf(offset, bits)
        .mapToLong(each -> bytes.getOrDefault(each, SECRET))
        .reduce(0, (a, b) -> a | b);
  }

  /** A word whose offset is unknown may be any. */
  void setWord(Optional<Integer> offset, int bits, long mask) {
    offset.ifPresentOrElse(
        at -> bytesOf(at, bits).forEach(each -> bytes.put(each, mask)), bytes::clear);
  }

  private static IntStream bytesOf(int offset, int bits) {
    return IntStream.range(offset, offset + bits / Byte.SIZE);
  }

  void set(Register register, long mask) {
    masks[register.number()] = mask;
  }

  void set(Flag flag, long mask) {
    masks[masks.length - 1 - flag.number()] = mask;
  }

  /** Says whether that has added anything. */
  boolean join(Taints other) {
    long added = 0;
    for (int location = 0; location < masks.length; location++) {
      added |= other.masks[location] & ~masks[location];
      masks[location] |= other.masks[location];
    }
    for (Map.Entry<Integer, Long> each : bytes.entrySet()) {
      long theirs = other.bytes.getOrDefault(each.getKey(), SECRET);
      added |= theirs & ~each.setValue(each.getValue() | theirs);
    }
    return added != 0;
  }

  /** A mask of a function that is called from this state, in the terms of the caller. */
  long translate(long ofCallee) {
    long mask = ofCallee & SECRET;
    for (long rest = ofCallee & ~SECRET; rest != 0; rest &= rest - 1) {
      mask |= masks[Long.numberOfTrailingZeros(rest)];
    }
    return mask;
  }

  /** Goes on after a callee that returns in that state. */
  void returnFrom(Taints callee) {
    long[] after = LongStream.of(callee.masks).map(this::translate).toArray();
    System.arraycopy(after, 0, masks, 0, masks.length);
  }
}
