package org.loops.dsl.lowering.vector.legality;

import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Global;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.ir.analysis.Sum;
import org.loops.dsl.lowering.vector.graph.AccessStream;
import org.loops.dsl.lowering.vector.graph.Affine;
import org.loops.dsl.lowering.vector.graph.Graph;
import org.loops.dsl.lowering.vector.graph.Node;
import org.loops.dsl.lowering.vector.graph.Node.Op;
import org.loops.dsl.lowering.vector.graph.ScalarCode;
import org.loops.dsl.lowering.vector.legality.StreamAccesses.ByteOf;

/**
 * Sorts the loads and stores of an iteration into streams: {@code a[2 * i]} and {@code a[2 * i +
 * 1]} are two offsets in one. A load of what the iteration has stored gives the stored value.
 */
public final class IterationMemory {
  public static final int TABLE_BYTES = 64;

  /** Strides and offsets stay below this, so that those of a whole block fit an {@code int}. */
  static final int REACH = 1 << 20;

  private record Location(AccessStream stream, int offset) {}

  private final Graph graph;
  private final Affine affine;
  private final ArrayViews views;
  private final Map<Variable, Global> globals;
  private final Map<AccessStream, StreamAccesses> streams = new LinkedHashMap<>();
  private final Map<AccessStream, Site> tables = new LinkedHashMap<>();
  private final Set<Span> lookUps = new HashSet<>();

  /** The condition under which the plain iteration makes the loads that come now. */
  private Node guard;

  IterationMemory(Graph graph, ArrayViews views, Map<Variable, Global> globals) {
    this.graph = graph;
    this.affine = new Affine(graph);
    this.views = views;
    this.globals = globals;
    this.guard = graph.constant(1, Node.CONDITION);
  }

  void loadOnlyIf(Node condition) {
    guard = condition;
  }

  /** Where the source has a look-up. */
  Set<Span> lookUps() {
    return lookUps;
  }

  boolean skipsLoads() {
    return !guard.isConstant();
  }

  /**
   * What earlier segments have stored is in memory now. This one may compute those values again.
   */
  void beginSegment(Collection<Node> kept) {
    streams.clear();
    for (Node node : Node.reachable(kept)) {
      if (node.detail instanceof Node.Loaded load) {
        StreamAccesses accesses = streams.computeIfAbsent(load.stream(), StreamAccesses::new);
        load.offsets().stream()
            .filter(offset -> offset != Node.Loaded.ZERO)
            .forEach(offset -> accesses.noteLoad(offset, guard, node.origin.site()));
      }
    }
  }

  Collection<StreamAccesses> ofSegment() {
    return streams.values();
  }

  /** The arrays that are read at an index that is data. Refuses one that the loop writes. */
  List<AccessStream> tables(Predicate<Variable> isOwn, List<StreamAccesses> all) {
    for (AccessStream stream : tables.keySet()) {
      if (stream.array().filter(isOwn).isEmpty()
          || all.stream().anyMatch(each -> each.writes() && each.stream.mayMeet(stream))) {
        throw Refusals.access(
            tables.get(stream),
            stream.describe()
                + " is read at an index that is data, but is no constant table: the loop writes it",
            "fill the table before the loop");
      }
    }
    return List.copyOf(tables.keySet());
  }

  Node load(Place place, ExpressionNodes expressions, Site site) {
    int bytes = expressions.bits(place.type()) / 8;
    if (guard.is(0)) {
      return graph.constant(0, 8 * bytes);
    }
    Optional<Location> found =
        isTable(place, expressions, site) ? Optional.empty() : locate(place, expressions, site);
    if (found.isEmpty()) {
      return lookUp(place, expressions, site);
    }
    AccessStream stream = found.get().stream();
    int offset = found.get().offset();
    Optional<Global> global = known(found.get(), bytes);
    if (global.isPresent()) {
      return graph.constant(global.get().read(offset, bytes).longValue(), 8 * bytes);
    }
    StreamAccesses accesses = streams.computeIfAbsent(stream, StreamAccesses::new);
    ByteOf first = accesses.stored.get(offset);
    if (first != null
        && IntStream.range(0, bytes)
            .allMatch(k -> new ByteOf(first.word(), k).equals(accesses.stored.get(offset + k)))) {
      return graph.resize(first.word(), 8 * bytes, false);
    }
    // A condition may have several loads, of which only some are guarded.
    Site load = guard.isConstant() ? site : Site.at(place.span());
    Node word = graph.constant(0, 8 * bytes);
    for (int k = 0; k < bytes; k++) {
      Node own = graph.resize(byteAt(accesses, offset + k, load), word.bits, false);
      word = graph.apply(Op.OR, word, graph.apply(Op.SHIFT_LEFT, own, 8L * k));
    }
    return word;
  }

  /** An index that only lanes can compute needs a shuffle, even if it never changes. */
  private boolean isTable(Place place, ExpressionNodes expressions, Site site) {
    if (!(place instanceof Place.Element cell)
        || views.of(cell.variable(), site).bytes() > TABLE_BYTES) {
      return false;
    }
    Node index = expressions.of(cell.index());
    return !ScalarCode.canCompute(index)
        || Node.reachable(List.of(index)).stream().anyMatch(IterationMemory::followsLoad);
  }

