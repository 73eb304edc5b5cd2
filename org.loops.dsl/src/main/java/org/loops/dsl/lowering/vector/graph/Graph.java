package org.loops.dsl.lowering.vector.graph;

import static org.loops.dsl.lowering.vector.graph.Node.Loaded.ZERO;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.lowering.vector.graph.Node.Op;
import org.loops.dsl.term.Term;
import org.loops.dsl.term.WordRange;

/**
 * Makes the nodes of one loop, each once. The rules of terms fold them, and the rules here bring
 * them into the forms that vector code wants: {@code a[0] | a[1] << 8} becomes one load, since a
 * shuffle fetches bytes in any order, and {@code x > y ? y : x} becomes a minimum.
 */
public final class Graph {
  private record Key(Op op, int bits, List<Node> operands, Node.Detail detail) {}

  /** The width of an address, and so of an index. */
  public final int addressBits;

  private final Map<Key, Node> nodes = new HashMap<>();
  private final NodeTerms terms = new NodeTerms();

  private Node.Origin origin;

  public Graph(int addressBits, Site loop) {
    this.origin = new Node.Origin(Optional.empty(), loop.bare());
    this.addressBits = addressBits;
  }

  /** Sets the origin of the nodes that are made from now on, and gives the one before. */
  public Node.Origin workOn(Node.Origin next) {
    Node.Origin before = origin;
    origin = next;
    return before;
  }

  /** The node as it is given. */
  public Node node(Op op, int bits, Node.Detail detail, Node... operands) {
    Key key = new Key(op, bits, List.of(operands), detail);
    if (!nodes.containsKey(key)) {
      Term term = terms.of(op, bits, key.operands(), detail);
      nodes.put(key, new Node(op, bits, key.operands(), detail, nodes.size(), term, origin));
    }
    return nodes.get(key);
  }

  public Node node(Op op, int bits, Node... operands) {
    return node(op, bits, new Node.None(), operands);
  }

  public Node constant(long value, int bits) {
    return node(Op.CONSTANT, bits, new Node.Known(value & Node.mask(bits)));
  }

  /** What an address-sized variable of the vector code itself holds. */
  public Node word(Place.Var variable) {
    WordRange any = WordRange.whole(addressBits, false);
    return node(Op.INPUT, addressBits, new Node.Input(variable, any, 0, false));
  }

  public Node load(AccessStream stream, List<Integer> offsets) {
    Node.Loaded bytes = new Node.Loaded(stream, offsets);
    int bits = 8 * offsets.size();
    return bytes.significant() == 0 ? constant(0, bits) : node(Op.LOAD, bits, bytes);
  }

  /** A load of so many bytes, each of which is a byte of that one, or zero if it has none there. */
  private Node reload(Node load, int bytes, IntUnaryOperator source) {
    Node.Loaded old = (Node.Loaded) load.detail;
    return load(
        old.stream(),
        IntStream.range(0, bytes)
            .map(source)
            .mapToObj(at -> at >= 0 && at < old.offsets().size() ? old.offsets().get(at) : ZERO)
            .toList());
  }

  public Node permute(Node word, IntUnaryOperator source) {
    int bytes = word.bits / 8;
    List<Integer> order = IntStream.range(0, bytes).map(source).boxed().toList();
    if (order.equals(IntStream.range(0, bytes).boxed().toList())) {
      return word;
    }
    return word.op == Op.LOAD
        ? reload(word, bytes, source)
        : node(Op.PERMUTE, word.bits, new Node.ByteOrder(order), word);
  }

  /** Truncates, or extends. */
  public Node resize(Node word, int bits, boolean signed) {
    if (bits == word.bits) {
      return word;
    }
    if (word.isConstant()) {
      return constant(word.term.resize(bits, signed).value().longValue(), bits);
    }
    boolean narrows = bits < word.bits;
    boolean withSign = signed && !word.fits(word.bits - 1, false);
    if (word.op == Op.LOAD && (narrows || !withSign)) {
      return reload(word, bits / 8, at -> at);
    }
    if (word.op == Op.TRUNCATE && (narrows || word.left().fits(word.bits, signed))) {
      return resize(word.left(), bits, signed);
    }
    if (word.op == Op.ZERO_EXTEND || (word.op == Op.SIGN_EXTEND && (narrows || signed))) {
      return resize(word.left(), bits, word.op.isSigned());
    }
    return node(narrows ? Op.TRUNCATE : withSign ? Op.SIGN_EXTEND : Op.ZERO_EXTEND, bits, word);
  }

  public Node not(Node word) {
    return apply(Op.XOR, word, -1);
  }

