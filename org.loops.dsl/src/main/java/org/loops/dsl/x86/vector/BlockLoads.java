package org.loops.dsl.x86.vector;

import static org.loops.dsl.x86.vector.BlockShape.HALF_BITS;
import static org.loops.dsl.x86.vector.BlockShape.HALF_BYTES;
import static org.loops.dsl.x86.vector.VectorOps.control;

import com.google.common.collect.Maps;
import com.google.common.collect.Range;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.loops.dsl.lowering.vector.graph.Node;
import org.loops.dsl.lowering.vector.legality.StreamAccesses;

/** Brings the bytes of one stream into lanes. It reads no byte that the iterations do not. */
final class BlockLoads {
  private final VectorOps ops;
  private final BlockShape shape;
  private final StreamAccesses accesses;
  private final int firstIteration;
  private final int stride;
  private final Set<Integer> readable = new HashSet<>();

  BlockLoads(VectorOps ops, BlockShape shape, StreamAccesses accesses, int firstIteration) {
    this.ops = ops;
    this.shape = shape;
    this.accesses = accesses;
    this.firstIteration = firstIteration;
    this.stride = accesses.stream.stride();
    for (int iteration = 0; iteration < shape.iterations(); iteration++) {
      for (int offset : accesses.loaded.keySet()) {
        readable.add(offset + iteration * stride);
      }
    }
  }

  Vec lanes(Node.Loaded load, int part) {
    int bits = 8 * load.offsets().size();
    if (stride == 0 && load.isWord() && load.significant() == bits / 8) {
      return ops.byLane("VPBROADCAST", bits, at(load.offsets().get(0), bits));
    }
    return extended(load, bits, false)
        .or(() -> field(load, part))
        .orElseGet(() -> gathered(load, part));
  }

  private Vec.InMemory at(int offset, int bits) {
    return new Vec.InMemory(
        accesses.stream, offset + firstIteration * stride, bits, stride == 0 ? 0 : firstIteration);
  }

  /** Words that lie one after another, each in a wider lane, if they fill just one register. */
  Optional<Vec> extended(Node.Loaded load, int bits, boolean signed) {
    int from = 8 * load.significant();
    if (!load.isWord()
        || from == bits
        || 8 * shape.spacing(accesses.stream) != from
        || shape.perHalf() * bits != HALF_BITS) {
      return Optional.empty();
    }
    int count = shape.iterations();
    Vec words = at(load.offsets().get(0) + shape.iteration(0, 0) * stride, count * from);
    String name = "VPMOV%sX_%du%d_%du%d".formatted(signed ? "S" : "Z", count, from, count, bits);
    return Optional.of(ops.named(name, words));
  }

  /**
   * One of 2, 4, 8 or 16 fields of records, or of 16 bytes of longer ones. All share one
   * transposition.
   */
  private Optional<Vec> field(Node.Loaded load, int part) {
    int size = load.offsets().size();
    int spacing = shape.spacing(accesses.stream);
    int record = Math.min(spacing, HALF_BYTES);
    if (!load.isWord()
        || load.significant() != size
        || record <= size
        || Integer.bitCount(record) != 1
        || shape.perHalf() * size < HALF_BYTES) {
      return Optional.empty();
    }
    int offset = load.offsets().get(0);
    Range<Integer> run = MemoryWindow.run(accesses.loaded.keySet(), offset);
    int start = offset - (offset - run.lowerEndpoint()) % record;
    start = spacing > record ? Math.min(start, run.upperEndpoint() - record) : start;
    if (start < run.lowerEndpoint()
        || start + record > run.upperEndpoint()
        || (offset - start) % size != 0) {
      return Optional.empty();
    }
    int fields = record / size;
    int index = (offset - start) / size;
    int rank = part * HALF_BYTES / size;
    List<Vec> rows = new ArrayList<>();
    for (int row = 0; row < fields; row++) {
      int first = start + Math.max(spacing, HALF_BYTES) * row;
      rows.add(
          fetch(perHalf(half -> MemoryWindow.whole(first + shape.iteration(half, rank) * stride))));
    }
    int cell = HALF_BYTES / fields;
    Vec byField =
        ops.literal(8, at -> at % cell / size * record + at % HALF_BYTES / cell * size + at % size);
    List<Vec> sorted =
        record == HALF_BYTES
            ? rows
            : rows.stream().<Vec>map(row -> ops.whole("VPSHUFB", row, byField)).toList();
    return Optional.of(Shuffles.transposed(ops, sorted, 8 * cell, index));
  }

  private <T> List<T> perHalf(IntFunction<T> each) {
    return IntStream.range(0, shape.halves()).mapToObj(each).toList();
  }

  private Vec gathered(Node.Loaded load, int part) {
    int lanes = shape.lanes(8 * load.offsets().size());
    return picked(Collections.nCopies(lanes, load), lane -> part * lanes + lane);
  }

  /** A register with these loads in the lanes of each half, each for the iteration of a rank. */
  Vec gather(List<Node.Loaded> loads, List<Integer> ranks) {
    // The loads of one iteration may be the parts of a wider field.
    int group = Collections.frequency(ranks, ranks.get(0));
    int count = loads.size() / group;
    Node.Loaded wide =
        new Node.Loaded(
            accesses.stream,
            loads.stream().limit(group).flatMap(each -> each.offsets().stream()).toList());
    boolean isField =
        count * wide.offsets().size() == HALF_BYTES
            && ranks.get(0) % count == 0
            && IntStream.range(0, loads.size())
                .allMatch(
                    at ->
                        loads.get(at).equals(loads.get(at % group))
                            && ranks.get(at) == ranks.get(0) + at / group);
    return (isField ? field(wide, ranks.get(0) / count) : Optional.<Vec>empty())
        .orElseGet(() -> picked(loads, ranks::get));
  }

