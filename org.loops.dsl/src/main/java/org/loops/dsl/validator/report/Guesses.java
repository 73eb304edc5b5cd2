package org.loops.dsl.validator.report;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.LongToIntFunction;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.term.TwosComplement;

/**
 * Inputs for an export function, from a seed. The first are small, so that a person can follow
 * them. Later ones have extreme values, the constants of the text, and pointers that overlap.
 */
final class Guesses {
  private static final long REGION = 1L << 24;
  private static final int GENTLE = 24;
  private static final int LONGEST = 300;
  private static final List<Integer> EXTREME_BYTES = List.of(0, 1, 0x7f, 0x80, 0xff);

  private final List<Variable> parameters;
  private final List<BigInteger> dictionary;
  private final List<Integer> pointers = new ArrayList<>();

  /**
   * Finds out which words are pointers.
   *
   * @param touched runs the source, and gives its memory
   */
  Guesses(
      Function function,
      int pointerBits,
      List<BigInteger> dictionary,
      java.util.function.Function<Inputs, Ram> touched) {
    this.parameters = function.parameters();
    this.dictionary = dictionary;
    for (int index = 0; index < parameters.size(); index++) {
      if (parameters.get(index).type() instanceof Type.Word word && word.bits() == pointerBits) {
        List<BigInteger> probe =
            new ArrayList<>(Collections.nCopies(parameters.size(), BigInteger.valueOf(8)));
        probe.set(index, BigInteger.valueOf(REGION));
        Ram memory = touched.apply(new Inputs(probe, address -> 1, 0));
        if (memory.touched().anyMatch(address -> Math.abs(address - REGION) < REGION / 2)) {
          pointers.add(index);
        }
      }
    }
  }

  Inputs number(int seed) {
    SplittableRandom random = new SplittableRandom(seed);
    LongToIntFunction memory = bytes(seed, seed < GENTLE / 2 ? 0 : random.nextInt(6));
    List<BigInteger> arguments = new ArrayList<>();
    for (Variable parameter : parameters) {
      long own = -REGION * arguments.size();
      int bytes = Inputs.bytes(parameter.type());
      BigInteger value;
      if (pointers.contains(arguments.size())) {
        value = BigInteger.valueOf(pointer(arguments.size(), seed, random));
      } else if (parameter.isArray() || bytes > Long.BYTES) {
        value = Inputs.number(bytes, at -> memory.applyAsInt(own + at));
      } else {
        value = word(8 * bytes, seed, random, arguments);
      }
      arguments.add(TwosComplement.unsigned(value, 8 * bytes));
    }
    return new Inputs(arguments, memory, seed);
  }

  /** The same, but for what a model of the prover has. */
  Inputs following(Clue clue, int seed) {
    Inputs rest = number(seed);
    List<BigInteger> arguments = new ArrayList<>(rest.arguments());
    Map<Long, Integer> bytes = new HashMap<>();
    for (int index = 0; index < arguments.size(); index++) {
      Variable parameter = parameters.get(index);
      int size = Inputs.bytes(parameter.type());
      Optional<BigInteger> value = parameter.isArray() ? clue.bytes(index, size) : clue.word(index);
      if (pointers.contains(index)) {
        long start = arguments.get(index).longValue();
        byte[] pointee =
            clue.bytes(index, LONGEST).map(all -> Inputs.bytes(all, LONGEST)).orElse(new byte[0]);
        for (int at = 0; at < pointee.length; at++) {
          bytes.put(start + at, Byte.toUnsignedInt(pointee[at]));
        }
      } else if (value.isPresent()) {
        arguments.set(index, TwosComplement.unsigned(value.get(), 8 * size));
      }
    }
    return new Inputs(
        arguments, at -> bytes.getOrDefault(at, rest.memory().applyAsInt(at)), rest.seed());
  }

  private long pointer(int index, int seed, SplittableRandom random) {
    if (seed < GENTLE || random.nextInt(3) > 0) {
      return REGION * (index + 1);
    }
    return REGION * (pointers.get(random.nextInt(pointers.size())) + 1) + random.nextInt(40);
  }

  /** Every other guess has only small words, since any of them may be a length. */
  private BigInteger word(int bits, int seed, SplittableRandom random, List<BigInteger> earlier) {
    BigInteger near = BigInteger.valueOf(random.nextInt(3) - 1L);
    BigInteger small = BigInteger.valueOf(random.nextInt(Math.min(4 + 2 * seed, LONGEST)));
    if (seed < GENTLE || seed % 2 == 0) {
      return seed < GENTLE ? small.add(BigInteger.TWO) : small;
    }
    return switch (random.nextInt(7)) {
      case 0 -> small;
      case 1 -> near;
      case 2 ->
          BigInteger.ONE.shiftLeft(bits / (1 << random.nextInt(3)) - random.nextInt(2)).add(near);
      case 3 -> among(dictionary, random).add(near);
      case 4 -> among(earlier, random).add(random.nextBoolean() ? near : small);
      default -> BigInteger.valueOf(random.nextLong());
    };
  }

  private LongToIntFunction bytes(int seed, int style) {
    return address -> {
      SplittableRandom random = new SplittableRandom(address * 1_000_003 + seed);
      return switch (style) {
        case 1 -> random.nextInt(4);
        case 2 -> EXTREME_BYTES.get(random.nextInt(EXTREME_BYTES.size()));
        case 3 -> (among(dictionary, random).intValue() + random.nextInt(8) / 7) & 0xff;
        case 4 -> random.nextInt(40) == 0 ? random.nextInt(0x100) : (seed % 3 - 1) & 0xff;
        default -> random.nextInt(0x100);
      };
    };
  }

  private static BigInteger among(List<BigInteger> numbers, SplittableRandom random) {
    return numbers.isEmpty() ? BigInteger.ZERO : numbers.get(random.nextInt(numbers.size()));
  }
}
