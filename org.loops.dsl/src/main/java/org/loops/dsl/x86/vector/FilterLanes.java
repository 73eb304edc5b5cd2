package org.loops.dsl.x86.vector;

import static org.loops.dsl.x86.vector.BlockShape.HALF_BITS;
import static org.loops.dsl.x86.vector.BlockShape.HALF_BYTES;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Type;
import org.loops.dsl.lowering.vector.graph.CodeBuffer;
import org.loops.dsl.lowering.vector.graph.Graph;
import org.loops.dsl.lowering.vector.graph.Node;
import org.loops.dsl.lowering.vector.graph.Node.Op;
import org.loops.dsl.lowering.vector.legality.Filter;

/**
 * Brings what the iterations of a block may append into the order of the plain loop. With two
 * appends it interleaves {@code a0 a1 ...} and {@code b0 b1 ...} as {@code a0 b0 a1 b1 ...}, and so
 * their conditions. Appends that never happen make their number a power of two.
 */
final class FilterLanes {

  /**
   * As many elements as one shuffle packs.
   *
   * @param values has them in its lowest lanes
   * @param conditions has a byte for each, from that {@code place} on
   * @param iterations by lane, the iteration of the block that ends with it, or -1
   */
  record Group(Vec values, Vec conditions, int place, List<Integer> iterations) {
    int lanes() {
      return iterations.size();
    }
  }

  private final Filter filter;
  private final List<Node> values = new ArrayList<>();
  private final List<Node> conditions = new ArrayList<>();

  FilterLanes(Filter filter, Narrowing narrowing, Graph graph) {
    this.filter = filter;
    for (Filter.Append append : filter.appends()) {
      values.add(narrowing.low(append.value(), filter.cell().bits()));
      conditions.add(narrowing.mask(append.condition(), Byte.SIZE));
    }
    while (Integer.bitCount(values.size()) != 1) {
      values.add(Iterables.getLast(values));
      conditions.add(graph.constant(0, Byte.SIZE));
    }
  }

  /** The narrowed nodes that it needs. */
  List<Node> roots() {
    List<Node> roots = new ArrayList<>(values);
    conditions.forEach(each -> roots.add(each.op == Op.TRUNCATE ? each.left() : each));
    return roots;
  }

  /** Appends a block's elements. The code for a trial has no branches, and needs no table. */
  List<Effect> effects(LaneValues block, VectorLiterals literals, boolean isTrial) {
    Place.Var mask = CodeBuffer.register("mask", Type.Word.U32, filter.count().span());
    List<Effect> effects = new ArrayList<>();
    Vec tested = null;
    for (List<Group> some : Lists.partition(groups(block), FilterCode.GROUPS)) {
      if (!some.get(0).conditions().equals(tested)) {
        tested = some.get(0).conditions();
        effects.add(Effect.execute(new Vec.Held(mask, 0), block.ops.byLane("MOVEMASK", 8, tested)));
        if (filter.declassifies()) {
          effects.add(Effect.scalar(out -> out.declassify(mask)));
        }
      }
      effects.add(
          Effect.using(
              some.stream().map(Group::values).toList(),
              (registers, out) -> {
                VectorLiterals tables = isTrial ? new VectorLiterals() : literals;
                FilterCode code = new FilterCode(filter, some, registers, mask, tables, out);
                if (isTrial) {
                  code.outline(out);
                } else {
                  code.write(out);
                }
              }));
    }
    return effects;
  }

  private List<Group> groups(LaneValues block) {
    int perHalf = block.shape.perHalf() * values.size();
    int lanes = Math.min(perHalf, FilterCode.window(filter));
    int perRegister = HALF_BITS / filter.cell().bits();
    VectorOps ops = block.ops;
    List<Group> groups = new ArrayList<>();
    for (int half = 0; half < block.shape.halves(); half++) {
      for (int first = 0; first < perHalf; first += lanes) {
        Vec own = interleaved(block, values, first / perRegister);
        if (first % perRegister != 0) {
          own = ops.whole("VPSRLDQ", own, VectorOps.control(first % perRegister));
        }
        groups.add(
            new Group(
                half == 0 ? own : ops.highHalf(own),
                interleaved(block, conditions, first / HALF_BYTES),
                half * HALF_BYTES + first % HALF_BYTES,
                iterations(half * perHalf + first, lanes)));
      }
    }
    return groups;
  }

  private List<Integer> iterations(int first, int lanes) {
    return IntStream.range(first, first + lanes)
        .mapToObj(each -> (each + 1) % values.size() == 0 ? each / values.size() : -1)
        .toList();
  }

  /**
   * That register of the sequence which has, in each half, the fields of one iteration after
   * another.
   */
  private static Vec interleaved(LaneValues block, List<Node> fields, int register) {
    int bits = fields.get(0).bits;
    List<List<Node>> runs = Lists.partition(fields, HALF_BITS / bits);
    List<Node> run = runs.get(register % runs.size());
    int row = register / runs.size();
    List<Vec> columns = run.stream().map(each -> block.of(each, row / run.size())).toList();
    return Shuffles.transposed(block.ops, columns, bits, row % run.size());
  }
}