  private Vec picked(List<Node.Loaded> loads, IntUnaryOperator ranks) {
    int size = loads.get(0).offsets().size();
    NavigableMap<Integer, Integer> offsets = new TreeMap<>();
    Set<Integer> zeros = new HashSet<>();
    for (int half = 0; half < shape.halves(); half++) {
      for (int at = 0; at < loads.size() * size; at++) {
        int own = loads.get(at / size).offsets().get(at % size);
        if (own == Node.Loaded.ZERO) {
          zeros.add(half * HALF_BYTES + at);
        } else {
          offsets.put(
              half * HALF_BYTES + at,
              own + shape.iteration(half, ranks.applyAsInt(at / size)) * stride);
        }
      }
    }
    Optional<Vec> shared = broadcast(offsets, zeros);
    if (shared.isPresent()) {
      return shared.get();
    }
    List<List<MemoryWindow>> windows = perHalf(half -> windows(offsets, half));
    Map<Integer, Shuffles.Source> sources = new TreeMap<>();
    int rows = windows.stream().mapToInt(List::size).max().orElseThrow();
    for (int index = rows - 1; index >= 0; index--) {
      int row = index;
      List<MemoryWindow> pair =
          perHalf(half -> windows.get(half).get(Math.min(row, windows.get(half).size() - 1)));
      Vec register = fetch(pair);
      offsets.forEach(
          (place, offset) ->
              pair.get(place / HALF_BYTES)
                  .placeOf(offset)
                  .ifPresent(at -> sources.put(place, new Shuffles.Source(register, at))));
    }
    return Shuffles.pick(ops, sources, zeros);
  }

  /** Where one word has the bytes of both halves, each half gets all of it. */
  private Optional<Vec> broadcast(Map<Integer, Integer> offsets, Set<Integer> zeros) {
    int least = Collections.min(offsets.values());
    int span = Collections.max(offsets.values()) - least + 1;
    int bytes = Math.max(Integer.BYTES, Integer.highestOneBit(2 * span - 1));
    Range<Integer> run = MemoryWindow.run(readable, least);
    int start = Math.min(least, run.upperEndpoint() - bytes);
    if (shape.halves() == 1
        || bytes > HALF_BYTES
        || start < run.lowerEndpoint()
        || least + span > run.upperEndpoint()) {
      return Optional.empty();
    }
    Vec word = ops.byLane("VPBROADCAST", 8 * bytes, at(start, 8 * bytes));
    return Optional.of(
        Shuffles.pick(
            ops,
            Maps.transformValues(offsets, at -> new Shuffles.Source(word, at - start)),
            zeros));
  }

  /** One window is best. If it starts at a record, the record's other loads can share it. */
  private List<MemoryWindow> windows(NavigableMap<Integer, Integer> offsets, int half) {
    List<Integer> wanted =
        List.copyOf(offsets.subMap(half * HALF_BYTES, (half + 1) * HALF_BYTES).values());
    int least = Collections.min(wanted);
    int most = Collections.max(wanted);
    int lowestIteration =
        shape.iteration(half, shape.spacing(accesses.stream) < 0 ? shape.perHalf() - 1 : 0);
    int origin = accesses.loaded.firstKey() + lowestIteration * stride;
    List<MemoryWindow> tiles = MemoryWindow.covering(wanted, readable, origin);
    Range<Integer> run = MemoryWindow.run(readable, least);
    int start = Math.min(least, run.upperEndpoint() - HALF_BYTES);
    boolean oneWillDo = start >= run.lowerEndpoint() && most < start + HALF_BYTES;
    if (oneWillDo && tiles.size() > 1) {
      int shared =
          Math.min(least - Math.floorMod(least - origin, Math.max(1, Math.abs(stride))), start);
      boolean serves =
          shared >= run.lowerEndpoint()
              && most < shared + HALF_BYTES
              && most - least + 1 < HALF_BYTES;
      return List.of(MemoryWindow.whole(serves ? shared : start));
    }
    return tiles;
  }

  private Vec fetch(List<MemoryWindow> halves) {
    MemoryWindow low = halves.get(0);
    if (halves.size() == 1) {
      return half(low);
    }
    MemoryWindow high = halves.get(1);
    if (low.isWhole() && high.equals(MemoryWindow.whole(low.offset() + HALF_BYTES))) {
      return ops.load(at(low.offset(), 2 * HALF_BITS));
    }
    return ops.named("concat_2u128", half(high), half(low));
  }

  private Vec half(MemoryWindow window) {
    return assembled(ops, window, this::at);
  }

  /** A 128-bit register with the window's pieces, given the word at an offset and of a width. */
  static Vec assembled(
      VectorOps ops, MemoryWindow window, BiFunction<Integer, Integer, Vec.InMemory> word) {
    if (window.isWhole()) {
      return ops.load(word.apply(window.offset(), HALF_BITS));
    }
    Vec half = null;
    for (MemoryWindow.Piece piece : window.pieces()) {
      int bits = 8 * piece.bytes();
      String lanes = "_" + HALF_BITS / bits + "u" + bits;
      Vec own = word.apply(piece.offset(), bits);
      half =
          half == null
              ? ops.named(bits >= Integer.SIZE ? "VMOV_" + bits : "VPBROADCAST" + lanes, own)
              : ops.named("VPINSR" + lanes, half, own, control(piece.place() / piece.bytes()));
    }
    return half;
  }
}
