package org.loops.dsl.validator.execution;

import com.google.common.primitives.Ints;
import java.util.Arrays;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Where a point stands in its program, as a section number like 2.0.5. A path only moves to later
 * positions, except from the latch of a loop back to its head. Trusted.
 */
public final class Position implements Comparable<Position> {
  public static final Position START = new Position(new int[0]);

  private final int[] numbers;

  private Position(int[] numbers) {
    this.numbers = numbers;
  }

  public Position child(int number) {
    int[] longer = Arrays.copyOf(numbers, numbers.length + 1);
    longer[numbers.length] = number;
    return new Position(longer);
  }

  /** The place of the same number within that section. */
  public Position below(Position section) {
    return new Position(Ints.concat(section.numbers, numbers));
  }

  /** Whether it lies below one of those. */
  public boolean isInside(Set<Position> outer) {
    return !outer.isEmpty()
        && IntStream.range(0, numbers.length)
            .anyMatch(length -> outer.contains(new Position(Arrays.copyOf(numbers, length))));
  }

  @Override
  public int compareTo(Position other) {
    return Arrays.compare(numbers, other.numbers);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Position position && Arrays.equals(numbers, position.numbers);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(numbers);
  }

  @Override
  public String toString() {
    return Arrays.toString(numbers);
  }
}