  public Node negate(Node word) {
    return apply(Op.SUBTRACT, constant(0, word.bits), word);
  }

  public Node apply(Op op, Node left, long right) {
    return apply(op, left, constant(right, left.bits));
  }

  /** An operation on two words of one width. */
  public Node apply(Op op, Node left, Node right) {
    if (op.isCommutative() && rank(left) < rank(right)) {
      return apply(op, /* left= */ right, /* right= */ left);
    }
    return folded(op, left.bits, left, right)
        .or(() -> right.isConstant() ? withConstant(op, left, right) : regrouped(op, left, right))
        .orElseGet(() -> node(op, left.bits, left, right));
  }

  /** The constant or the operand that the rules of terms reduce the operation to, if they do. */
  private Optional<Node> folded(Op op, int bits, Node... operands) {
    Term term = NodeTerms.operation(op, bits, Stream.of(operands).map(each -> each.term).toList());
    return term.isConstant()
        ? Optional.of(constant(term.value().longValue(), bits))
        : Stream.of(operands).filter(each -> each.term.equals(term)).findFirst();
  }

  /** Constants go to the right, then what the loop does not change. */
  private static long rank(Node node) {
    return node.isConstant() ? -1 : node.id + (node.varies ? 1L << 32 : 0);
  }

  private Optional<Node> withConstant(Op op, Node left, Node right) {
    long value = right.value();
    if (op == Op.SHIFT_LEFT || op == Op.SHIFT_RIGHT || op == Op.SIGNED_SHIFT_RIGHT) {
      return shifted(
          op, left, Long.compareUnsigned(value, left.bits) < 0 ? (int) value : left.bits);
    }
    if (op == Op.SUBTRACT) {
      return Optional.of(apply(Op.ADD, left, -value));
    }
    if ((op == Op.ADD || op == Op.MULTIPLY || op.isBitwise()) && left.hasConstant(op)) {
      return Optional.of(apply(op, left.left(), apply(op, left.right(), right)));
    }
    if (op == Op.MULTIPLY && Long.bitCount(value) == 1) {
      return Optional.of(apply(Op.SHIFT_LEFT, left, Long.numberOfTrailingZeros(value)));
    }
    return regrouped(op, left, right);
  }

  private Optional<Node> shifted(Op op, Node word, int count) {
    int bits = word.bits;
    if (op == Op.SIGNED_SHIFT_RIGHT) {
      if (word.fits(bits - 1, false)) {
        return Optional.of(apply(Op.SHIFT_RIGHT, word, count));
      }
      return count == bits ? Optional.of(apply(op, word, bits - 1L)) : Optional.empty();
    }
    if (word.hasConstant(op)) {
      return Optional.of(apply(op, word.left(), (long) word.count() + count));
    }
    if (word.op == Op.LOAD && count % 8 == 0) {
      int bytes = op == Op.SHIFT_LEFT ? -count / 8 : count / 8;
      return Optional.of(reload(word, bits / 8, at -> at + bytes));
    }
    boolean masksLostBits =
        op == Op.SHIFT_LEFT
            && word.hasConstant(Op.AND)
            && Long.numberOfTrailingZeros(~word.right().value()) >= bits - count;
    return masksLostBits ? Optional.of(apply(op, word.left(), count)) : Optional.empty();
  }

  private Optional<Node> regrouped(Op op, Node left, Node right) {
    boolean scales = op == Op.MULTIPLY && left.op == op && left.varies;
    if (scales && !left.right().varies && !right.varies) {
      return Optional.of(apply(op, left.left(), apply(op, left.right(), right)));
    }
    boolean joins = op == Op.OR || op == Op.XOR || op == Op.ADD;
    return joins
            && left.detail instanceof Node.Loaded one
            && right.detail instanceof Node.Loaded other
        ? joined(one, other)
        : Optional.empty();
  }

  private Optional<Node> joined(Node.Loaded one, Node.Loaded other) {
    List<Integer> offsets = new ArrayList<>();
    for (int at = 0; at < one.offsets().size(); at++) {
      int first = one.offsets().get(at);
      int second = other.offsets().get(at);
      if (!one.stream().equals(other.stream()) || (first != ZERO && second != ZERO)) {
        return Optional.empty();
      }
      offsets.add(first == ZERO ? second : first);
    }
    return Optional.of(load(one.stream(), offsets));
  }

