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

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.loops.dsl.lowering.vector.graph.Node;
import org.loops.dsl.lowering.vector.graph.Node.Op;
import org.loops.dsl.lowering.vector.graph.Quotients;
import org.loops.dsl.x86.vector.HighHalves;
import org.loops.dsl.x86.vector.Narrowing;

/**
 * Proves the vectoriser's rewrite rules on all values of small words. {@link TruthTables} checks
 * each step, so the assertions here only show that a rule has applied.
 */
class GraphRulesTest {
  private static final List<Op> BINARY = List.copyOf(EnumSet.range(ADD, SIGNED_GREATER));

  private final TruthTables small = new TruthTables(4);
  private final Node x = small.x;
  private final Node y = small.y;

  @Test
  void everyOperationOnEveryOtherKeepsItsValue() {
    TruthTables tiny = new TruthTables(3);
    List<Node> leaves = new ArrayList<>(List.of(tiny.x, tiny.y));
    IntStream.range(0, 8).mapToObj(tiny::constant).forEach(leaves::add);
    Set<Node> inner = new LinkedHashSet<>(leaves);
    for (Op op : BINARY) {
      leaves.forEach(leaf -> inner.add(tiny.apply(op, tiny.x, leaf)));
    }
    inner.removeIf(node -> node.bits == Node.CONDITION);
    for (Op op : BINARY) {
      inner.forEach(left -> leaves.forEach(right -> tiny.apply(op, left, right)));
    }
    assertThat(inner.size()).isGreaterThan(80);
  }

  @Test
  void constantsAndInvariantsGroup() {
    for (Op op : List.of(ADD, MULTIPLY, AND, OR, XOR)) {
      assertThat(small.apply(op, small.apply(op, x, 5), 6).left()).isEqualTo(x);
    }
    for (Op op : List.of(SHIFT_LEFT, SHIFT_RIGHT)) {
      assertThat(small.apply(op, small.apply(op, x, 1), 2).left()).isEqualTo(x);
    }
    assertThat(small.apply(MULTIPLY, small.apply(MULTIPLY, x, y), y).left()).isEqualTo(x);
  }

  @Test
  void operationsWithAConstantTakeOneForm() {
    assertThat(small.apply(SUBTRACT, x, 3).op).isEqualTo(ADD);
    assertThat(small.apply(MULTIPLY, x, 4).op).isEqualTo(SHIFT_LEFT);
    assertThat(small.apply(SIGNED_SHIFT_RIGHT, small.apply(AND, x, 7), 1).op)
        .isEqualTo(SHIFT_RIGHT);
    assertThat(small.apply(SIGNED_SHIFT_RIGHT, x, 9).count()).isEqualTo(3);
    assertThat(small.apply(SHIFT_LEFT, small.apply(AND, x, 3), 2).left()).isEqualTo(x);
  }

  @Test
  void twoChangesOfWidthAreOne() {
    for (Node word : List.of(x, small.apply(AND, x, 3), small.apply(SIGNED_SHIFT_RIGHT, x, 2))) {
      for (int signs = 0; signs < 4; signs++) {
        for (int first = 2; first <= 6; first++) {
          for (int second = 2; second <= 6; second++) {
            small.resize(small.resize(word, first, signs % 2 == 0), second, signs < 2);
          }
        }
      }
    }
    assertThat(small.resize(small.resize(x, 8, true), 4, false)).isEqualTo(x);
    assertThat(small.resize(small.resize(x, 8, false), 16, true).left()).isEqualTo(x);
  }

