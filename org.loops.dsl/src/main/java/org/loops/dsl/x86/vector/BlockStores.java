package org.loops.dsl.x86.vector;

import static java.util.stream.Collectors.toSet;
import static org.loops.dsl.x86.vector.BlockShape.HALF_BITS;
import static org.loops.dsl.x86.vector.BlockShape.HALF_BYTES;
import static org.loops.dsl.x86.vector.VectorOps.control;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.lowering.vector.graph.AccessStream;
import org.loops.dsl.lowering.vector.graph.Node;
import org.loops.dsl.lowering.vector.graph.Node.Op;
import org.loops.dsl.lowering.vector.legality.StreamAccesses;
import org.loops.dsl.lowering.vector.legality.StreamAccesses.ByteOf;

/** Takes lanes to the bytes of one stream. It writes no byte that the block's iterations do not. */
final class BlockStores {
  /** For VPERM2I128: the low halves of both operands. */
  private static final int LOW_HALVES = 0x20;

  private static final int HIGH_HALVES = 0x31;

  /** A byte of the value of the iteration that has that rank in its half. */
  private record Cell(ByteOf source, int rank) {}

  private final VectorOps ops;
  private final BlockShape shape;
  private final LaneValues values;
  private final AccessStream stream;

  private final int spacing;
  private final NavigableMap<Integer, ByteOf> stored;

  /** What the low halves store, by offset. Where iterations overlap, the later one wins. */
  private final NavigableMap<Integer, Cell> cells = new TreeMap<>();

  private final List<Effect> effects = new ArrayList<>();

  private BlockStores(LaneValues values, Narrowing narrowing, StreamAccesses accesses) {
    this.ops = values.ops;
    this.shape = values.shape;
    this.values = values;
    this.stream = accesses.stream;
    this.spacing = shape.spacing(stream);
    this.stored = inLanes(accesses, narrowing);
    for (int count = 0; count < shape.perHalf(); count++) {
      int rank = shape.descending() ? shape.perHalf() - 1 - count : count;
      int shift = shape.iteration(0, rank) * stream.stride();
      stored.forEach((offset, source) -> cells.put(offset + shift, new Cell(source, rank)));
    }
  }

  static List<Effect> of(LaneValues values, Narrowing narrowing, StreamAccesses accesses) {
    BlockStores stores = new BlockStores(values, narrowing, accesses);
    Site site = accesses.firstStore().bare();
    return values
        .ops
        .making(
            new Node.Origin(accesses.stream.array().map(Variable::name), site), stores::storeAll)
        .stream()
        .map(each -> accesses.isKept ? each.at(site).kept() : each.at(site))
        .toList();
  }

  /** The narrowed nodes that it stores, once for each byte. */
  static List<Node> words(StreamAccesses accesses, Narrowing narrowing) {
    return inLanes(accesses, narrowing).values().stream().map(ByteOf::word).toList();
  }

  /** Where an iteration stores a word byte by byte, the word is computed once and shuffled. */
  private static NavigableMap<Integer, ByteOf> inLanes(
      StreamAccesses accesses, Narrowing narrowing) {
    Set<ByteOf> origins =
        accesses.stored.values().stream().map(BlockStores::origin).collect(toSet());
    NavigableMap<Integer, ByteOf> bytes = new TreeMap<>();
    Map<Node, Integer> widths = new HashMap<>();
    for (int offset : accesses.stored.keySet()) {
      ByteOf given = accesses.stored.get(offset);
      ByteOf source = origins.contains(new ByteOf(origin(given).word(), 0)) ? origin(given) : given;
      bytes.put(offset, source);
      widths.merge(source.word(), 8 * Integer.highestOneBit(2 * source.index() + 1), Math::max);
    }
    bytes.replaceAll(
        (at, each) ->
            new ByteOf(narrowing.low(each.word(), widths.get(each.word())), each.index()));
    return bytes;
  }