  /** A comparison as a condition. */
  public Node compare(Op op, Node left, Node right) {
    if (op == Op.EQUAL && rank(left) < rank(right)) {
      return compare(op, /* left= */ right, /* right= */ left);
    }
    if (op == Op.EQUAL && right.isConstant() && isChoiceOfConstants(left)) {
      Node then = compare(op, left.right(), right);
      return select(left.left(), then, compare(op, left.operands.get(2), right));
    }
    return folded(op, Node.CONDITION, left, right)
        .orElseGet(() -> node(op, Node.CONDITION, left, right));
  }

  /** The conditions of which this one is the conjunction. */
  public Set<Node> conjuncts(Node condition) {
    return Streams.stream(Traverser.forGraph(this::sides).breadthFirst(condition))
        .filter(each -> sides(each).isEmpty())
        .collect(ImmutableSet.toImmutableSet());
  }

  private List<Node> sides(Node conjunction) {
    if (conjunction.isNegation() && conjunction.left().op == Op.OR) {
      return conjunction.left().operands.stream().map(this::not).toList();
    }
    return conjunction.op == Op.AND ? conjunction.operands : List.of();
  }

  public Node isSet(Node word) {
    return not(compare(Op.EQUAL, word, constant(0, word.bits)));
  }

  public static boolean isChoiceOfConstants(Node node) {
    return node.op == Op.SELECT
        && (node.right().isConstant() || node.operands.get(2).isConstant())
        && node.operands.subList(1, 3).stream()
            .allMatch(side -> side.isConstant() || isChoiceOfConstants(side));
  }

  /** A choice between the sides of its own comparison becomes a minimum or a maximum. */
  public Node select(Node condition, Node then, Node otherwise) {
    Optional<Node> folded = folded(Op.SELECT, then.bits, condition, then, otherwise);
    if (folded.isPresent()) {
      return folded.get();
    }
    if (condition.isNegation()) {
      return select(condition.left(), /* then= */ otherwise, /* otherwise= */ then);
    }
    if (then.bits == Node.CONDITION) {
      Node second = apply(Op.AND, not(condition), otherwise);
      return apply(Op.OR, apply(Op.AND, condition, then), second);
    }
    if (condition.op == Op.GREATER || condition.op == Op.SIGNED_GREATER) {
      boolean signed = condition.op.isSigned();
      int bits = condition.left().bits;
      List<Node> sides = List.of(resize(then, bits, signed), resize(otherwise, bits, signed));
      if (then.bits <= bits && Set.copyOf(sides).equals(Set.copyOf(condition.operands))) {
        return apply(Op.extremum(sides.get(0).equals(condition.right()), signed), then, otherwise);
      }
      Optional<Node> distance =
          then.bits == bits ? distance(condition, then, otherwise) : Optional.empty();
      if (distance.isPresent()) {
        return distance.get();
      }
      if (!signed && then.bits == bits && subtractsWhereItFits(condition, then, otherwise)) {
        return apply(Op.MIN, then, otherwise);
      }
    }
    return node(Op.SELECT, then.bits, condition, then, otherwise);
  }

  /** {@code |a - b|} is the larger less the smaller, which needs no lane for a sign. */
  private Optional<Node> distance(Node greater, Node then, Node otherwise) {
    boolean signed = greater.op.isSigned();
    List<Node> sides = greater.operands;
    if (signed && (greater.left().is(0) || greater.right().is(0))) {
      Node difference = greater.left().is(0) ? otherwise : then;
      boolean isMagnitude =
          greater.operands.contains(difference)
              && negate(difference).equals(greater.left().is(0) ? then : otherwise)
              && difference.op == Op.SUBTRACT
              && difference.operands.stream().allMatch(side -> side.fits(side.bits - 1, true));
      if (!isMagnitude) {
        return Optional.empty();
      }
      sides = difference.operands;
    } else if (!then.equals(apply(Op.SUBTRACT, sides.get(0), sides.get(1)))
        || !otherwise.equals(apply(Op.SUBTRACT, sides.get(1), sides.get(0)))) {
      return Optional.empty();
    }
    Node larger = apply(Op.extremum(false, signed), sides.get(0), sides.get(1));
    Node smaller = apply(Op.extremum(true, signed), sides.get(0), sides.get(1));
    return Optional.of(apply(Op.SUBTRACT, larger, smaller));
  }

  /** In {@code q > x ? x : x - q}, the difference is the larger just where it has wrapped. */
  private boolean subtractsWhereItFits(Node greater, Node then, Node otherwise) {
    Node larger = greater.left();
    Node smaller = greater.right();
    if (then.equals(smaller)) {
      return otherwise.equals(apply(Op.SUBTRACT, smaller, larger));
    }
    return otherwise.equals(larger)
        && smaller.isConstant()
        && then.equals(apply(Op.SUBTRACT, larger, smaller.value() + 1));
  }
}
