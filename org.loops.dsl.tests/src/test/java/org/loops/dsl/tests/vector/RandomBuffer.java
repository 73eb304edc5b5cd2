package org.loops.dsl.tests.vector;

/**
 * The memory behind one argument of a random loop. It ends where the accesses end, so that one byte
 * more meets an unmapped page.
 */
final class RandomBuffer {
  final String name;
  final boolean isArray;

  /** How many bytes it moves when the counter moves by one. */
  final int stride;

  private int least = Integer.MAX_VALUE;
  private int end = Integer.MIN_VALUE;

  RandomBuffer(String name, boolean isArray, int stride) {
    this.name = name;
    this.isArray = isArray;
    this.stride = stride;
  }

  /** The address or byte index of so many bytes, in which {@code START} stands for a constant. */
  private String position(int offset, int bytes) {
    least = Math.min(least, offset);
    end = Math.max(end, offset + bytes);
    String moving =
        "%s %d * %s"
            .formatted(stride < 0 ? "-" : "+", Math.abs(stride), isArray ? "INDEX" : "COUNTER");
    return "%s %s"
        .formatted(
            isArray ? "(%d + START_%s)".formatted(offset, name) : name + " + " + offset, moving);
  }

  String word(int offset, int bits) {
    return "%s[:u%d %s]".formatted(isArray ? name + "." : "", bits, position(offset, bits / 8));
  }

  /** The source or the destination of a pattern. */
  String bytes(int offset, int count) {
    return isArray
        ? "%s.[%s : %d]".formatted(name, position(offset, count), count)
        : "[%s]".formatted(position(offset, count));
  }

  boolean isUsed() {
    return least <= end;
  }

  /** For a counter that covers that distance. */
  int size(int distance) {
    return isUsed() ? Math.abs(stride) * distance + end - least : 1;
  }

  /** What makes the lowest access start at 0, for a counter between these values. */
  int start(int low, int high) {
    return isUsed() ? -least - stride * (stride < 0 ? high : low) : 0;
  }
}
