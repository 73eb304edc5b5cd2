package org.loops.dsl.lowering.vector.legality;

import static org.loops.dsl.term.Op.AND;
import static org.loops.dsl.term.Op.EXTRACT;

import com.google.common.collect.Iterables;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.ir.Site;
import org.loops.dsl.lowering.vector.graph.Graph;
import org.loops.dsl.lowering.vector.graph.Node;
import org.loops.dsl.lowering.vector.graph.Node.Op;
import org.loops.dsl.lowering.vector.graph.Quotients;
import org.loops.dsl.term.Term;
import org.loops.dsl.term.TermPool;

/**
 * Translates the term of an operator or an intrinsic into nodes, and refuses what lanes cannot do.
 * For {@code #ANDN(a, b)}, the nodes of {@code a} and {@code b} get the variables x and y, the row
 * gives the term {@code !x & y}, and {@link #of} builds that from the two nodes.
 */
public final class TermNodes {
  private final Graph graph;
  private final Site site;
  private final String what;

  /** It has no rules, since the graph simplifies. */
  private final TermPool pool = new TermPool(List.of());

  private final Map<Term, Node> nodes = new HashMap<>();

  /** A refusal calls the operation {@code what}. */
  public TermNodes(Graph graph, Site site, String what) {
    this.graph = graph;
    this.site = site;
    this.what = what;
  }

  /** A term that stands for the node. */
  public Term name(Node node) {
    Term term = node.isConstant() ? node.term : pool.variable("operand", node.bits);
    nodes.put(term, node);
    return term;
  }

  public Node of(Term term) {
    if (!nodes.containsKey(term)) {
      nodes.put(term, translate(term));
    }
    return nodes.get(term);
  }

  private Node translate(Term term) {
    int bits = term.bits();
    if (bits > Long.SIZE || Integer.bitCount(bits) != 1 || (bits < 8 && bits != Node.CONDITION)) {
      throw unsupported();
    }
    if (term.isConstant()) {
      return graph.constant(term.value().longValue(), bits);
    }
    Term first = term.operand(0);
    Term last = Iterables.getLast(term.operands());
    boolean signed = term.op().isSigned();
    return switch (term.op()) {
      case NOT -> graph.not(of(first));
      case AND, OR, XOR -> graph.apply(Op.valueOf(term.op().name()), of(first), of(last));
      case ADD, SUBTRACT, MULTIPLY ->
          graph.apply(Op.valueOf(term.op().name()), word(first), of(last));
      case DIVIDE, SIGNED_DIVIDE -> quotient(word(first), of(last), signed);
      case REMAINDER, SIGNED_REMAINDER -> remainder(word(first), of(last), signed);
      case SHIFT_LEFT -> graph.apply(Op.SHIFT_LEFT, word(first), count(last, bits));
      case SHIFT_RIGHT, SIGNED_SHIFT_RIGHT ->
          graph.apply(Op.shiftRight(signed), word(first), count(last, bits));
      case ROTATE_LEFT -> rotatedLeft(word(first), count(last, bits));
      case ROTATE_RIGHT -> rotatedLeft(word(first), graph.negate(count(last, bits)));
      case EQUAL ->
          first.bits() == Node.CONDITION
              ? graph.not(graph.apply(Op.XOR, of(first), of(last)))
              : graph.compare(Op.EQUAL, of(first), of(last));
      case LESS, SIGNED_LESS ->
          graph.compare(signed ? Op.SIGNED_GREATER : Op.GREATER, word(last), of(first));
      case SELECT -> graph.select(of(first), of(term.operand(1)), of(last));
      case EXTRACT -> resized(graph.apply(Op.SHIFT_RIGHT, of(first), term.low()), bits, false);
      case ZERO_EXTEND, SIGN_EXTEND -> resized(of(first), bits, signed);
      case CONCAT -> concatenation(term.operands(), bits);
      default -> throw unsupported();
    };
  }

  /** Conditions become masks, on which only logic works. */
  private Node word(Term term) {
    if (term.bits() == Node.CONDITION) {
      throw unsupported();
    }
    return of(term);
  }

  private Node resized(Node node, int bits, boolean signed) {
    if (node.bits == Node.CONDITION) {
      return graph.select(node, graph.constant(signed ? -1 : 1, bits), graph.constant(0, bits));
    }
    return bits == Node.CONDITION
        ? graph.isSet(graph.apply(Op.AND, node, 1))
        : graph.resize(node, bits, signed);
  }

  /** Narrowing relies on a count that fits a byte. */
  private Node count(Term count, int bits) {
    Node node = extended(count, bits);
    if (count.bits() > bits || !node.fits(Byte.SIZE, false)) {
      throw unsupported();
    }
    return node;
  }

  /** Masks a count after extending it, so that it can be loaded straight into its lanes. */
  private Node extended(Term count, int bits) {
    return count.op() == AND
        ? graph.apply(Op.AND, extended(count.operand(0), bits), extended(count.operand(1), bits))
        : resized(of(count), bits, false);
  }

  private Node concatenation(List<Term> parts, int bits) {
    List<Term> source = parts.get(0).operands();
    if (parts.stream()
            .allMatch(
                part ->
                    part.op() == EXTRACT
                        && part.bits() == 8
                        && part.low() % 8 == 0
                        && part.operands().equals(source))
        && source.get(0).bits() == bits) {
      return graph.permute(of(source.get(0)), at -> parts.get(at).low() / 8);
    }
    Node word = graph.constant(0, bits);
    int low = 0;
    for (Term part : parts) {
      word =
          graph.apply(Op.OR, word, graph.apply(Op.SHIFT_LEFT, resized(of(part), bits, false), low));
      low += part.bits();
    }
    return word;
  }

  private Node remainder(Node dividend, Node divisor, boolean signed) {
    return !signed && divisor.isConstant() && Long.bitCount(divisor.value()) == 1
        ? graph.apply(Op.AND, dividend, divisor.value() - 1)
        : graph.apply(
            Op.SUBTRACT,
            dividend,
            graph.apply(Op.MULTIPLY, quotient(dividend, divisor, signed), divisor));
  }

  private Node quotient(Node dividend, Node divisor, boolean signed) {
    if (!divisor.isConstant()) {
      throw Refusals.unsupported(
          site, "a division by a run-time value", "multiply by a reciprocal, and shift");
    }
    String division = "this division, since vector code has no high product of 64-bit words";
    String cure = "divide a word of up to 32 bits, or by a power of two";
    return Quotients.of(graph, dividend, divisor, signed)
        .orElseThrow(() -> Refusals.unsupported(site, division, cure));
  }

  private Node rotatedLeft(Node word, Node anyCount) {
    Node count = graph.apply(Op.AND, anyCount, word.bits - 1L);
    if (count.isConstant() && count.value() % 8 == 0) {
      return graph.permute(word, at -> Math.floorMod(at - count.value() / 8, word.bits / 8));
    }
    Node rest = graph.apply(Op.SUBTRACT, graph.constant(word.bits, word.bits), count);
    return graph.apply(
        Op.OR, graph.apply(Op.SHIFT_LEFT, word, count), graph.apply(Op.SHIFT_RIGHT, word, rest));
  }

  Refusal unsupported() {
    return Refusals.unsupported(site, what, "write it with operators, or move it out of the loop");
  }
}
