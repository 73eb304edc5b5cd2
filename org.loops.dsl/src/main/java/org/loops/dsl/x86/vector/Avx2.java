package org.loops.dsl.x86.vector;

import static org.loops.dsl.x86.vector.BlockShape.HALF_BITS;
import static org.loops.dsl.x86.vector.BlockShape.HALF_BYTES;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.loops.dsl.ir.Global;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Type;
import org.loops.dsl.lowering.vector.graph.CodeBuffer;
import org.loops.dsl.lowering.vector.graph.Node;
import org.loops.dsl.lowering.vector.legality.Iteration;
import org.loops.dsl.lowering.vector.plan.BlockCode;
import org.loops.dsl.lowering.vector.plan.VectorUnit;

/** The vector unit of x86-64. A layout is a {@link BlockShape} and a {@link Narrowing}. */
public final class Avx2 implements VectorUnit {
  /** What all blocks of one loop share. */
  record Loop(Iteration iteration, int free, Site site, VectorLiterals literals) {}

  private final VectorLiterals literals = new VectorLiterals();
  private final Allocator allocator;

  public Avx2(Allocator allocator) {
    this.allocator = allocator;
  }

  @Override
  public int registerBits() {
    return 2 * HALF_BITS;
  }

  /** A filter needs room for a window. It gains little from more conditions than one mask has. */
  @Override
  public int mostIterations(Iteration iteration) {
    return iteration.filters().stream()
        .mapToInt(
            each ->
                each.capacity() < FilterCode.window(each)
                    ? 1
                    : Math.max(4, mostIterations() / each.appends().size()))
        .min()
        .orElse(mostIterations());
  }

  @Override
  public IntFunction<List<Layout>> layouts(Iteration iteration, int free, Site site) {
    Loop loop = new Loop(iteration, free, site, literals);
    List<Narrowing> narrowings =
        Stream.of(0, Integer.SIZE, Long.SIZE)
            .map(split -> new Narrowing(iteration.graph(), split))
            .toList();
    return iteration.isSegmented()
        ? segmented(loop, narrowings)
        : length ->
            shapes(length, iteration)
                .flatMap(shape -> distinct(loop, shape, narrowings).stream())
                .toList();
  }

  private static Stream<BlockShape> shapes(int length, Iteration iteration) {
    return Stream.of(1, 2)
        .map(halves -> new BlockShape(length / halves, halves, iteration.descends()))
        .filter(shape -> shape.perHalf() >= 2 && shape.perHalf() <= HALF_BYTES);
  }

  /**
   * Such a block is long, and dear to weigh. Only products gain from split words, and no value
   * gains from two registers of 128 bits.
   */
  private IntFunction<List<Layout>> segmented(Loop loop, List<Narrowing> all) {
    List<Node> roots = SegmentedBlocks.roots(loop.iteration(), all.get(0));
    boolean multiplies =
        Node.reachable(roots).stream().anyMatch(node -> node.op == Node.Op.MULTIPLY);
    int narrowest = roots.stream().mapToInt(node -> node.bits).min().orElse(Byte.SIZE);
    return length ->
        shapes(length, loop.iteration())
            .filter(shape -> shape.halves() == 2 || shape.parts(narrowest) == 1)
            .flatMap(
                shape ->
                    all.stream()
                        .limit(multiplies ? all.size() : 1)
                        .map(each -> layout(SegmentedBlocks.of(loop, each, shape, allocator))))
            .toList();
  }

  private static Layout layout(BlockCode code) {
    return tuning -> code;
  }

  /** Most loops come out the same whichever words are split. */
  private static Collection<Layout> distinct(Loop loop, BlockShape shape, List<Narrowing> all) {
    Map<List<Node>, Layout> byResult = new LinkedHashMap<>();
    for (Narrowing each : all) {
      byResult.putIfAbsent(
          new Avx2Blocks(loop, each, shape, new BlockCode.Tuning(1, 0, false)).roots(),
          tuning -> new Avx2Blocks(loop, each, shape, tuning));
    }
    return byResult.values();
  }

  @Override
  public Place.Var lookUp(Iteration iteration, Node lookUp, CodeBuffer out) {
    VectorOps ops = new VectorOps(HALF_BITS);
    Vec lanes =
        new LaneValues(iteration, ops, new BlockShape(1, 1, false), 0)
            .of(new Narrowing(iteration.graph(), 0).low(lookUp, lookUp.bits), 0);
    Place.Var found = out.register("found", Type.Word.of(Math.max(lookUp.bits, Integer.SIZE)));
    InstructionWriter.once(List.of(ops.firstLane(lanes, found)), literals, out);
    return found;
  }

  /** With the high halves in use, the caller's SSE code is slow until a VZEROUPPER. */
  @Override
  public boolean needsCleanup(int registerBits) {
    return registerBits > HALF_BITS;
  }

  @Override
  public Collection<Global> constants() {
    return literals.all();
  }
}
