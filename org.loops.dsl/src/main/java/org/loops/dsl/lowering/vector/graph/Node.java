package org.loops.dsl.lowering.vector.graph;

import com.google.common.collect.ImmutableSet;
import com.google.common.graph.Traverser;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.loops.dsl.ir.Global;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.ir.analysis.Sum;
import org.loops.dsl.term.Term;
import org.loops.dsl.term.WordRange;

/**
 * A value that one iteration computes: a word of 8 to 64 bits, or a condition of one bit. {@link
 * Graph} makes one node for each value, so nodes are compared by identity.
 */
public final class Node {
  /** Where the width of a condition is asked for. */
  public static final int CONDITION = 1;

  /** Operands have the node's width, unless said otherwise. A shift past the width empties it. */
  public enum Op {
    CONSTANT,
    INPUT,
    LOAD,
    /** What each lane has of its own, from an earlier segment or in a private array. */
    PRIVATE,
    /** The word of a table at a byte offset. */
    LOOKUP,
    /** The bytes of a table whose offsets are the operand's bytes. */
    TABLE_BYTES,
    ADD,
    SUBTRACT,
    MULTIPLY,
    HIGH_PRODUCT,
    SIGNED_HIGH_PRODUCT,
    /** Of unsigned words, rounded up. */
    AVERAGE,
    AND,
    OR,
    XOR,
    SHIFT_LEFT,
    SHIFT_RIGHT,
    SIGNED_SHIFT_RIGHT,
    MIN,
    MAX,
    SIGNED_MIN,
    SIGNED_MAX,
    /** A comparison is a condition, or else all ones or all zeros at its operands' width. */
    EQUAL,
    GREATER,
    SIGNED_GREATER,
    /** The second operand if the first, a comparison's result, holds. Otherwise the third. */
    SELECT,
    /** The operand's bytes in another order. */
    PERMUTE,
    ZERO_EXTEND,
    SIGN_EXTEND,
    TRUNCATE;

    public boolean isComparison() {
      return this == EQUAL || this == GREATER || this == SIGNED_GREATER;
    }

    public boolean isBitwise() {
      return this == AND || this == OR || this == XOR;
    }

    public boolean isExtremum() {
      return this == MIN || this == MAX || this == SIGNED_MIN || this == SIGNED_MAX;
    }

    public boolean isMinimum() {
      return this == MIN || this == SIGNED_MIN;
    }

    public boolean isSigned() {
      return switch (this) {
        case SIGNED_HIGH_PRODUCT, SIGNED_SHIFT_RIGHT, SIGNED_MIN, SIGNED_MAX -> true;
        case SIGNED_GREATER, SIGN_EXTEND -> true;
        default -> false;
      };
    }

    boolean isCommutative() {
      return switch (this) {
        case ADD, MULTIPLY, HIGH_PRODUCT, SIGNED_HIGH_PRODUCT, EQUAL -> true;
        default -> isBitwise() || isExtremum();
      };
    }

    public static Op extremum(boolean minimum, boolean signed) {
      return minimum ? (signed ? SIGNED_MIN : MIN) : (signed ? SIGNED_MAX : MAX);
    }

    public static Op shiftRight(boolean signed) {
      return signed ? SIGNED_SHIFT_RIGHT : SHIFT_RIGHT;
    }
  }

  /** What a node has besides its operands. */
  sealed interface Detail {}

  /** For most operations. */
  record None() implements Detail {}

  /** A constant, extended with zeros. */
  record Known(long value) implements Detail {}

  /**
   * What a variable, or a cell of a register array, holds when the iteration begins.
   *
   * @param step what each iteration adds to it
   * @param carried whether the iteration before has changed it in some other way
   */
  public record Input(Place.Named place, WordRange range, long step, boolean carried)
      implements Detail {}

  /** Bytes of memory, low byte first, each at an offset from the stream's base or {@link #ZERO}. */
  public record Loaded(AccessStream stream, List<Integer> offsets) implements Detail {
    public static final int ZERO = Integer.MIN_VALUE;

    /** How many bytes come before the zeros at the top. */
    public int significant() {
      int count = offsets.size();
      while (count > 0 && offsets.get(count - 1) == ZERO) {
        count--;
      }
      return count;
    }

    /** Whether this is what one load of a word gives, perhaps extended with zeros. */
    public boolean isWord() {
      return Integer.bitCount(significant()) == 1
          && IntStream.range(0, significant()).allMatch(k -> offsets.get(k) == offsets.get(0) + k);
    }
  }

  /** What a private variable holds when the segment begins. */
  public record PrivateWord(Variable variable) implements Detail {}

