package org.loops.dsl.tests.vector;

import static com.google.common.truth.Truth.assertThat;
import static org.loops.dsl.lowering.vector.graph.Node.Op.ADD;
import static org.loops.dsl.lowering.vector.graph.Node.Op.AND;
import static org.loops.dsl.lowering.vector.graph.Node.Op.EQUAL;
import static org.loops.dsl.lowering.vector.graph.Node.Op.GREATER;
import static org.loops.dsl.lowering.vector.graph.Node.Op.LOAD;
import static org.loops.dsl.lowering.vector.graph.Node.Op.MAX;
import static org.loops.dsl.lowering.vector.graph.Node.Op.MIN;
import static org.loops.dsl.lowering.vector.graph.Node.Op.MULTIPLY;
import static org.loops.dsl.lowering.vector.graph.Node.Op.OR;
import static org.loops.dsl.lowering.vector.graph.Node.Op.SHIFT_LEFT;
import static org.loops.dsl.lowering.vector.graph.Node.Op.SHIFT_RIGHT;
import static org.loops.dsl.lowering.vector.graph.Node.Op.SIGNED_GREATER;
import static org.loops.dsl.lowering.vector.graph.Node.Op.SIGNED_MAX;
import static org.loops.dsl.lowering.vector.graph.Node.Op.SIGNED_MIN;
import static org.loops.dsl.lowering.vector.graph.Node.Op.SIGNED_SHIFT_RIGHT;
import static org.loops.dsl.lowering.vector.graph.Node.Op.SUBTRACT;
import static org.loops.dsl.lowering.vector.graph.Node.Op.XOR;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntToLongFunction;
import java.util.stream.Stream;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.analysis.Sum;
import org.loops.dsl.lowering.vector.graph.AccessStream;
import org.loops.dsl.lowering.vector.graph.CodeBuffer;
import org.loops.dsl.lowering.vector.graph.Graph;
import org.loops.dsl.lowering.vector.graph.Node;
import org.loops.dsl.lowering.vector.graph.Node.Op;
import org.loops.dsl.term.WordRange;
import org.loops.dsl.tests.harness.Compiled;

/**
 * A graph over two narrow inputs, with each node's value for all values of them. It evaluates on
 * its own, and holds each node to its range, and each operation that it builds to its meaning.
 */
final class TruthTables {
  private static final Span NOWHERE =
      Compiled.source("fn f() {}").result().source().program().functions().get(0).site().span();

  final Graph graph = new Graph(Long.SIZE, Site.at(NOWHERE));
  final Node x;
  final Node y;

  /** Its bytes at the offsets 0 and 1 are the two inputs again. */
  final AccessStream memory = new AccessStream(Optional.empty(), Sum.constant(0), 2);

  private final int bits;
  private final Map<Node, long[]> tables = new HashMap<>();

  TruthTables(int bits) {
    this.bits = bits;
    this.x = input("x", 1);
    this.y = input("y", 0);
  }

  private Node input(String name, long step) {
    Place.Var place = CodeBuffer.register(name, Type.Word.U8, NOWHERE);
    return graph.node(
        Op.INPUT, bits, new Node.Input(place, WordRange.whole(bits, false), step, false));
  }

  Node constant(long value) {
    return graph.constant(value, bits);
  }

  Node apply(Op op, Node left, long right) {
    return apply(op, left, graph.constant(right, left.bits));
  }

  Node apply(Op op, Node left, Node right) {
    return op.isComparison()
        ? proved(graph.compare(op, left, right), graph.node(op, Node.CONDITION, left, right))
        : proved(graph.apply(op, left, right), graph.node(op, left.bits, left, right));
  }

  Node select(Node condition, Node then, Node otherwise) {
    return proved(
        graph.select(condition, then, otherwise),
        graph.node(Op.SELECT, then.bits, condition, then, otherwise));
  }

  Node resize(Node word, int width, boolean signed) {
    Op op = width < word.bits ? Op.TRUNCATE : signed ? Op.SIGN_EXTEND : Op.ZERO_EXTEND;
    return proved(graph.resize(word, width, signed), graph.node(op, width, word));
  }

  Node proved(Node rewritten, Node literal) {
    long[] expected = values(literal);
    assertThat(rewritten.bits).isEqualTo(literal.bits);
    if (Stream.of(SHIFT_LEFT, SHIFT_RIGHT, SIGNED_SHIFT_RIGHT).anyMatch(rewritten::hasConstant)) {
      assertThat(rewritten.count()).isLessThan(rewritten.bits);
    }
    assertValues(rewritten, row -> expected[row]);
    return rewritten;
  }

