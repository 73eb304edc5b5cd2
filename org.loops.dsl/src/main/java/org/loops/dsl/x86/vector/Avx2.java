package org.loops.dsl.x86.vector;

import static org.loops.dsl.x86.vector.BlockShape.HALF_BITS;
import static org.loops.dsl.x86.vector.BlockShape.HALF_BYTES;

import com.google.common.base.Suppliers;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.Supplier;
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

  @Override
  public int registerBits() {
    return 2 * HALF_BITS;
  }

  @Override
  public IntFunction<List<Layout>> layouts(Iteration iteration, int free, Site site) {
    Loop loop = new Loop(iteration, free, site, literals);
    List<Narrowing> narrowings =
        Stream.of(0, Integer.SIZE, Long.SIZE)
            .map(split -> new Narrowing(iteration.graph(), split))
            .toList();
    return length ->
        Stream.of(1, 2)
            .map(halves -> new BlockShape(length / halves, halves, iteration.descends()))
            .filter(shape -> shape.perHalf() >= 2 && shape.perHalf() <= HALF_BYTES)
            .flatMap(shape -> distinct(loop, shape, narrowings).stream())
            .toList();
  }

  /** Most loops come out the same whichever words are split. */
  private static Collection<Layout> distinct(Loop loop, BlockShape shape, List<Narrowing> all) {
    Map<List<Node>, Layout> byResult = new LinkedHashMap<>();
    for (Narrowing each : all) {
      if (loop.iteration().isSegmented()) {
        Supplier<BlockCode> code = Suppliers.memoize(() -> new SegmentedBlocks(loop, each, shape));
        byResult.putIfAbsent(SegmentedBlocks.roots(loop.iteration(), each), tuning -> code.get());
      } else {
        byResult.putIfAbsent(
            new Avx2Blocks(loop, each, shape, new BlockCode.Tuning(1, 0, false)).roots(),
            tuning -> new Avx2Blocks(loop, each, shape, tuning));
      }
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
