package org.loops.dsl.lowering;

import java.util.List;
import java.util.stream.IntStream;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.BitLayout;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Type.Word;
import org.loops.dsl.ir.Values;
import org.loops.dsl.ir.Variable;

/** What a pattern is matched against or built into, seen as the bytes of the pattern's stream. */
sealed interface BitCarrier {
  /** Bytes in memory, which a load or a store may cut anywhere. */
  sealed interface InMemory extends BitCarrier {
    Place word(int offset, int bytes);
  }

  /** The bytes of an array from an {@code int} offset on. */
  record InArray(Variable array, Expr start, Span span) implements InMemory {
    @Override
    public Place word(int offset, int bytes) {
      return new Place.Element(array, at(offset), Word.of(8 * bytes), false, false, span);
    }

    Place slice(int offset, Type.Array type) {
      return new Place.Slice(array, at(offset), type, false, span);
    }

    private Expr at(int offset) {
      return Values.plus(start, Expr.integer(offset));
    }
  }

  /** The bytes from an address on. */
  record AtAddress(Expr address, Span span) implements InMemory {
    @Override
    public Place word(int offset, int bytes) {
      Expr moved =
          offset == 0 ? address : Values.apply(BinaryOp.ADD, address, Expr.word(offset, Word.U64));
      return new Place.Memory(moved, Word.of(8 * bytes), false, span);
    }
  }

  /**
   * One word, or the cells of a register array: they are read and written only in limbs.
   *
   * @param lowFirst false for a word that the stream enters at its top
   */
  record InWords(List<Expr> words, boolean lowFirst) implements BitCarrier {
    int wordBytes() {
      return ((Word) words.get(0).type()).bytes();
    }

    /** The limb that holds a byte of the stream. */
    BitWindow windowAt(int offset) {
      int bytes = Math.min(Long.BYTES, wordBytes());
      return new BitWindow(offset - offset % bytes, bytes, lowFirst, 0);
    }

    Expr wordOf(BitWindow window) {
      return words.get(window.start() / wordBytes());
    }

    int limbOf(BitWindow window) {
      int inWord = window.start() % wordBytes();
      return (lowFirst ? inWord : wordBytes() - 1 - inWord) / Long.BYTES;
    }
  }

  /** For a word, an array or a slice. Adds the code that all accesses share. */
  static BitCarrier of(Expr value, BitLayout.Order order, LoweredBlock out) {
    if (value.type() instanceof Word) {
      return new InWords(List.of(value), order == BitLayout.Order.LSB);
    }
    Place.Named whole = (Place.Named) value;
    Type.Array type = (Type.Array) whole.type();
    Place.Slice slice =
        whole instanceof Place.Slice part
            ? part
            : new Place.Slice(whole.variable(), Values.ZERO, type, true, whole.span());
    if (slice.variable().isRegisterArray()) {
      return new InWords(
          IntStream.range(0, type.length())
              .<Expr>mapToObj(
                  at ->
                      new Place.Element(
                          slice.variable(),
                          Values.plus(slice.index(), Expr.integer(at)),
                          type.element(),
                          true,
                          false,
                          slice.span()))
              .toList(),
          true);
    }
    BitSteps steps = new BitSteps(out);
    Expr start = Values.times(steps.index(slice), Expr.integer(slice.scale()));
    if (slice.scale() > Long.BYTES && !Values.isStatic(start)) {
      start = Values.asInt(out.hold("offset", Values.asAddress(start)));
    }
    return new InArray(steps.base(slice), start, slice.span());
  }

  /** For {@code [address]}, which is computed once unless an addressing mode can do it. */
  static BitCarrier at(Expr address, LoweredBlock out) {
    return new AtAddress(weight(address) <= 5 ? address : out.hold("address", address), out.span());
  }

  /** A register weighs 2 and a scaled one 3, so that a base and an index make at most 5. */
  private static int weight(Expr address) {
    if (Values.isStatic(address) && !Values.isWideConstant(address)) {
      return 0;
    }
    if (Values.isRegister(address)) {
      return 2;
    }
    if (address instanceof Expr.Convert convert
        && convert.operand().type() instanceof Word word
        && word.bits() == Long.SIZE) {
      return weight(convert.operand());
    }
    if (address instanceof Expr.Binary node && node.op() == BinaryOp.ADD) {
      return weight(node.left()) + weight(node.right());
    }
    boolean scaled =
        address instanceof Expr.Binary node
            && node.op() == BinaryOp.MULTIPLY
            && node.operands().stream().anyMatch(Values::isRegister)
            && node.operands().stream().anyMatch(BitCarrier::isScale);
    return scaled ? 3 : 6;
  }

  private static boolean isScale(Expr factor) {
    return factor instanceof Expr.Constant constant
        && constant.value().bitCount() == 1
        && constant.value().bitLength() <= 4;
  }
}
