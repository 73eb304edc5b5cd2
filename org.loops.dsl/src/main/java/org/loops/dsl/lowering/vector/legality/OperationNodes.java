package org.loops.dsl.lowering.vector.legality;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.arch.Port;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;
import org.loops.dsl.lowering.vector.graph.Graph;
import org.loops.dsl.lowering.vector.graph.Node;
import org.loops.dsl.lowering.vector.graph.Node.Op;

/** The nodes of the scalar intrinsics and primitives that have an operator's meaning. */
final class OperationNodes {
  private final Graph graph;
  private final ExpressionNodes expressions;
  private final Statement.Operation operation;

  OperationNodes(Graph graph, ExpressionNodes expressions, Statement.Operation operation) {
    this.graph = graph;
    this.expressions = expressions;
    this.operation = operation;
  }

  /** The values of its last targets. The flags before them have none. */
  List<Node> results() {
    if (operation.operator() instanceof Operator.Primitive primitive) {
      return primitive(primitive);
    }
    Instruction row = ((Operator.Intrinsic) operation.operator()).instruction();
    List<Node> inputs = new ArrayList<>();
    for (int at = 0; at < row.inputs().size(); at++) {
      Port port = row.inputs().get(at);
      inputs.add(
          expressions.at(
              port.isBool() ? Type.BOOL : Type.Word.of(port.bits()), operation.inputs().get(at)));
    }
    if (inputs.isEmpty() || row.outputs().isEmpty()) {
      throw unsupported("`#" + row + "`");
    }
    return List.of(intrinsic(row, inputs.get(0), inputs));
  }

  private Node intrinsic(Instruction row, Node first, List<Node> inputs) {
    Node last = Iterables.getLast(inputs);
    int bits = Iterables.getLast(row.outputs()).bits();
    return switch (row.family()) {
      case "MOV", "LEA", "MOVZX" -> graph.resize(first, bits, false);
      case "MOVSX" -> graph.resize(first, bits, true);
      case "CMOVcc" -> graph.select(first, inputs.get(1), last);
      case "ADD" -> graph.apply(Op.ADD, first, last);
      case "SUB" -> graph.apply(Op.SUBTRACT, first, last);
      case "IMULr", "IMULri" -> graph.apply(Op.MULTIPLY, first, last);
      case "INC" -> graph.apply(Op.ADD, first, 1);
      case "DEC" -> graph.apply(Op.ADD, first, -1);
      case "NEG" -> graph.negate(first);
      case "NOT" -> graph.not(first);
      case "AND" -> graph.apply(Op.AND, first, last);
      case "ANDN" -> graph.apply(Op.AND, graph.not(first), last);
      case "OR" -> graph.apply(Op.OR, first, last);
      case "XOR" -> graph.apply(Op.XOR, first, last);
      case "SHL", "SAL", "SHLX" -> graph.apply(Op.SHIFT_LEFT, first, count(last, bits));
      case "SHR", "SHRX" -> graph.apply(Op.SHIFT_RIGHT, first, count(last, bits));
      case "SAR", "SARX" -> graph.apply(Op.SIGNED_SHIFT_RIGHT, first, count(last, bits));
      case "ROL" -> expressions.rotatedLeft(first, count(last, bits));
      case "ROR", "RORX" -> expressions.rotatedLeft(first, graph.negate(count(last, bits)));
      case "BSWAP" -> graph.permute(first, at -> bits / 8 - 1 - at);
      case "SETcc" -> graph.select(first, graph.constant(1, bits), graph.constant(0, bits));
      default -> throw unsupported("`#" + row + "`");
    };
  }

  /** The processor keeps five or six bits of a count. */
  private Node count(Node given, int bits) {
    return graph.apply(Op.AND, graph.resize(given, bits, false), Math.max(Integer.SIZE, bits) - 1L);
  }

  private List<Node> primitive(Operator.Primitive primitive) {
    int bits = primitive.bits();
    List<Expr> inputs = operation.inputs();
    IntFunction<Node> word = at -> expressions.at(Type.Word.of(bits), inputs.get(at));
    return switch (primitive.kind()) {
      case SET0 ->
          List.of(graph.constant(0, ExpressionNodes.bits(Type.Word.of(bits), operation.site())));
      case SWAP -> List.of(expressions.of(inputs.get(1)), expressions.of(inputs.get(0)));
      case WIDE_MULTIPLY -> wideProduct(word.apply(0), word.apply(1));
      case ADD_WITH_CARRY -> withCarry(Op.ADD, word.apply(0), word.apply(1));
      case SUBTRACT_WITH_BORROW -> withCarry(Op.SUBTRACT, word.apply(0), word.apply(1));
      case SPILL, UNSPILL ->
          throw Refusals.unsupported(
              operation.site(), "a spill", "spill before the loop, and unspill after it");
      default ->
          throw Refusals.unsupported(operation.site(), "this primitive", "move it out of the loop");
    };
  }

  private List<Node> wideProduct(Node left, Node right) {
    int bits = left.bits;
    if (bits == Long.SIZE) {
      throw Refusals.unsupported(
          operation.site(), "the high product of 64-bit words", "multiply words of up to 32 bits");
    }
    Node product =
        graph.apply(
            Op.MULTIPLY, graph.resize(left, 2 * bits, false), graph.resize(right, 2 * bits, false));
    return List.of(
        graph.resize(graph.apply(Op.SHIFT_RIGHT, product, bits), bits, false),
        graph.resize(product, bits, false));
  }

  private List<Node> withCarry(Op op, Node left, Node right) {
    Node carry = expressions.of(operation.inputs().get(2));
    Node one = graph.select(carry, graph.constant(1, left.bits), graph.constant(0, left.bits));
    Node first = graph.apply(op, left, right);
    Node second = graph.apply(op, first, one);
    Node again = carry.is(0) ? carry : wrapped(op, first, second);
    return List.of(graph.apply(Op.OR, wrapped(op, left, first), again), second);
  }

  private Node wrapped(Op op, Node before, Node after) {
    return op == Op.ADD
        ? graph.compare(Op.GREATER, before, after)
        : graph.compare(Op.GREATER, after, before);
  }

  private Refusal unsupported(String what) {
    return Refusals.unsupported(
        operation.site(), what, "write it with operators, or move it out of the loop");
  }
}
