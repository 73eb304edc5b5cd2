package org.loops.dsl.validator.product;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import com.google.common.graph.Traverser;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.execution.HeldValue;
import org.loops.dsl.validator.execution.Location;
import org.loops.dsl.validator.logic.ByteArrays;
import org.loops.dsl.validator.logic.Guard;
import org.loops.dsl.validator.logic.Logic;

/**
 * The bytes of shared arrays that one iteration may read and write, on any of its paths. They are
 * found in the terms that its segments make from unknown arrays. Trusted.
 */
final class TouchedBytes {
  /** The accesses at constant distances from an offset. */
  private record Stream(Location array, boolean writes, Map<Term, BigInteger> factors) {}

  private record Extent(Stream stream, Term offset, int bytes) {}

  private final Logic logic;
  private final Map<Stream, Term> bases = new LinkedHashMap<>();
  private final Map<Stream, RangeSet<Long>> ranges = new HashMap<>();

  TouchedBytes(Logic logic) {
    this.logic = logic;
  }

  /** Notes the writes that lead from the old value of an array to the new one, if any do. */
  boolean addWrites(Location array, Term old, Term now) {
    for (Term each : logic.arrays().history(now)) {
      logic.arrays().lastWrite(each).ifPresent(it -> add(array, true, it.offset(), it.bytes()));
    }
    return logic.arrays().bases(now).equals(List.of(old));
  }

  /**
   * Notes what the results of a segment have from the unknown arrays. Gives a location on whose
   * unknown they depend in another way, if there is one.
   *
   * @param shared more results, of which an array only counts with what was written to it
   */
  Optional<Location> addReads(
      List<HeldValue> results, List<Term> shared, Map<Term, Location> unknowns) {
    int oldest = unknowns.keySet().stream().mapToInt(Term::id).min().orElse(Integer.MAX_VALUE);
    List<Term> roots = new ArrayList<>(shared);
    for (HeldValue result : results) {
      roots.add(result.term());
      if (ByteArrays.isArray(result.term())) {
        read(result.term(), Term.constant(0, Long.SIZE), result.bytes(), unknowns);
      }
    }
    Traverser<Term> parts =
        Traverser.forGraph(part -> part.id() < oldest ? List.of() : part.operands());
    for (Term part : parts.breadthFirst(roots)) {
      logic.budget().spend(1);
      if (ByteArrays.isLoad(part)) {
        read(part.operand(0), part.operand(1), part.bits() / Byte.SIZE, unknowns);
      } else if (unknowns.containsKey(part) && !ByteArrays.isArray(part)) {
        return Optional.of(unknowns.get(part));
      }
      logic
          .arrays()
          .lastWrite(part)
          .filter(write -> ByteArrays.isArray(write.content()))
          .ifPresent(it -> read(it.content(), Term.constant(0, Long.SIZE), it.bytes(), unknowns));
    }
    return Optional.empty();
  }

  private void read(Term array, Term offset, int bytes, Map<Term, Location> unknowns) {
    for (Term each : logic.arrays().bases(array)) {
      if (unknowns.containsKey(each)) {
        add(unknowns.get(each), false, offset, bytes);
      } else if (ByteArrays.isSlice(each)) {
        read(each.operand(0), each.operand(1).add(offset), bytes, unknowns);
      }
    }
  }

  private void add(Location array, boolean writes, Term offset, int bytes) {
    checkArgument(bytes > 0, "only memory has no length, and it is never copied");
    Stream stream = new Stream(array, writes, logic.sum(offset).factors());
    long from = logic.distance(offset, bases.computeIfAbsent(stream, key -> offset)).orElseThrow();
    ranges
        .computeIfAbsent(stream, key -> TreeRangeSet.create())
        .add(Range.closedOpen(from, Math.addExact(from, bytes)));
  }

  private List<Extent> extents() {
    List<Extent> all = new ArrayList<>();
    bases.forEach(
        (stream, base) -> {
          for (Range<Long> range : ranges.get(stream).asRanges()) {
            int bytes = Math.toIntExact(range.upperEndpoint() - range.lowerEndpoint());
            all.add(new Extent(stream, base.add(range.lowerEndpoint()), bytes));
          }
        });
    return all;
  }

  /** An array in which one of the iterations may write what another one touches. */
  static Optional<Location> clash(Logic logic, Guard guard, List<TouchedBytes> iterations) {
    List<Extent> earlier = new ArrayList<>();
    for (TouchedBytes iteration : iterations) {
      List<Extent> extents = iteration.extents();
      for (Extent one : extents) {
        logic.budget().spend(earlier.size() / Byte.SIZE);
        for (Extent other : earlier) {
          if (one.stream.array == other.stream.array
              && (one.stream.writes || other.stream.writes)
              && !logic
                  .prover()
                  .provesApart(guard, one.offset, one.bytes, other.offset, other.bytes)) {
            return Optional.of(one.stream.array);
          }
        }
      }
      earlier.addAll(extents);
    }
    return Optional.empty();
  }
}
