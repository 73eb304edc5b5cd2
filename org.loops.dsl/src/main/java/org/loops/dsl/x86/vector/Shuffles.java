package org.loops.dsl.x86.vector;

import static org.loops.dsl.x86.vector.BlockShape.HALF_BYTES;

import com.google.common.collect.Maps;
import java.util.HashMap;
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
    if (registers.size() > 1 && !collide(wanted)) {
      return pickFromBlend(ops, registers, wanted, zeros);
    }
    Vec result = null;
    for (Vec register : registers) {
      Map<Integer, Source> mine =
          Maps.filterValues(wanted, each -> each.register().equals(register));
      Vec order = ops.literal(8, at -> mine.containsKey(at) ? mine.get(at).index() : CLEAR);
      Vec own = ops.whole("VPSHUFB", register, order);
      result = result == null ? own : ops.or(result, own);
    }
    return result;
  }

  /** Whether one place in a half is wanted of two registers. */
  private static boolean collide(Map<Integer, Source> wanted) {
    Map<Integer, Vec> owners = owners(wanted);
    return wanted.entrySet().stream()
        .anyMatch(each -> !owners.get(origin(each)).equals(each.getValue().register()));
  }

  private static Map<Integer, Vec> owners(Map<Integer, Source> wanted) {
    Map<Integer, Vec> owners = new HashMap<>();
    wanted.entrySet().forEach(each -> owners.put(origin(each), each.getValue().register()));
    return owners;
  }

  private static int origin(Map.Entry<Integer, Source> wanted) {
    return wanted.getKey() - wanted.getKey() % HALF_BYTES + wanted.getValue().index();
  }

  /** With an odd stride the wanted bytes lie apart, so blends can join them before one shuffle. */
  private static Vec pickFromBlend(
      VectorOps ops, List<Vec> registers, Map<Integer, Source> wanted, Set<Integer> zeros) {
    Map<Integer, Vec> owners = owners(wanted);
    Vec joined = registers.get(0);
    for (Vec register : registers.subList(1, registers.size())) {
      int words = 0;
      int others = 0;
      for (Map.Entry<Integer, Vec> owner : owners.entrySet()) {
        int word = 1 << (owner.getKey() % HALF_BYTES / 2);
        words |= owner.getValue().equals(register) ? word : 0;
        others |= owner.getValue().equals(register) ? 0 : word;
      }
      joined =
          (words & others) == 0
              ? ops.byLane("VPBLEND", Short.SIZE, joined, register, VectorOps.control(words))
              : ops.blend(
                  ops.literal(8, at -> register.equals(owners.get(at)) ? -1 : 0), register, joined);
    }
    Vec all = joined;
    return pick(ops, Maps.transformValues(wanted, each -> new Source(all, each.index())), zeros);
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