  private static ByteOf origin(ByteOf given) {
    Node word = given.word();
    if (word.op == Op.TRUNCATE) {
      return origin(new ByteOf(word.left(), given.index()));
    }
    boolean movesBytes =
        word.hasConstant(Op.SHIFT_RIGHT)
            && word.count() % 8 == 0
            && 8 * given.index() + word.count() < word.bits;
    return movesBytes ? origin(new ByteOf(word.left(), given.index() + word.count() / 8)) : given;
  }

  private List<Effect> storeAll() {
    List<MemoryWindow> windows =
        MemoryWindow.covering(List.copyOf(cells.keySet()), cells.keySet(), cells.firstKey());
    int apart = shape.perHalf() * spacing;
    boolean halvesOverlap =
        shape.halves() == 2
            && cells.keySet().stream().anyMatch(offset -> cells.containsKey(offset + apart));
    if (halvesOverlap) {
      for (int half : shape.descending() ? List.of(1, 0) : List.of(0, 1)) {
        windows.forEach(window -> storeHalf(window, half));
      }
      return effects;
    }
    for (int at = 0; at < windows.size(); at++) {
      MemoryWindow window = windows.get(at);
      boolean isWide = shape.halves() == 2 && window.isWhole();
      if (isWide && apart == HALF_BYTES) {
        effects.add(Effect.copy(memory(window.offset(), 2 * HALF_BITS), contents(window)));
      } else if (isWide
          && at + 1 < windows.size()
          && windows.get(at + 1).equals(MemoryWindow.whole(window.offset() + HALF_BYTES))) {
        Vec next = contents(windows.get(++at));
        for (int half = 0; half < 2; half++) {
          Vec halves = control(half == 0 ? LOW_HALVES : HIGH_HALVES);
          Vec both = ops.named("VPERM2I128", contents(window), next, halves);
          effects.add(Effect.copy(memory(window.offset() + half * apart, 2 * HALF_BITS), both));
        }
      } else {
        IntStream.range(0, shape.halves()).forEach(half -> storeHalf(window, half));
      }
    }
    return effects;
  }

  private Vec.InMemory memory(int offset, int bits) {
    int first = values.firstIteration;
    return new Vec.InMemory(stream, offset + first * stream.stride(), bits, first);
  }

  private void storeHalf(MemoryWindow window, int half) {
    Vec contents = contents(window);
    for (MemoryWindow.Piece piece : window.pieces()) {
      int bits = 8 * piece.bytes();
      Vec target = memory(piece.offset() + half * shape.perHalf() * spacing, bits);
      if (!window.isWhole()) {
        Vec own = half == 0 ? contents : ops.highHalf(contents);
        Vec lane = control(piece.place() / piece.bytes());
        effects.add(Effect.execute(target, ops.named("VPEXTR_" + bits, own, lane)));
      } else if (half == 0) {
        effects.add(Effect.copy(target, contents));
      } else {
        effects.add(Effect.execute(target, ops.highHalf(contents)));
      }
    }
  }

  private Vec contents(MemoryWindow window) {
    return inMemoryOrder(window).or(() -> interleaved(window)).orElseGet(() -> shuffled(window));
  }

  /** For a window of whole words of one size, from records that have several. */
  private Optional<Vec> inMemoryOrder(MemoryWindow window) {
    List<Cell> bytes = new ArrayList<>();
    for (MemoryWindow.Piece piece : window.pieces()) {
      bytes.addAll(cells.subMap(piece.offset(), piece.offset() + piece.bytes()).values());
    }
    int bits = bytes.get(0).source().word().bits;
    int size = bits / 8;
    MemoryWindow.Piece last = Iterables.getLast(window.pieces());
    boolean isRegular =
        stored.size() > size
            && last.place() + last.bytes() == bytes.size()
            && areWords(bytes.stream().map(Cell::source).toList())
            && IntStream.range(0, bytes.size())
                .allMatch(at -> bytes.get(at).rank() == bytes.get(at - at % size).rank());
    if (!isRegular) {
      return Optional.empty();
    }
    List<Cell> lanes =
        IntStream.range(0, bytes.size() / size).mapToObj(lane -> bytes.get(lane * size)).toList();
    InterleavedFields fields =
        new InterleavedFields(values, lanes.stream().map(Cell::rank).toList(), bits);
    List<Node> words = lanes.stream().map(each -> each.source().word()).toList();
    boolean isRow =
        window.isWhole()
            && spacing > HALF_BYTES
            && shape.perHalf() * size >= HALF_BYTES
            && lanes.stream().map(Cell::rank).distinct().count() == 1;
    return isRow ? Optional.of(fields.transposed(words)) : fields.of(words);
  }

