package org.loops.dsl.lowering.vector.code;

import java.math.BigInteger;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Values;
import org.loops.dsl.ir.analysis.Sum;
import org.loops.dsl.lowering.vector.graph.CodeBuffer;
import org.loops.dsl.lowering.vector.graph.Node;
import org.loops.dsl.lowering.vector.graph.ScalarCode;
import org.loops.dsl.lowering.vector.legality.Dependences.Hazard;
import org.loops.dsl.lowering.vector.legality.StreamAccesses;
import org.loops.dsl.term.WordRange;

/** Compares addresses at run time. Each test is one subtraction and one unsigned comparison. */
record OverlapTests(List<Hazard> hazards) {
  /** Adds the content under the tests that blocks of that length need for streams of one stride. */
  void ofDistances(int iterations, Consumer<CodeBuffer> content, CodeBuffer out) {
    Stream<Hazard> parallel = hazards.stream().filter(Hazard::keepsDistance);
    guard(parallel.map(each -> distance(each, iterations)).toList(), content, out);
  }

  /** The same for different strides, where the position has yet to move by {@code more}. */
  void ofExtents(Sum<Node> more, long step, Consumer<CodeBuffer> content, CodeBuffer out) {
    Stream<Hazard> crossing = hazards.stream().filter(each -> !each.keepsDistance());
    guard(crossing.map(each -> extents(each, more, step)).toList(), content, out);
  }

  /** The same for a block that starts so many iterations ahead, whose streams must not meet. */
  void ofBlock(Sum<Node> ahead, int iterations, Consumer<CodeBuffer> content, CodeBuffer out) {
    guard(hazards.stream().map(each -> disjoint(each, ahead, iterations)).toList(), content, out);
  }

  /** It passes if the value exceeds the limit, or is the exception. */
  private record Test(Sum<Node> value, Sum<Node> limit, OptionalLong exception) {}

  private static void guard(List<Test> tests, Consumer<CodeBuffer> content, CodeBuffer out) {
    if (tests.isEmpty()) {
      content.accept(out);
      return;
    }
    ScalarCode scalars = new ScalarCode(out);
    Sum<Node> limit = tests.get(0).limit();
    Expr value = scalars.register(tests.get(0).value());
    Expr bound = limit.terms().isEmpty() ? out.constant(limit.constant()) : scalars.register(limit);
    List<Test> rest = tests.subList(1, tests.size());
    if (tests.get(0).exception().isPresent()) {
      Expr isException =
          Values.apply(BinaryOp.EQUAL, value, out.constant(tests.get(0).exception().getAsLong()));
      value =
          out.hold(
              "distance", Values.choice(isException, out.hold("far", out.constant(-1)), value));
    }
    out.when(Values.apply(BinaryOp.GREATER, value, bound), safe -> guard(rest, content, safe));
  }

  private static Sum<Node> apart(Hazard hazard) {
    return hazard.other().stream.base().plus(hazard.written().stream.base().times(-1));
  }

  private static Test distance(Hazard hazard, int iterations) {
    WordRange unsafe = hazard.unsafeDistances(iterations);
    return new Test(
        apart(hazard).plus(-unsafe.min().longValue()),
        Sum.constant(unsafe.size().longValue()),
        hazard.worksInPlace(iterations)
            ? OptionalLong.of(-unsafe.min().longValue())
            : OptionalLong.empty());
  }

  private static Test disjoint(Hazard hazard, Sum<Node> ahead, int iterations) {
    WordRange unsafe =
        extent(hazard.written(), iterations).plus(extent(hazard.other(), iterations).negated());
    long gain = (long) hazard.other().stream.stride() - hazard.written().stream.stride();
    return new Test(
        apart(hazard).plus(ahead.times(gain)).plus(-unsafe.min().longValue()),
        Sum.constant(unsafe.size().longValue()),
        OptionalLong.empty());
  }

  private static WordRange extent(StreamAccesses accesses, int iterations) {
    return WordRange.of(0, iterations - 1L)
        .times(BigInteger.valueOf(accesses.stream.stride()))
        .plus(WordRange.of(accesses.touched().first(), accesses.touched().last()));
  }

  /**
   * Disjoint ranges have {@code end2 - start1 > length1 + length2}, in unsigned words. Loads that
   * outrun the stores may start anywhere from which the first iteration's stores miss them.
   */
  private static Test extents(Hazard hazard, Sum<Node> more, long step) {
    StreamAccesses one = hazard.written();
    StreamAccesses other = hazard.other();
    Sum<Node> travelOfOne = travel(one, more, step);
    Sum<Node> travelOfOther = travel(other, more, step);
    Sum<Node> across =
        apart(hazard)
            .plus((long) other.touched().last() - one.touched().first())
            .plus(travelOfOne.times(one.stream.stride() < 0 ? 1 : 0))
            .plus(travelOfOther.times(other.stream.stride() > 0 ? 1 : 0));
    Sum<Node> ahead = hazard.outruns() ? Sum.constant(-hazard.lead()) : travelOfOne;
    return new Test(
        across, ahead.plus(travelOfOther).plus(width(one) + width(other)), OptionalLong.empty());
  }

  private static long width(StreamAccesses accesses) {
    return (long) accesses.touched().last() - accesses.touched().first();
  }

  /** At least as far as the stream still moves. */
  private static Sum<Node> travel(StreamAccesses accesses, Sum<Node> more, long step) {
    return more.times(-Math.floorDiv(-Math.abs((long) accesses.stream.stride()), Math.abs(step)));
  }
}
