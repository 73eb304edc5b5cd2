package org.loops.dsl.regalloc;

import java.util.Arrays;
import java.util.List;
import org.loops.dsl.machine.Value;

/**
 * Which values cannot share a register: those of a bank where one is written while another is live.
 */
final class Interference {
  private static final int[] NO_NEIGHBOURS = {};

  private final int[][] neighbours;
  private final int[] degrees;

  Interference(Procedure procedure) {
    neighbours = new int[procedure.live().valueCount][];
    Arrays.fill(neighbours, NO_NEIGHBOURS);
    degrees = new int[neighbours.length];
    procedure.backwards(
        (block, instruction, across) -> {
          List<Value> written = instruction.effects().valuesWritten();
          for (int index = 0; index < written.size(); index++) {
            for (int place = 0; place < across.size(); place++) {
              connect(written.get(index), across.get(place));
            }
            for (int earlier = 0; earlier < index; earlier++) {
              connect(written.get(index), written.get(earlier));
            }
          }
        });
  }

  int size() {
    return degrees.length;
  }

  /** A neighbour may be listed more than once. */
  int degree(int value) {
    return degrees[value];
  }

  int neighbour(int value, int index) {
    return neighbours[value][index];
  }

  private void connect(Value one, Value other) {
    if (one.bank() == other.bank()) {
      append(one.id(), other.id());
      append(other.id(), one.id());
    }
  }

  private void append(int value, int neighbour) {
    if (degrees[value] == neighbours[value].length) {
      neighbours[value] = Arrays.copyOf(neighbours[value], Math.max(16, 2 * degrees[value]));
    }
    neighbours[value][degrees[value]++] = neighbour;
  }
}
