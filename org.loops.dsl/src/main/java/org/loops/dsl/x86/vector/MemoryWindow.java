package org.loops.dsl.x86.vector;

import static org.loops.dsl.x86.vector.BlockShape.HALF_BYTES;

import com.google.common.collect.Iterables;
import com.google.common.collect.Range;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * The words of memory that one 128-bit half is loaded from or stored to. It is a single word where
 * 16 bytes in a row may be touched. For {@code u32} cells at a stride of 8 bytes, it is four
 * pieces.
 */
record MemoryWindow(List<Piece> pieces) {
  /** A word at an offset in the stream, and its place in the half. Both count bytes. */
  record Piece(int offset, int bytes, int place) {}

  static MemoryWindow whole(int offset) {
    return new MemoryWindow(List.of(new Piece(offset, HALF_BYTES, 0)));
  }

  boolean isWhole() {
    return pieces.get(0).bytes() == HALF_BYTES;
  }

  int offset() {
    return pieces.get(0).offset();
  }

  /** Where in the half that byte of memory lies. */
  OptionalInt placeOf(int offset) {
    return pieces.stream()
        .filter(piece -> offset >= piece.offset() && offset < piece.offset() + piece.bytes())
        .mapToInt(piece -> piece.place() + offset - piece.offset())
        .findFirst();
  }

  /** The longest run of those offsets around one of them, as a half-open range. */
  static Range<Integer> run(Set<Integer> offsets, int inside) {
    int start = inside;
    int end = inside;
    while (offsets.contains(start - 1)) {
      start--;
    }
    while (offsets.contains(end)) {
      end++;
    }
    return Range.closedOpen(start, end);
  }

  /**
   * Windows that hold the wanted bytes, and touch none but the allowed ones. Whole windows start at
   * multiples of 16 from {@code origin} where they can, so that other values can share them.
   */
  static List<MemoryWindow> covering(List<Integer> wanted, Set<Integer> allowed, int origin) {
    List<MemoryWindow> windows = new ArrayList<>();
    List<Piece> open = new ArrayList<>();
    Set<Integer> covered = new HashSet<>();
    for (int offset : wanted) {
      if (covered.contains(offset)) {
        continue;
      }
      Range<Integer> run = run(allowed, offset);
      int start = run.lowerEndpoint();
      int end = run.upperEndpoint();
      int bytes = Math.min(HALF_BYTES, Integer.highestOneBit(end - start));
      int first = offset - Math.floorMod(offset - Math.max(start, origin), bytes);
      if (bytes < HALF_BYTES && first + bytes > end) {
        bytes = Integer.highestOneBit(2 * (end - first) - 1);
      }
      first = Math.max(start, Math.min(first, end - bytes));
      IntStream.range(first, first + bytes).forEach(covered::add);
      if (bytes == HALF_BYTES) {
        windows.add(whole(first));
        continue;
      }
      int used =
          open.isEmpty() ? 0 : Iterables.getLast(open).place() + Iterables.getLast(open).bytes();
      int place = (used + bytes - 1) / bytes * bytes;
      if (place + bytes > HALF_BYTES) {
        windows.add(new MemoryWindow(List.copyOf(open)));
        open.clear();
        place = 0;
      }
      open.add(new Piece(first, bytes, place));
    }
    if (!open.isEmpty()) {
      windows.add(new MemoryWindow(List.copyOf(open)));
    }
    return windows;
  }
}