  /** Whether the bytes are whole words of one size, each low byte first. */
  private static boolean areWords(List<ByteOf> bytes) {
    int size = bytes.get(0).word().bits / 8;
    for (int at = 0; at < bytes.size(); at++) {
      Node word = bytes.get(at - at % size).word();
      if (word.bits != 8 * size || !bytes.get(at).equals(new ByteOf(word, at % size))) {
        return false;
      }
    }
    return bytes.size() % size == 0;
  }

  private Vec shuffled(MemoryWindow window) {
    Map<Integer, Shuffles.Source> sources = new TreeMap<>();
    for (MemoryWindow.Piece piece : window.pieces()) {
      for (int at = 0; at < piece.bytes(); at++) {
        Cell cell = cells.get(piece.offset() + at);
        Node word = cell.source().word();
        // A shuffle picks the low bytes of wide lanes as well as those of packed ones.
        if (word.op == Op.TRUNCATE
            && spacing != word.bits / 8
            && word.left().bits == 2 * word.bits
            && word.left().op != Op.INPUT) {
          word = word.left();
        }
        int lanes = shape.lanes(word.bits);
        int index = cell.rank() % lanes * word.bits / 8 + cell.source().index();
        Shuffles.Source source = new Shuffles.Source(values.of(word, cell.rank() / lanes), index);
        for (int half = 0; half < shape.halves(); half++) {
          sources.put(half * HALF_BYTES + piece.place() + at, source);
        }
      }
    }
    return Shuffles.pick(ops, sources, Set.of());
  }

  /** Records of 2, 4, 8 or 16 whole words of one size, one after another. */
  private Optional<Vec> interleaved(MemoryWindow window) {
    int first = stored.firstKey();
    int bits = stored.get(first).word().bits;
    int size = bits / 8;
    boolean isRegular =
        spacing == stored.size()
            && spacing > size
            && spacing <= HALF_BYTES
            && Integer.bitCount(spacing) == 1
            && window.pieces().size() == 1
            && stored.lastKey() == first + spacing - 1
            && areWords(List.copyOf(stored.values()));
    if (!isRegular) {
      return Optional.empty();
    }
    List<Node> words =
        IntStream.range(0, spacing / size)
            .mapToObj(field -> stored.get(first + field * size).word())
            .toList();
    int index = (window.offset() - cells.firstKey()) / HALF_BYTES;
    for (int group = words.size() / 2; ; group /= 2) {
      int fields = words.size() / group;
      List<Vec> rows =
          Lists.partition(words, group).stream()
              .flatMap(each -> sideBySide(each, index / fields).stream())
              .toList();
      if (rows.size() == fields) {
        return Optional.of(Shuffles.transposed(ops, rows, bits * group, index % fields));
      }
    }
  }

  /** A part of the lanes of these words, as if they were one wide word, if they are alike. */
  private Optional<Vec> sideBySide(List<Node> words, int part) {
    if (words.size() == 1) {
      return Optional.of(values.of(words.get(0), part));
    }
    int bits = words.get(0).bits;
    int count = shape.lanes(bits * words.size());
    List<Integer> ranks =
        IntStream.range(0, count * words.size())
            .mapToObj(lane -> part * count + lane / words.size())
            .toList();
    return new InterleavedFields(values, ranks, bits)
        .of(Lists.newArrayList(Iterables.concat(Collections.nCopies(count, words))));
  }
}
