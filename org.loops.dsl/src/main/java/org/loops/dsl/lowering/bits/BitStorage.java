package org.loops.dsl.lowering.bits;

import java.util.ArrayList;
import java.util.List;
import org.loops.dsl.arch.AddressModes;
import org.loops.dsl.arch.Target;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.BitLayout;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Type.Word;
import org.loops.dsl.ir.Values;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.lowering.block.LoweredBlock;

/** What a pattern is matched against or built into, seen as the bytes of the pattern's stream. */
sealed interface BitStorage {
  /** Bytes in memory, which a load or a store may cut anywhere. */
  sealed interface InMemory extends BitStorage {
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
  record AtAddress(Expr address, Word pointer, Span span) implements InMemory {
    @Override
    public Place word(int offset, int bytes) {
      Expr moved =
          offset == 0 ? address : Values.apply(BinaryOp.ADD, address, Expr.word(offset, pointer));
      return new Place.Memory(moved, Word.of(8 * bytes), false, span);
    }
  }

  /**
   * One word, or the cells of a register array: they are read and written only in limbs.
   *
   * @param lowFirst whether the stream starts at the low byte of a word
   */
  record InWords(List<Expr> words, boolean lowFirst) implements BitStorage {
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
  static BitStorage of(Expr value, BitLayout.Order order, LoweredBlock out) {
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
      List<Expr> cells = new ArrayList<>();
      for (int at = 0; at < type.length(); at++) {
        Expr index = Values.plus(slice.index(), Expr.integer(at));
        cells.add(
            new Place.Element(slice.variable(), index, type.element(), true, false, slice.span()));
      }
      return new InWords(cells, true);
    }
    AddressModes modes = out.target().addressModes();
    Expr index =
        Values.isAddressable(slice.index(), out.pointer())
            ? slice.index()
            : held("index", slice.index(), out);
    Expr start = Values.times(index, Expr.integer(slice.scale()));
    if (!modes.scales().contains((long) slice.scale()) && !Values.isStatic(start)) {
      start = held("offset", start, out);
    }
    Variable array = slice.variable();
    if (array.storage() == Storage.GLOBAL
        && !modes.indexesGlobals()
        && !Values.isStatic(slice.index())) {
      Place.Var pointer = out.site().variable("table", array.type(), Storage.REG_PTR);
      out.assign(pointer, array.at(slice.span()));
      array = pointer.variable();
    }
    return new InArray(array, start, slice.span());
  }

  private static Expr held(String name, Expr integer, LoweredBlock out) {
    return Values.asInt(out.hold(name, Values.asAddress(integer, out.pointer())));
  }

  /** For {@code [address]}, which is computed once unless an addressing mode can do it. */
  static BitStorage at(Expr address, LoweredBlock out) {
    List<Long> factors = new ArrayList<>();
    boolean isMode =
        addFactors(address, out.target(), factors) && out.target().addressModes().takes(factors);
    return new AtAddress(
        isMode ? address : out.hold("address", address), out.pointer(), out.span());
  }

  /** Adds the factor of each register in a sum, unless it has a term of some other form. */
  private static boolean addFactors(Expr sum, Target target, List<Long> factors) {
    if (Values.isStatic(sum) && !Values.isWideConstant(sum, target)) {
      return true;
    }
    if (sum instanceof Expr.Convert convert && convert.operand().type() instanceof Word word) {
      return word.bits() == target.pointerBits() && addFactors(convert.operand(), target, factors);
    }
    if (!(sum instanceof Expr.Binary node)) {
      return Values.isRegister(sum) && factors.add(1L);
    }
    if (node.op() == BinaryOp.ADD) {
      return addFactors(node.left(), target, factors) && addFactors(node.right(), target, factors);
    }
    return node.op() == BinaryOp.MULTIPLY
        && node.operands().stream().anyMatch(Values::isRegister)
        && (Values.isRegister(node.left()) ? node.right() : node.left())
            instanceof Expr.Constant scale
        && factors.add(scale.value().longValue());
  }
}
