package org.loops.dsl.lowering.vector;

import static org.loops.dsl.lowering.vector.BlockShape.HALF_BYTES;

import java.util.List;
import java.util.Map;
import java.util.Set;

/** Rearranges bytes within the halves of registers. */
final class Shuffles {
  private static final int CLEAR = 0x80;

  /** A byte of a register, counted within its half. */
  record Source(Vec register, int index) {}

  private Shuffles() {}

  /** The bytes that are wanted, by their places in the result. The others may hold anything. */
  static Vec pick(VectorOps ops, Map<Integer, Source> wanted, Set<Integer> zeros) {
    List<Vec> registers = wanted.values().stream().map(Source::register).distinct().toList();
    boolean inPlace =
        wanted.entrySet().stream()
            .allMatch(each -> each.getValue().index() == each.getKey() % HALF_BYTES);
    if (registers.size() == 1 && inPlace) {
      return zeros.isEmpty()
          ? registers.get(0)
          : ops.and(registers.get(0), ops.literal(8, at -> zeros.contains(at) ? 0 : -1));
    }
    Vec result = null;
    for (Vec register : registers) {
      Vec order =
          ops.literal(
              8,
              at ->
                  wanted.containsKey(at) && wanted.get(at).register().equals(register)
                      ? wanted.get(at).index()
                      : CLEAR);
      Vec own = ops.whole("VPSHUFB", register, order);
      result = result == null ? own : ops.or(result, own);
    }
    return result;
  }

  /**
   * Row {@code wanted} of the transpose of a matrix whose rows are these registers, a power of two
   * of them. It interleaves their cells of that many bits, and gives one register's worth.
   */
  static Vec transposed(VectorOps ops, List<Vec> rows, int cellBits, int wanted) {
    if (rows.size() == 1) {
      return rows.get(0);
    }
    int half = rows.size() / 2;
    Vec first = transposed(ops, rows.subList(0, half), cellBits, wanted / 2);
    Vec second = transposed(ops, rows.subList(half, rows.size()), cellBits, wanted / 2);
    return ops.unpack(wanted % 2 == 1, cellBits * half, first, second);
  }
}
