package org.loops.dsl.lowering.vector.legality;

import static java.util.stream.Collectors.toSet;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.loops.dsl.ir.Place;
import org.loops.dsl.lowering.vector.graph.Graph;
import org.loops.dsl.lowering.vector.graph.Node;
import org.loops.dsl.lowering.vector.graph.Node.Op;
import org.loops.dsl.lowering.vector.graph.ScalarCode;

/**
 * Finds what an iteration contributes to a carried variable, if that is a reduction. For {@code t =
 * s + x; s = t if c;} the operation is {@code +}, and the contribution is {@code c ? x : 0}.
 */
final class ReductionFinder {
  private static final List<Op> OPERATIONS =
      List.of(Op.ADD, Op.XOR, Op.AND, Op.OR, Op.MIN, Op.MAX, Op.SIGNED_MIN, Op.SIGNED_MAX);

  private final Graph graph;
  private final Node before;
  private final Op op;
  private final Node identity;
  private final Map<Node, Optional<Node>> contributions = new HashMap<>();

  private ReductionFinder(Graph graph, Node before, Op op) {
    this.graph = graph;
    this.before = before;
    this.op = op;
    this.identity = graph.constant(Reduction.identity(op, before.bits), before.bits);
  }

  static Optional<Reduction> find(Graph graph, Node before, Node after) {
    Place.Named variable = ((Node.Input) before.detail).place();
    if (after.op == Op.SELECT && after.left().carried.isEmpty()) {
      boolean setsIfTrue = after.operands.get(2).equals(before);
      Node value = after.operands.get(setsIfTrue ? 1 : 2);
      if (after.operands.contains(before) && !value.varies && ScalarCode.canCompute(value)) {
        return Optional.of(
            new Reduction.AnyOf(
                variable, setsIfTrue ? after.left() : graph.not(after.left()), value));
      }
    }
    return OPERATIONS.stream()
        .map(op -> new ReductionFinder(graph, before, op))
        .flatMap(
            finder -> finder.contribution(after).map(each -> finder.fold(variable, each)).stream())
        .findFirst();
  }

  /** Setting the same bits whenever a condition holds needs only the condition. */
  private Reduction fold(Place.Named variable, Node contribution) {
    if (op == Op.OR && contribution.op == Op.SELECT) {
      Set<Node> choices = choices(contribution).filter(each -> !each.is(0)).collect(toSet());
      if (choices.size() == 1 && choices.iterator().next().isConstant()) {
        return new Reduction.AnyOf(
            variable,
            graph.isSet(contribution),
            graph.apply(op, before, choices.iterator().next()));
      }
    }
    return new Reduction.Fold(variable, op, contribution);
  }

  private static Stream<Node> choices(Node node) {
    return Graph.isChoiceOfConstants(node)
        ? node.operands.stream().skip(1).flatMap(ReductionFinder::choices)
        : Stream.of(node);
  }

  /** The {@code c} for which the node's low bits are {@code before op c}. */
  private Optional<Node> contribution(Node node) {
    if (!contributions.containsKey(node)) {
      contributions.put(node, node.equals(before) ? Optional.of(identity) : derive(node));
    }
    return contributions.get(node);
  }

  private Optional<Node> derive(Node node) {
    if (node.bits < before.bits || !node.carried.equals(Set.of(before))) {
      return Optional.empty();
    }
    if (node.op == Op.TRUNCATE || node.op == Op.ZERO_EXTEND || node.op == Op.SIGN_EXTEND) {
      return op.isExtremum() ? Optional.empty() : contribution(node.left());
    }
    if (node.op == Op.SELECT && node.left().carried.isEmpty()) {
      Optional<Node> then = contribution(node.right());
      Optional<Node> otherwise = then.flatMap(found -> contribution(node.operands.get(2)));
      return otherwise.map(each -> graph.select(node.left(), then.get(), each));
    }
    if (node.op == Op.SUBTRACT && op == Op.ADD) {
      return combined(node.left(), graph.negate(node.right()));
    }
    return node.op == op
        ? combined(node.left(), node.right()).or(() -> combined(node.right(), node.left()))
        : Optional.empty();
  }

  private Optional<Node> combined(Node running, Node operand) {
    if (!operand.carried.isEmpty()) {
      return Optional.empty();
    }
    Node own = graph.resize(operand, before.bits, false);
    return contribution(running)
        .map(earlier -> earlier.equals(identity) ? own : graph.apply(op, earlier, own));
  }
}
