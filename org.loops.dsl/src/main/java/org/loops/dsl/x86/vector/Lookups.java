package org.loops.dsl.x86.vector;

import static org.loops.dsl.x86.vector.BlockShape.HALF_BYTES;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import org.loops.dsl.lowering.vector.graph.Graph;
import org.loops.dsl.lowering.vector.graph.Node;
import org.loops.dsl.lowering.vector.graph.Node.Op;

/** Table look-ups as shuffles. VPSHUFB sees 16 bytes, and gives 0 for a negative index. */
final class Lookups {
  private Lookups() {}

  /** The narrowed node of a look-up at these byte offsets. */
  static Node narrowed(Graph graph, Node.Table table, Node offsets) {
    Optional<Node> shorter =
        table instanceof Node.KnownTable known && offsets.bits == 8
            ? byRuns(graph, known, offsets)
            : Optional.empty();
    // Each byte of a lane gets the offset of the table's byte that belongs there.
    Node spread = graph.apply(Op.ADD, graph.permute(offsets, at -> 0), 0x0706050403020100L);
    return shorter.orElse(graph.node(Op.TABLE_BYTES, offsets.bits, table, spread));
  }

  /**
   * In Base64's alphabet, entries 0 to 25 are the index plus 65, and 26 to 51 the index plus 71. So
   * one shuffle of such offsets will do: one for each run up to some index, and one for each entry
   * after it.
   */
  private static Optional<Node> byRuns(Graph graph, Node.KnownTable table, Node index) {
    int rows = (table.bytes() + HALF_BYTES - 1) / HALF_BYTES;
    List<Integer> starts = new ArrayList<>();
    int last = 0;
    while (starts.size() + table.bytes() - last > HALF_BYTES && last < table.bytes() - 1) {
      last++;
      if (table.at(last) != ((table.at(last - 1) + 1) & 0xff)) {
        starts.add(last);
      }
    }
    if (3 + 2 * starts.size() >= 3 * rows - 2) {
      return Optional.empty();
    }
    Node slot = graph.apply(Op.MAX, index, last);
    for (int start : starts) {
      Node isPast = graph.node(Op.SIGNED_GREATER, 8, index, graph.constant(start - 1L, 8));
      slot = graph.apply(Op.SUBTRACT, slot, isPast);
    }
    List<Integer> constants = new ArrayList<>(Collections.nCopies(HALF_BYTES, 0));
    for (int at = 0, run = 0; at < table.bytes(); at++) {
      run += starts.contains(at) ? 1 : 0;
      constants.set((Math.max(at, last) + run) % HALF_BYTES, (table.at(at) - at) & 0xff);
    }
    Node offset = graph.node(Op.TABLE_BYTES, 8, new Node.KnownTable(constants), slot);
    return Optional.of(graph.apply(Op.ADD, index, offset));
  }

  /**
   * Row k of 16 bytes is stored xor the row before, and is read at the index less 16k. The results
   * up to the right row then xor to its entry, and the later ones are 0.
   */
  static Vec shuffles(VectorOps ops, Node.Table table, Vec offsets) {
    Vec index = offsets;
    Vec result = ops.whole("VPSHUFB", difference(ops, table, 0), index);
    for (int start = HALF_BYTES; start < table.bytes(); start += HALF_BYTES) {
      index = ops.apply(Op.SUBTRACT, 8, index, ops.splat(HALF_BYTES, 8));
      result = ops.xor(result, ops.whole("VPSHUFB", difference(ops, table, start), index));
    }
    return result;
  }

  private static Vec difference(VectorOps ops, Node.Table table, int start) {
    if (table instanceof Node.KnownTable known) {
      return ops.literal(
          8,
          at -> known.at(start + at % HALF_BYTES) ^ known.at(start + at % HALF_BYTES - HALF_BYTES));
    }
    Node.StoredTable stored = (Node.StoredTable) table;
    return start == 0
        ? row(ops, stored, 0)
        : ops.xor(row(ops, stored, start - HALF_BYTES), row(ops, stored, start));
  }

  private static Vec row(VectorOps ops, Node.StoredTable table, int start) {
    List<MemoryWindow.Piece> pieces = new ArrayList<>();
    for (int at = 0, end = Math.min(HALF_BYTES, table.bytes() - start);
        at < end;
        at += Integer.highestOneBit(end - at)) {
      pieces.add(
          new MemoryWindow.Piece(table.offset() + start + at, Integer.highestOneBit(end - at), at));
    }
    BiFunction<Integer, Integer, Vec.InMemory> word =
        (offset, bits) -> new Vec.InMemory(table.stream(), offset, bits, 0);
    MemoryWindow window = new MemoryWindow(pieces);
    if (ops.bits > BlockShape.HALF_BITS && window.isWhole()) {
      return ops.named("VPBROADCAST_2u128", word.apply(window.offset(), BlockShape.HALF_BITS));
    }
    Vec half = BlockLoads.assembled(ops, window, word);
    return ops.bits > BlockShape.HALF_BITS ? ops.named("concat_2u128", half, half) : half;
  }
}
