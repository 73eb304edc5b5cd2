package org.loops.dsl.lowering.vector.graph;

import com.google.common.collect.Iterables;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.ir.analysis.Sum;
import org.loops.dsl.lowering.vector.graph.Node.Op;

/** Translates nodes back into scalar expressions: addresses, and the values that are broadcast. */
public final class ScalarCode {
  private static final int LARGEST_SCALE = 8;
  private static final int MOST_OPERATORS = 64;

  private final CodeBuffer out;
  private final Map<Sum<Node>, Expr> registers = new HashMap<>();

  /** What it has computed stays valid only in straight-line code, until the position moves. */
  public ScalarCode(CodeBuffer out) {
    this.out = out;
  }

  /** Whether the node is a short expression of operators that every general register has. */
  public static boolean canCompute(Node node) {
    Deque<Node> open = new ArrayDeque<>(List.of(node));
    for (int count = 0; !open.isEmpty(); count++) {
      Node next = open.pop();
      if (count > MOST_OPERATORS || !hasOperator(next)) {
        return false;
      }
      open.addAll(next.operands);
    }
    return true;
  }

  private static boolean hasOperator(Node node) {
    return switch (node.op) {
      case CONSTANT, INPUT, ZERO_EXTEND, SIGN_EXTEND, TRUNCATE -> true;
      case ADD, SUBTRACT, MULTIPLY, AND, OR, XOR -> true;
      case LOAD -> ((Node.Loaded) node.detail).isWord();
      case SHIFT_LEFT, SHIFT_RIGHT, SIGNED_SHIFT_RIGHT -> node.right().isConstant();
      default -> false;
    };
  }

  public static BinaryOp operator(Op op) {
    return op == Op.SIGNED_SHIFT_RIGHT ? BinaryOp.SHIFT_RIGHT : BinaryOp.valueOf(op.name());
  }

  /** A plain word. */
  public Expr expr(Node node) {
    Type.Word type = Type.Word.of(node.bits);
    return switch (node.op) {
      case CONSTANT -> Expr.word(node.value(), type);
      case INPUT -> Values.as(type, ((Node.Input) node.detail).place());
      case LOAD -> {
        Node.Loaded load = (Node.Loaded) node.detail;
        yield Values.as(type, place(load.stream(), load.offsets().get(0), 8 * load.significant()));
      }
      case ZERO_EXTEND, SIGN_EXTEND, TRUNCATE ->
          new Expr.Convert(expr(node.left()), type, node.op.isSigned());
      default -> {
        BinaryOp op = operator(node.op);
        Expr right = op.isShift() ? Expr.word(node.count(), Type.Word.U8) : expr(node.right());
        yield new Expr.Binary(op, expr(node.left()), right, type, node.op.isSigned(), 1);
      }
    };
  }

  /** A new register whose low bits are the node. Unrolling may yet make the node a constant. */
  public Expr operand(Node node) {
    return out.hold("word", Values.as(out.word, expr(node)));
  }

  /** A register with the sum, which nobody may write. */
  public Expr register(Sum<Node> sum) {
    if (!registers.containsKey(sum)) {
      registers.put(sum, compute(sum));
    }
    return registers.get(sum);
  }

  private Expr compute(Sum<Node> sum) {
    if (sum.terms().size() == 1 && sum.constant() == 0 && sum.terms().containsValue(1L)) {
      Node node = Iterables.getOnlyElement(sum.terms().keySet());
      Expr value = Values.as(out.word, expr(node));
      boolean isThere =
          node.bits == out.word.bits()
              && node.detail instanceof Node.Input input
              && Values.isRegister(input.place());
      return isThere ? value : out.hold("word", value);
    }
    List<Map.Entry<Node, Long>> terms = new ArrayList<>(sum.terms().entrySet());
    terms.sort(Comparator.comparing(term -> Math.abs(term.getValue()) == 1));
    if (terms.isEmpty()) {
      return out.hold("offset", out.constant(sum.constant()));
    }
    Place.Var total = out.hold("offset", scaled(terms.get(0).getKey(), terms.get(0).getValue()));
    for (Map.Entry<Node, Long> term : terms.subList(1, terms.size())) {
      Expr own = register(Sum.term(term.getKey()).times(Math.abs(term.getValue())));
      out.update(total, term.getValue() < 0 ? BinaryOp.SUBTRACT : BinaryOp.ADD, own);
    }
    out.advance(total, sum.constant());
    return total;
  }

  private Expr scaled(Node term, long factor) {
    Expr word = register(Sum.term(term));
    return factor == 1 ? word : Values.apply(BinaryOp.MULTIPLY, word, out.constant(factor));
  }

  /** A word of a stream, addressed as {@code base + scale * index + constant}. */
  public Place place(AccessStream stream, int offset, int bits) {
    Sum<Node> rest = stream.base();
    Expr address = null;
    if (stream.array().isEmpty()) {
      Sum<Node> base =
          rest.terms().entrySet().stream()
              .filter(term -> term.getValue() == 1)
              .min(Comparator.comparing(term -> term.getKey().varies))
              .map(term -> Sum.term(term.getKey()))
              .orElse(rest);
      address = register(base);
      rest = rest.plus(base.times(-1));
    }
    Type type = address == null ? Type.INT : out.word;
    if (!rest.terms().isEmpty() || rest.constant() != 0) {
      int scale = LARGEST_SCALE;
      while (!rest.isMultipleOf(scale)) {
        scale /= 2;
      }
      Expr index = Values.as(type, register(divided(rest, scale)));
      index =
          scale == 1
              ? index
              : Values.apply(BinaryOp.MULTIPLY, Values.as(type, Expr.integer(scale)), index);
      address = address == null ? index : Values.apply(BinaryOp.ADD, address, index);
    }
    if (address == null) {
      address = Expr.integer(offset);
    } else if (offset != 0) {
      BinaryOp op = offset < 0 ? BinaryOp.SUBTRACT : BinaryOp.ADD;
      address = Values.apply(op, address, Values.as(type, Expr.integer(Math.abs(offset))));
    }
    Type.Word word = Type.Word.of(bits);
    return stream.array().isEmpty()
        ? new Place.Memory(address, word, false, out.span())
        : new Place.Element(stream.array().get(), address, word, false, false, out.span());
  }

  private static Sum<Node> divided(Sum<Node> sum, int divisor) {
    Map<Node, Long> terms = new LinkedHashMap<>();
    sum.terms().forEach((term, factor) -> terms.put(term, factor / divisor));
    return new Sum<>(terms, sum.constant() / divisor);
  }
}
