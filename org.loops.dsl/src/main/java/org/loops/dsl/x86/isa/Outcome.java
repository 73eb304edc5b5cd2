package org.loops.dsl.x86.isa;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.loops.dsl.arch.Flag;
import org.loops.dsl.arch.Port;

/** The words of one execution, in order, and its flags. What is not given is undefined. */
final class Outcome {
  private final List<BigInteger> words;
  private final Map<Flag, Boolean> flags = new EnumMap<>(Flag.class);

  private Outcome(List<BigInteger> words) {
    this.words = words;
  }

  /** Each word is later cut to the width of its port. */
  static Outcome of(BigInteger... words) {
    return new Outcome(List.of(words));
  }

  static Outcome of(long word) {
    return of(BigInteger.valueOf(word));
  }

  /** A result with the sign, parity and zero flags that describe it. */
  static Outcome described(BigInteger result, int bits) {
    return of(result)
        .with(Flag.SF, result.testBit(bits - 1))
        .with(Flag.PF, Integer.bitCount(result.intValue() & 0xff) % 2 == 0)
        .with(Flag.ZF, Arguments.low(result, bits).signum() == 0);
  }

  Outcome with(Flag flag, boolean value) {
    flags.put(flag, value);
    return this;
  }

  Outcome clearing(Flag... cleared) {
    for (Flag flag : cleared) {
      flags.put(flag, false);
    }
    return this;
  }

  Outcome undefined(Flag flag) {
    flags.remove(flag);
    return this;
  }

  List<Optional<BigInteger>> at(List<Port> outputs) {
    List<Optional<BigInteger>> results = new ArrayList<>();
    Iterator<BigInteger> next = words.iterator();
    for (Port port : outputs) {
      if (port instanceof Port.InFlag inFlag) {
        results.add(
            Optional.ofNullable(flags.get(inFlag.flag()))
                .map(set -> set ? BigInteger.ONE : BigInteger.ZERO));
      } else if (next.hasNext()) {
        results.add(Optional.of(Arguments.low(next.next(), port.bits())));
      } else {
        results.add(Optional.empty());
      }
    }
    return results;
  }
}
