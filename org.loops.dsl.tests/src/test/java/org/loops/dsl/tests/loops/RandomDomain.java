package org.loops.dsl.tests.loops;

import static java.util.stream.Collectors.joining;

import java.math.BigInteger;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.loops.dsl.ir.Type;
import org.loops.dsl.tests.harness.Argument;
import org.loops.dsl.tests.harness.Dice;

/**
 * A domain in a function with {@link #PARAMETERS}.
 *
 * @param setUp statements that must come before the loop
 * @param isStatic whether the number of elements is known at compile time
 */
record RandomDomain(
    Type.Word type,
    String setUp,
    String text,
    boolean isStatic,
    boolean isUnrolled,
    List<Argument> arguments,
    List<BigInteger> elements) {
  static final int CELLS = 5;
  static final String PARAMETERS =
      "reg ptr TYPE[" + CELLS + "] cells, reg TYPE low high, reg u64 offset";

  private enum Kind {
    ARRAY,
    SLICE,
    RUN_TIME_SLICE,
    REGISTER_ARRAY,
    CONSTANT_RANGE,
    RANGE,
    RANGE_TO_CONSTANT,
    RANGE_FROM_CONSTANT,
    CONSTANT_LIST,
    LIST
  }

  static RandomDomain random(Dice dice) {
    Type.Word type = dice.type();
    List<BigInteger> cells = Stream.generate(() -> dice.value(type)).limit(CELLS).toList();
    BigInteger high = dice.value(type);
    BigInteger low = dice.near(high.subtract(BigInteger.valueOf(dice.below(5) - 1L)), type);
    int offset = dice.below(CELLS);
    int length = 1 + dice.below(CELLS - offset);
    List<BigInteger> slice = cells.subList(offset, offset + length);
    List<BigInteger> range =
        Stream.iterate(low, value -> value.compareTo(high) <= 0, BigInteger.ONE::add).toList();

    Kind kind = dice.among(Kind.class);
    String text =
        switch (kind) {
          case ARRAY -> "cells";
          case SLICE -> "cells[" + offset + ":" + length + "]";
          case RUN_TIME_SLICE -> "cells[offset:" + length + "]";
          case REGISTER_ARRAY -> "held";
          case CONSTANT_RANGE -> "(" + low + ".." + high + ")";
          case RANGE -> "(low..high)";
          case RANGE_TO_CONSTANT -> "(low.." + high + ")";
          case RANGE_FROM_CONSTANT -> "(" + low + "..high)";
          case CONSTANT_LIST ->
              slice.stream().map(BigInteger::toString).collect(joining(", ", "(", ")"));
          case LIST -> "(high, cells[1], " + cells.get(0) + ", low)";
        };
    List<BigInteger> elements =
        switch (kind) {
          case ARRAY -> cells;
          case SLICE, RUN_TIME_SLICE, CONSTANT_LIST -> slice;
          case REGISTER_ARRAY -> cells.subList(0, 2);
          case CONSTANT_RANGE, RANGE, RANGE_TO_CONSTANT, RANGE_FROM_CONSTANT -> range;
          case LIST -> List.of(high, cells.get(1), cells.get(0), low);
        };
    return new RandomDomain(
        type,
        kind == Kind.REGISTER_ARRAY
            ? "reg TYPE[2] held;  held[0] = cells[0];  held[1] = cells[1];"
            : "",
        text,
        !Set.of(Kind.RANGE, Kind.RANGE_TO_CONSTANT, Kind.RANGE_FROM_CONSTANT).contains(kind),
        Set.of(Kind.REGISTER_ARRAY, Kind.CONSTANT_LIST, Kind.LIST).contains(kind),
        List.of(
            Argument.of(bytes(cells, type)),
            Argument.of(low),
            Argument.of(high),
            Argument.of(offset)),
        elements);
  }

  private static byte[] bytes(List<BigInteger> cells, Type.Word type) {
    byte[] bytes = new byte[cells.size() * type.bytes()];
    for (int at = 0; at < bytes.length; at++) {
      bytes[at] = cells.get(at / type.bytes()).shiftRight(8 * (at % type.bytes())).byteValue();
    }
    return bytes;
  }
}