  /** A chain of such loads would hold a general register for each link. */
  private static boolean followsLoad(Node node) {
    return node.detail instanceof Node.Loaded load
        && load.stream().array().isPresent()
        && load.stream().base().terms().keySet().stream().anyMatch(term -> term.readsMemory);
  }

  private Node byteAt(StreamAccesses accesses, int offset, Site site) {
    ByteOf stored = accesses.stored.get(offset);
    if (stored != null) {
      return graph.resize(
          graph.apply(Op.SHIFT_RIGHT, stored.word(), 8L * stored.index()), 8, false);
    }
    accesses.noteLoad(offset, guard, site);
    for (StreamAccesses each : streams.values()) {
      if (each.writes()) {
        accesses.readAfter.add(each.stream);
        accesses.rereads |= each.stream.mayMeet(accesses.stream) && each.stored.containsKey(offset);
      }
    }
    return graph.load(accesses.stream, List.of(offset));
  }

  private Node lookUp(Place place, ExpressionNodes expressions, Site site) {
    String cure =
        "index with a %d-bit counter times a constant, or use a table of up to %d bytes"
            .formatted(graph.addressBits, TABLE_BYTES);
    if (!(place instanceof Place.Element cell)) {
      throw Refusals.access(
          site, "the address of this load does not move by a constant stride", cure);
    }
    ArrayViews.View view = views.of(cell.variable(), site);
    Optional<Location> start =
        affine
            .strided(view.offset())
            .filter(address -> address.step() == 0)
            .map(address -> location(Optional.of(view.root()), address, site));
    if (view.bytes() > TABLE_BYTES || start.isEmpty()) {
      throw Refusals.access(
          site,
          "the index into `%s` does not move by a constant stride, and its %d bytes are no constant table that a shuffle can hold"
              .formatted(cell.variable(), view.bytes()),
          cure);
    }
    tables.putIfAbsent(start.get().stream(), site);
    lookUps.add(cell.span());
    Node offset = graph.apply(Op.MULTIPLY, expressions.of(cell.index()), cell.scale());
    int reached =
        offset.fits(6, false) ? offset.range(false).max().intValue() + cell.bytes() : TABLE_BYTES;
    Node.Table table = table(start.get(), Math.min(reached, view.bytes()));
    return graph.node(Op.LOOKUP, 8 * cell.bytes(), table, offset);
  }

  private Node.Table table(Location start, int bytes) {
    return known(start, bytes)
        .<Node.Table>map(global -> Node.KnownTable.of(global, start.offset(), bytes))
        .orElse(new Node.StoredTable(start.stream(), start.offset(), bytes));
  }

  /** The global that has so many bytes there, at an offset that is a constant. */
  private Optional<Global> known(Location start, int bytes) {
    return start.stream()
        .array()
        .map(globals::get)
        .filter(
            global ->
                start.stream().base().equals(Sum.constant(0))
                    && start.offset() >= 0
                    && start.offset() + bytes <= global.bytes());
  }

  void store(Place place, Node value, ExpressionNodes expressions, Site site) {
    String message =
        "the address of this store does not move by a constant stride, and vector code cannot"
            + " scatter";
    String cure =
        "store at a %d-bit counter times a constant, or leave this to a plain loop"
            .formatted(graph.addressBits);
    Location location =
        locate(place, expressions, site).orElseThrow(() -> Refusals.access(site, message, cure));
    if (place instanceof Place.Element cell) {
      views.noteStore(cell.variable(), site);
    }
    StreamAccesses accesses = streams.computeIfAbsent(location.stream(), StreamAccesses::new);
    accesses.isKept |= site.has(KnownAnnotation.KEEP);
    for (int k = 0; k < value.bits / 8; k++) {
      accesses.stored.put(location.offset() + k, new ByteOf(value, k));
      accesses.storeSites.put(location.offset() + k, site);
    }
  }

  private Optional<Location> locate(Place place, ExpressionNodes expressions, Site site) {
    if (place instanceof Place.Memory memory) {
      return affine
          .strided(expressions.at(Type.INT, memory.address()))
          .map(address -> location(Optional.empty(), address, site));
    }
    Place.Element cell = (Place.Element) place;
    ArrayViews.View view = views.of(cell.variable(), site);
    Node index = expressions.of(cell.index());
    return affine
        .strided(index)
        .or(() -> affine.stridedWithin(index, view.bytes() / cell.scale()))
        .flatMap(own -> affine.strided(view.offset()).map(start -> start.plus(own, cell.scale())))
        .map(address -> location(Optional.of(view.root()), address, site));
  }

  private static Location location(Optional<Variable> array, Affine.Strided address, Site site) {
    if (address.step() <= -REACH || address.step() >= REACH) {
      throw Refusals.access(
          site,
          "the stride of this access is not below the limit of %d bytes".formatted(REACH),
          "leave it to a plain loop");
    }
    if (!address.sum().terms().keySet().stream().allMatch(ScalarCode::canCompute)) {
      throw Refusals.access(
          site,
          "this address is too involved for a vector loop",
          "compute what does not change in it before the loop");
    }
    int offset = (int) (address.sum().constant() % REACH);
    return new Location(
        new AccessStream(array, address.sum().plus(-offset), (int) address.step()), offset);
  }
}
