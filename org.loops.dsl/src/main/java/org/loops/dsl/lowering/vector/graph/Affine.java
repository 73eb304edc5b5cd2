package org.loops.dsl.lowering.vector.graph;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.loops.dsl.ir.analysis.Sum;
import org.loops.dsl.lowering.vector.graph.Node.Op;
import org.loops.dsl.term.WordRange;

/**
 * Reads nodes as linear sums, to compare addresses and to find their strides. For a counter {@code
 * i} with step 2, {@code p + 4 * (i + 1)} is the sum {@code p + 4i + 4}, with a stride of 8.
 */
public final class Affine {
  private final Graph graph;
  private final Map<Node, Sum<Node>> sums = new HashMap<>();

  public Affine(Graph graph) {
    this.graph = graph;
  }

  /**
   * A sum that is equal to the node modulo its size. Its terms have the node's width, and each
   * product among them has its factors in one order.
   */
  public Sum<Node> of(Node node) {
    if (!sums.containsKey(node)) {
      sums.put(node, expand(node));
    }
    return sums.get(node);
  }

  private Sum<Node> expand(Node node) {
    if (node.isConstant()) {
      return Sum.constant(node.signedValue());
    }
    if (node.op == Op.ADD || node.op == Op.SUBTRACT) {
      return of(node.left()).plus(of(node.right()).times(node.op == Op.ADD ? 1 : -1));
    }
    if (node.op == Op.MULTIPLY || node.hasConstant(Op.SHIFT_LEFT)) {
      List<Node> factors = new ArrayList<>();
      long coefficient = factorise(node, factors);
      factors.sort(Comparator.comparingInt(factor -> factor.id));
      Node product =
          factors.stream().reduce((a, b) -> graph.node(Op.MULTIPLY, a.bits, a, b)).orElseThrow();
      return (factors.size() == 1 ? of(product) : Sum.term(product)).times(coefficient);
    }
    if (node.op == Op.ZERO_EXTEND || node.op == Op.SIGN_EXTEND) {
      return exactly(node.left(), node.op.isSigned(), node.bits).orElse(Sum.term(node));
    }
    return Sum.term(node);
  }

  private static long factorise(Node node, List<Node> factors) {
    if (node.isConstant()) {
      return node.signedValue();
    }
    if (node.hasConstant(Op.SHIFT_LEFT)) {
      return factorise(node.left(), factors) << node.count();
    }
    // Repeated squaring has more factors than a list can hold.
    if (node.op == Op.MULTIPLY && factors.size() < Long.SIZE) {
      return factorise(node.left(), factors) * factorise(node.right(), factors);
    }
    factors.add(node);
    return 1;
  }

  /** The number that a word stands for, as a sum of wider terms, if that sum cannot wrap. */
  private Optional<Sum<Node>> exactly(Node word, boolean signed, int bits) {
    Sum<Node> narrow = of(word);
    Sum<Node> wide = Sum.constant(narrow.constant());
    for (Map.Entry<Node, Long> term : narrow.terms().entrySet()) {
      Node extended = graph.resize(term.getKey(), bits, signed);
      boolean isBare = extended.op == Op.ZERO_EXTEND || extended.op == Op.SIGN_EXTEND;
      wide = wide.plus((isBare ? Sum.term(extended) : of(extended)).times(term.getValue()));
    }
    return range(narrow, signed).fits(word.bits, signed) ? Optional.of(wide) : Optional.empty();
  }

  /** The values of a sum of integers, whose terms are read with or without a sign. */
  public static WordRange range(Sum<Node> sum, boolean signed) {
    WordRange range = WordRange.of(sum.constant(), sum.constant());
    for (Map.Entry<Node, Long> term : sum.terms().entrySet()) {
      range = range.plus(term.getKey().range(signed).times(BigInteger.valueOf(term.getValue())));
    }
    return range;
  }

  /** Whether the node is 0 whatever its inputs are. */
  public boolean isZero(Node node) {
    Sum<Node> sum = of(node);
    return Stream.concat(Stream.of(sum.constant()), sum.terms().values().stream())
        .allMatch(factor -> (factor & Node.mask(node.bits)) == 0);
  }

  /** An index into an array, and how far it moves in an iteration. */
  public record Strided(Sum<Node> sum, long step) {
    public Strided plus(Strided index, int scale) {
      return new Strided(sum.plus(index.sum.times(scale)), step + index.step * scale);
    }
  }

  /** Gives nothing unless each iteration adds the same constant to the address-sized word. */
  public Optional<Strided> strided(Node word) {
    Sum<Node> sum = of(word);
    return slope(sum).map(step -> new Strided(sum, step));
  }

  /**
   * As {@link #strided}, for an index that is computed in a narrow word and might wrap. It is in
   * bounds in every iteration, so in a short array it cannot have wrapped.
   */
  public Optional<Strided> stridedWithin(Node index, int length) {
    if (index.op != Op.ZERO_EXTEND && index.op != Op.SIGN_EXTEND) {
      return Optional.empty();
    }
    Node narrow = index.left();
    long offset = graph.constant(of(narrow).constant(), narrow.bits).signedValue();
    Sum<Node> rest = new Sum<>(of(narrow).terms(), 0);
    Node base = graph.resize(node(rest, narrow.bits), graph.addressBits, true);
    return slope(rest)
        .map(step -> graph.constant(step, narrow.bits).signedValue())
        .filter(step -> length + Math.abs(offset) + Math.abs(step) <= 1L << (narrow.bits - 1))
        .map(step -> new Strided(Sum.term(base).plus(offset), step));
  }

  private Optional<Long> slope(Sum<Node> sum) {
    Optional<Long> total = Optional.of(0L);
    for (Map.Entry<Node, Long> term : sum.terms().entrySet()) {
      total =
          total.flatMap(sofar -> slope(term.getKey()).map(own -> sofar + own * term.getValue()));
    }
    return total;
  }

  /** What an iteration adds to a term, modulo its size. */
  private Optional<Long> slope(Node term) {
    if (!term.varies) {
      return Optional.of(0L);
    }
    if (term.detail instanceof Node.Input input) {
      return input.carried() ? Optional.empty() : Optional.of(input.step());
    }
    if (term.op == Op.TRUNCATE) {
      return slope(of(term.left()));
    }
    if (term.hasConstant(Op.SHIFT_RIGHT)) {
      // Where the operand cannot wrap, a step that is a multiple of the divisor divides too.
      long divisor = 1L << term.count();
      return exactly(term.left(), false, graph.addressBits)
          .filter(sum -> sum.terms().keySet().stream().allMatch(Affine::neverWraps))
          .flatMap(this::slope)
          .filter(step -> step % divisor == 0)
          .map(step -> step / divisor);
    }
    return Optional.empty();
  }

  /** The counter never wraps, and is the only input of which a range is known. */
  private static boolean neverWraps(Node term) {
    return !term.varies
        || (term.detail instanceof Node.Input input
            && input.range().fits(term.bits, false)
            && !input.range().equals(WordRange.whole(term.bits, false)));
  }

  Node node(Sum<Node> sum, int bits) {
    Node total = graph.constant(0, bits);
    for (Map.Entry<Node, Long> term : sum.terms().entrySet()) {
      total = graph.apply(Op.ADD, total, graph.apply(Op.MULTIPLY, term.getKey(), term.getValue()));
    }
    return graph.apply(Op.ADD, total, sum.constant());
  }
}
