package org.loops.dsl.lowering.vector.legality;

import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Type;
import org.loops.dsl.lowering.vector.graph.Graph;
import org.loops.dsl.lowering.vector.graph.Node;
import org.loops.dsl.lowering.vector.graph.Node.Op;
import org.loops.dsl.lowering.vector.graph.Quotients;

/**
 * The nodes of expressions. An {@code int} that is not a constant is an index or part of one, so it
 * is taken modulo 2^64.
 */
final class ExpressionNodes {
  /** Gives the present value of a place. */
  interface Places {
    Node read(Place place, Site site);
  }

  private final Graph graph;
  private final Places places;
  private final Site site;

  ExpressionNodes(Graph graph, Places places, Site site) {
    this.graph = graph;
    this.places = places;
    this.site = site;
  }

  static int bits(Type type, Site site) {
    if (Type.isVector(type)) {
      throw Refusals.unsupported(
          site, "a `%s`, which is a vector already".formatted(type), "use words of up to 64 bits");
    }
    return type instanceof Type.Word word
        ? word.bits()
        : type instanceof Type.Bool ? Node.CONDITION : Long.SIZE;
  }

  /** A word may be wider than it is used. */
  Node at(Type type, Expr expr) {
    return graph.resize(of(expr), bits(type, site), false);
  }

  Node of(Expr expr) {
    int bits = bits(expr.type(), site);
    if (expr instanceof Expr.Constant known) {
      return graph.constant(known.value().longValue(), bits);
    }
    if (expr instanceof Expr.Truth known) {
      return graph.constant(known.value() ? 1 : 0, bits);
    }
    if (expr instanceof Place place) {
      return places.read(place, site);
    }
    if (expr instanceof Expr.Convert convert) {
      return graph.resize(of(convert.operand()), bits, convert.signed());
    }
    if (expr instanceof Expr.Unary unary) {
      Node operand = at(unary.type(), unary.operand());
      return unary.op() == Expr.UnaryOp.NOT ? graph.not(operand) : graph.negate(operand);
    }
    if (expr instanceof Expr.Conditional choice) {
      return graph.select(
          of(choice.condition()),
          at(choice.type(), choice.then()),
          at(choice.type(), choice.otherwise()));
    }
    if (expr instanceof Expr.Binary node && node.lanes() == 1) {
      return binary(node);
    }
    throw Refusals.unsupported(site, "a word that is made of lanes", "work on one word at a time");
  }

  private Node binary(Expr.Binary node) {
    Type type = node.operandType();
    BinaryOp op = node.op();
    Node left = at(type, node.left());
    Node right = at(type, node.right());
    boolean signed = node.signed() || (type instanceof Type.Word word && word.isSigned());
    if (type instanceof Type.Int && !isExactOnIntegers(op, right)) {
      throw Refusals.unsupported(
          site,
          "`%s` on an `int` that is not a constant".formatted(op.symbol()),
          "compute in a word");
    }
    if (op.isShift() && !(type instanceof Type.Int)) {
      right = graph.resize(at(Type.Word.U8, node.right()), left.bits, false);
    }
    Op greater = signed || type instanceof Type.Int ? Op.SIGNED_GREATER : Op.GREATER;
    return switch (op) {
      case ADD -> graph.apply(Op.ADD, left, right);
      case SUBTRACT -> graph.apply(Op.SUBTRACT, left, right);
      case MULTIPLY -> graph.apply(Op.MULTIPLY, left, right);
      case DIVIDE -> quotient(left, right, signed);
      case REMAINDER ->
          !signed && right.isConstant() && Long.bitCount(right.value()) == 1
              ? graph.apply(Op.AND, left, right.value() - 1)
              : graph.apply(
                  Op.SUBTRACT,
                  left,
                  graph.apply(Op.MULTIPLY, quotient(left, right, signed), right));
      case AND -> graph.apply(Op.AND, left, right);
      case OR -> graph.apply(Op.OR, left, right);
      case XOR -> graph.apply(Op.XOR, left, right);
      case SHIFT_LEFT -> graph.apply(Op.SHIFT_LEFT, left, right);
      case SHIFT_RIGHT -> graph.apply(Op.shiftRight(signed), left, right);
      case ROTATE_LEFT -> rotatedLeft(left, right);
      case ROTATE_RIGHT -> rotatedLeft(left, graph.negate(right));
      case EQUAL -> equal(left, right);
      case NOT_EQUAL -> graph.not(equal(left, right));
      case GREATER -> graph.compare(greater, left, right);
      case LESS_OR_EQUAL -> graph.not(graph.compare(greater, left, right));
      case LESS -> graph.compare(greater, /* left= */ right, /* right= */ left);
      case GREATER_OR_EQUAL ->
          graph.not(graph.compare(greater, /* left= */ right, /* right= */ left));
    };
  }

  private static boolean isExactOnIntegers(BinaryOp op, Node right) {
    return switch (op) {
      case ADD, SUBTRACT, MULTIPLY -> true;
      case SHIFT_LEFT -> right.fits(Byte.SIZE, false);
      default -> false;
    };
  }

  private Node equal(Node left, Node right) {
    return left.bits == Node.CONDITION
        ? graph.not(graph.apply(Op.XOR, left, right))
        : graph.compare(Op.EQUAL, left, right);
  }

  private Node quotient(Node dividend, Node divisor, boolean signed) {
    if (!divisor.isConstant()) {
      throw Refusals.unsupported(
          site, "a division by a run-time value", "multiply by a reciprocal, and shift");
    }
    return Quotients.of(graph, dividend, divisor, signed)
        .orElseThrow(
            () ->
                Refusals.unsupported(
                    site,
                    "this division, since vector code has no high product of 64-bit words",
                    "divide a word of up to 32 bits, or by a power of two"));
  }

  Node rotatedLeft(Node word, Node anyCount) {
    Node count = graph.apply(Op.AND, anyCount, word.bits - 1L);
    if (count.isConstant() && count.value() % 8 == 0) {
      return graph.permute(word, at -> Math.floorMod(at - count.value() / 8, word.bits / 8));
    }
    Node rest = graph.apply(Op.SUBTRACT, graph.constant(word.bits, word.bits), count);
    return graph.apply(
        Op.OR, graph.apply(Op.SHIFT_LEFT, word, count), graph.apply(Op.SHIFT_RIGHT, word, rest));
  }
}