  /** Compares as many low bits as the node has. */
  void assertValues(Node node, IntToLongFunction expected) {
    long[] values = values(node);
    for (int row = 0; row < values.length; row++) {
      if (values[row] != (expected.applyAsLong(row) & Node.mask(node.bits))) {
        throw new AssertionError("%s is wrong in row %#x".formatted(node.term, row));
      }
    }
  }

  /** Row number {@code x + (y << bits)} has the value for those inputs. */
  long[] values(Node node) {
    if (!tables.containsKey(node)) {
      long[][] operands = node.operands.stream().map(this::values).toArray(long[][]::new);
      long[] values = new long[1 << (2 * bits)];
      long least = node.term.range().min().longValue();
      long span = node.term.range().max().longValue() - least;
      for (int row = 0; row < values.length; row++) {
        values[row] =
            Node.mask(node.bits)
                & (operands.length == 0 ? leaf(node, row) : operation(node, operands, row));
        if (Long.compareUnsigned((values[row] - least) & Node.mask(node.bits), span) > 0) {
          throw new AssertionError(
              "%s leaves %s in row %#x".formatted(node.term, node.term.range(), row));
        }
      }
      tables.put(node, values);
    }
    return tables.get(node);
  }

  private long leaf(Node node, int row) {
    if (node.detail instanceof Node.Loaded load) {
      return bytes(
          node, at -> load.offsets().get(at) < 0 ? 0 : row >> (8 * load.offsets().get(at)));
    }
    return node.isConstant() ? node.value() : node.equals(x) ? row : row >> bits;
  }

  private static long bytes(Node node, IntToLongFunction each) {
    long word = 0;
    for (int at = 0; at < node.bits / 8; at++) {
      word |= (each.applyAsLong(at) & 0xff) << (8 * at);
    }
    return word;
  }

  /** Products and averages are right for words of up to 32 bits. */
  private static long operation(Node node, long[][] operands, int row) {
    int width = node.left().bits;
    long a = operands[0][row];
    long b = operands[operands.length - 1][row];
    long signedA = a << -width >> -width;
    long signedB = b << -width >> -width;
    boolean shiftsOut = Long.compareUnsigned(b, width) >= 0;
    return switch (node.op) {
      case ADD -> a + b;
      case SUBTRACT -> a - b;
      case MULTIPLY -> a * b;
      case HIGH_PRODUCT -> (a * b) >>> width;
      case SIGNED_HIGH_PRODUCT -> (signedA * signedB) >> width;
      case AVERAGE -> (a + b + 1) >> 1;
      case AND -> a & b;
      case OR -> a | b;
      case XOR -> a ^ b;
      case SHIFT_LEFT -> shiftsOut ? 0 : a << b;
      case SHIFT_RIGHT -> shiftsOut ? 0 : a >>> b;
      case SIGNED_SHIFT_RIGHT -> signedA >> (shiftsOut ? width - 1 : b);
      case MIN -> Long.compareUnsigned(a, b) < 0 ? a : b;
      case MAX -> Long.compareUnsigned(a, b) < 0 ? b : a;
      case SIGNED_MIN -> Math.min(signedA, signedB);
      case SIGNED_MAX -> Math.max(signedA, signedB);
      case EQUAL -> a == b ? -1 : 0;
      case GREATER -> Long.compareUnsigned(a, b) > 0 ? -1 : 0;
      case SIGNED_GREATER -> signedA > signedB ? -1 : 0;
      case SELECT -> a != 0 ? operands[1][row] : b;
      case PERMUTE ->
          bytes(node, at -> a >> (8 * ((Node.ByteOrder) node.detail).sources().get(at)));
      case ZERO_EXTEND, TRUNCATE -> a;
      case SIGN_EXTEND -> signedA;
      case LOOKUP -> bytes(node, at -> ((Node.KnownTable) node.detail).at((int) a + at));
      case TABLE_BYTES -> {
        Node.KnownTable table = (Node.KnownTable) node.detail;
        yield bytes(node, at -> table.at((int) (a >> (8 * at) & 0x7f) % table.bytes()));
      }
      case CONSTANT, INPUT, LOAD, PRIVATE -> throw new AssertionError("a leaf with operands");
    };
  }
}