  /**
   * A cell of a private array, at a byte offset that all lanes share.
   *
   * @param version the number of the segment's last store that it may see, or 0
   */
  public record PrivateCell(Variable array, Sum<Node> offset, int bytes, int version)
      implements Detail {
    /** How many cells the array has. */
    public int count() {
      return ((Type.Array) array.type()).bytes() / bytes;
    }

    public boolean mayBe(PrivateCell other) {
      return array.equals(other.array)
          && (offset.equals(other.offset) || !offset.terms().equals(other.offset.terms()));
    }
  }

  /** The statement that a node was made for, and the name of the variable that this sets. */
  public record Origin(Optional<String> name, Site site) {}

  /** What a look-up reads. */
  public sealed interface Table extends Detail {
    int bytes();
  }

  /** An array that the loop does not write, from a constant byte offset on. */
  public record StoredTable(AccessStream stream, int offset, int bytes) implements Table {}

  /** The bytes of a global. */
  public record KnownTable(List<Integer> contents) implements Table {
    public static KnownTable of(Global global, int offset, int bytes) {
      IntStream all = IntStream.range(offset, offset + bytes);
      return new KnownTable(all.mapToObj(at -> global.read(at, 1).intValue()).toList());
    }

    @Override
    public int bytes() {
      return contents.size();
    }

    /** Gives 0 outside the table. */
    public int at(int index) {
      return index >= 0 && index < contents.size() ? contents.get(index) : 0;
    }
  }

  /** For each byte of the result, the byte of the operand that it is. */
  public record ByteOrder(List<Integer> sources) implements Detail {}

  public final Op op;
  public final int bits;
  public final List<Node> operands;
  public final Detail detail;

  /** In the order of making, which orders the operands of commutative operations. */
  public final int id;

  /** Whether the value may differ from iteration to iteration. */
  public final boolean varies;

  public final boolean readsMemory;

  /** Whether it depends on a load that moves. */
  public final boolean readsData;

  /** The carried inputs that it depends on. */
  public final Set<Node> carried;

  /** What it computes. */
  public final Term term;

  public final Origin origin;

  Node(Op op, int bits, List<Node> operands, Detail detail, int id, Term term, Origin origin) {
    this.origin = origin;
    this.term = term;
    this.op = op;
    this.bits = bits;
    this.operands = operands;
    this.detail = detail;
    this.id = id;
    this.varies =
        op == Op.PRIVATE
            || operands.stream().anyMatch(each -> each.varies)
            || (detail instanceof Input input && (input.carried() || input.step() != 0))
            || (detail instanceof Loaded load && load.stream().stride() != 0);
    this.readsMemory =
        op == Op.LOAD || op == Op.LOOKUP || operands.stream().anyMatch(each -> each.readsMemory);
    this.readsData =
        op == Op.PRIVATE
            || (op == Op.LOAD && varies)
            || operands.stream().anyMatch(each -> each.readsData);
    this.carried = new LinkedHashSet<>();
    operands.forEach(each -> carried.addAll(each.carried));
    if (detail instanceof Input input && input.carried()) {
      carried.add(this);
    }
  }

  public Node left() {
    return operands.get(0);
  }

  public Node right() {
    return operands.get(1);
  }

  public boolean isConstant() {
    return op == Op.CONSTANT;
  }

  /** Whether this is the constant that has the low bits of the number. */
  public boolean is(long number) {
    return isConstant() && term.is(number);
  }

  public long value() {
    return ((Known) detail).value();
  }

  long signedValue() {
    return term.value(true).longValue();
  }

  /** Whether this is that operation with a constant on its right. */
  public boolean hasConstant(Op wanted) {
    return op == wanted && right().isConstant();
  }

  /** The constant count of a shift, which is less than its width. */
  public int count() {
    return (int) right().value();
  }

  public boolean isNegation() {
    return op == Op.XOR && right().is(-1);
  }

  public WordRange range(boolean signed) {
    return term.range(signed);
  }

  /** Whether extending so many low bits gives the value back. */
  public boolean fits(int width, boolean signed) {
    return width >= bits || range(signed).fits(width, signed);
  }

  /** The narrowest lane, of at least that many bits, that it {@link #fits}. */
  public int lane(int least, boolean signed) {
    int width = least;
    while (!fits(width, signed)) {
      width *= 2;
    }
    return width;
  }

  /** Whether it, or an address in it, is computed from one of the variables. */
  public boolean reads(Set<Variable> variables) {
    return reachable(List.of(this)).stream()
        .anyMatch(
            node ->
                node.detail instanceof Loaded load
                    ? load.stream().array().filter(variables::contains).isPresent()
                        || load.stream().base().terms().keySet().stream()
                            .anyMatch(term -> term.reads(variables))
                    : node.detail instanceof Input input
                        && variables.contains(input.place().variable()));
  }

  public static long mask(int bits) {
    return -1L >>> -bits;
  }

  /** The nodes that the roots are computed from, and the roots themselves. */
  public static Set<Node> reachable(Collection<Node> roots) {
    return ImmutableSet.copyOf(Traverser.<Node>forGraph(node -> node.operands).breadthFirst(roots));
  }
}