  @Test
  void choicesBecomeExtremaAndDistances() {
    Node up = small.apply(SUBTRACT, x, y);
    Node down = small.apply(SUBTRACT, y, x);
    for (Op op : List.of(GREATER, SIGNED_GREATER)) {
      Node greater = small.apply(op, x, y);
      Op maximum = Op.extremum(false, op.isSigned());
      assertThat(small.select(greater, x, y).op).isEqualTo(maximum);
      assertThat(small.select(small.graph.not(greater), x, y).op)
          .isEqualTo(Op.extremum(true, op.isSigned()));
      assertThat(small.select(greater, up, down).left().op).isEqualTo(maximum);
      assertThat(small.select(greater, down, up).op).isEqualTo(Op.SELECT);
      Node wide =
          small.apply(op, small.resize(x, 8, op.isSigned()), small.resize(y, 8, op.isSigned()));
      assertThat(small.select(wide, x, y).op).isEqualTo(maximum);
    }
    Node difference = small.apply(SUBTRACT, small.resize(x, 8, false), small.resize(y, 8, false));
    Node zero = small.graph.constant(0, 8);
    Node negated = small.graph.negate(difference);
    assertThat(
            small
                .select(small.apply(SIGNED_GREATER, zero, difference), negated, difference)
                .fits(4, false))
        .isTrue();
    assertThat(
            small
                .select(small.apply(SIGNED_GREATER, difference, zero), difference, negated)
                .fits(4, false))
        .isTrue();
  }

  @Test
  void aConditionalSubtractionIsAMinimum() {
    assertThat(small.select(small.apply(GREATER, y, x), x, small.apply(SUBTRACT, x, y)).op)
        .isEqualTo(MIN);
    for (int most = 0; most < 15; most++) {
      Node reduced = small.apply(SUBTRACT, x, most + 1);
      assertThat(small.select(small.apply(GREATER, x, most), reduced, x).op).isEqualTo(MIN);
    }
  }

  @Test
  void choicesOfConditionsAndOfConstantsAreLogic() {
    Node greater = small.apply(GREATER, x, y);
    Node equal = small.apply(EQUAL, x, 3);
    assertThat(small.select(greater, equal, small.apply(EQUAL, y, 1)).op).isEqualTo(OR);
    Node choice = small.select(greater, small.constant(1), small.constant(0));
    assertThat(small.apply(EQUAL, choice, 1)).isEqualTo(greater);
  }

  @Test
  void bytesThatAreShiftedTogetherAreOneLoad() {
    TruthTables bytes = new TruthTables(8);
    Node low = bytes.resize(bytes.graph.load(bytes.memory, List.of(0)), 32, false);
    Node high = bytes.resize(bytes.graph.load(bytes.memory, List.of(1)), 32, false);
    for (Op op : List.of(OR, XOR, ADD)) {
      Node word = bytes.apply(op, low, bytes.apply(SHIFT_LEFT, high, 16));
      Node swapped =
          bytes.graph.node(Op.PERMUTE, 32, new Node.ByteOrder(List.of(3, 2, 1, 0)), word);
      assertThat(bytes.proved(bytes.graph.permute(word, at -> 3 - at), swapped).op).isEqualTo(LOAD);
      assertThat(bytes.resize(bytes.apply(SHIFT_RIGHT, word, 8), 16, false).op).isEqualTo(LOAD);
    }
    assertThat(bytes.apply(ADD, low, high).op).isEqualTo(ADD);
  }

  @Test
  void aDivisionIsAProduct() {
    TruthTables bytes = new TruthTables(8);
    Node word = bytes.graph.load(bytes.memory, List.of(0, 1));
    for (int divisor : List.of(1, 3, 7, 8, 10, 255, 3329, 0x7fff, -1, -7, -8, -0x8000)) {
      Node constant = bytes.graph.constant(divisor, 16);
      bytes.assertValues(
          Quotients.of(bytes.graph, word, constant, false).orElseThrow(),
          row -> row / (divisor & 0xffff));
      bytes.assertValues(
          Quotients.of(bytes.graph, word, constant, true).orElseThrow(),
          row -> (short) row / divisor);
    }
  }

  @Test
  void aHighHalfNeedsNoWholeWord() {
    TruthTables bytes = new TruthTables(8);
    Node a = bytes.x;
    Node b = bytes.y;
    Node product = bytes.apply(MULTIPLY, signedHalf(bytes, a), signedHalf(bytes, b));
    // As in a Montgomery reduction: 3 * 11 is 1 modulo 16, so the low halves cancel.
    Node quotient = signedHalf(bytes, bytes.apply(MULTIPLY, product, 11));
    List<Node> words =
        new ArrayList<>(
            List.of(
                product,
                signedHalf(bytes, a),
                bytes.apply(AND, a, 15),
                bytes.apply(SUBTRACT, product, bytes.apply(MULTIPLY, quotient, 3)),
                bytes.apply(ADD, product, bytes.apply(MULTIPLY, quotient, -3))));
    for (Op op : List.of(ADD, SUBTRACT, MULTIPLY, AND, OR, XOR)) {
      words.add(bytes.apply(op, a, b));
    }
    for (Op op : List.of(SHIFT_LEFT, SHIFT_RIGHT, SIGNED_SHIFT_RIGHT)) {
      words.addAll(List.of(bytes.apply(op, a, 1), bytes.apply(op, a, 5)));
    }
    HighHalves halves = new HighHalves(bytes.graph, new Narrowing(bytes.graph, 0));
    for (Node word : words) {
      long[] whole = bytes.values(word);
      bytes.assertValues(halves.high(word, 8), row -> whole[row] >> 4);
    }
    assertThat(halves.high(product, 8).op).isEqualTo(Op.SIGNED_HIGH_PRODUCT);
    assertThat(halves.high(words.get(4), 8).op).isEqualTo(SUBTRACT);
  }

  private static Node signedHalf(TruthTables tables, Node word) {
    return tables.resize(tables.resize(word, 4, false), 8, true);
  }

  @Test
  void narrowingKeepsTheLowBits() {
    for (boolean signed : List.of(false, true)) {
      Node a = small.resize(x, 32, signed);
      Node b = small.resize(y, 32, signed);
      Node large = small.apply(MULTIPLY, a, 0x9e3779b1L);
      Node other = small.apply(MULTIPLY, b, 0x7feb352dL);
      List<Node> words = new ArrayList<>();
      for (List<Node> pair : List.of(List.of(a, b), List.of(large, other), List.of(large, a))) {
        words.addAll(operations(pair.get(0), pair.get(1)));
      }
      for (int split : List.of(0, 32)) {
        Narrowing narrowing = new Narrowing(small.graph, split);
        for (Node word : words) {
          long[] whole = small.values(word);
          for (int bits : List.of(8, 16, 32)) {
            small.assertValues(narrowing.low(word, bits), row -> whole[row]);
          }
        }
      }
    }
  }

  private List<Node> operations(Node left, Node right) {
    Node sum = small.apply(ADD, left, right);
    List<Node> words = new ArrayList<>(List.of(small.graph.permute(sum, at -> 3 - at)));
    for (Op op : List.of(SUBTRACT, MULTIPLY, XOR, MIN, MAX, SIGNED_MIN, SIGNED_MAX)) {
      words.add(small.apply(op, left, right));
    }
    for (Op op : List.of(SHIFT_LEFT, SHIFT_RIGHT, SIGNED_SHIFT_RIGHT)) {
      words.add(small.apply(op, left, small.apply(AND, right, 31)));
      IntStream.of(3, 12, 20).forEach(count -> words.add(small.apply(op, sum, count)));
    }
    for (Op op : List.of(EQUAL, GREATER, SIGNED_GREATER)) {
      Node holds = small.apply(op, left, right);
      Node neither = small.apply(AND, small.graph.not(holds), small.graph.isSet(sum));
      words.add(small.select(holds, sum, small.graph.constant(0, 32)));
      words.add(small.select(neither, sum, left));
      words.add(small.apply(SHIFT_RIGHT, small.select(small.apply(op, sum, left), sum, right), 16));
    }
    return words;
  }

  @Test
  void anAverageAndAnAlphabetStayInBytes() {
    TruthTables bytes = new TruthTables(8);
    Narrowing narrowing = new Narrowing(bytes.graph, 0);
    Node sum = bytes.apply(ADD, bytes.resize(bytes.x, 32, false), bytes.resize(bytes.y, 32, false));
    Node mean = bytes.apply(SHIFT_RIGHT, bytes.apply(ADD, sum, 1), 1);
    assertThat(bytes.proved(narrowing.low(mean, 8), bytes.resize(mean, 8, false)).op)
        .isEqualTo(Op.AVERAGE);

    String alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    Node.Table table = new Node.KnownTable(alphabet.chars().boxed().toList());
    Node letter = bytes.graph.node(Op.LOOKUP, 8, table, bytes.apply(AND, bytes.x, 63));
    assertThat(bytes.proved(narrowing.low(letter, 8), letter).op).isEqualTo(ADD);
  }
}
