package org.loops.dsl.plain.split;

import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Shapes;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;

/** Says what kind of operand an expression is, before inlining or after it. */
public final class Operands {
  private Operands() {}

  public static int bits(Expr word) {
    return ((Type.Word) word.type()).bits();
  }

  public static boolean isVector(Expr word) {
    return Type.isVector(word.type());
  }

  public static Type.Word plain(Type word) {
    return Type.Word.of(((Type.Word) word).bits());
  }

  /** Without the conversions that keep all of the low {@code bits}. */
  public static Expr stripped(Expr value, int bits) {
    return value instanceof Expr.Convert convert
            && convert.type() instanceof Type.Word to
            && convert.operand().type() instanceof Type.Word from
            && Math.min(from.bits(), to.bits()) >= bits
        ? stripped(convert.operand(), bits)
        : value;
  }

  /** A variable, or a cell of a register array, in a general or a vector register. */
  public static boolean isRegister(Expr value) {
    return value.hasStorage(Storage.REG) && !isMmx(value);
  }

  public static boolean isMmx(Expr value) {
    return value.hasStorage(Storage.REG) && ((Place.Named) value).variable().isMmx();
  }

  public static boolean isInMemory(Expr value) {
    return value instanceof Place.Memory
        || (value instanceof Place.Named
            && !value.hasStorage(Storage.REG)
            && !value.hasStorage(Storage.INLINE));
  }

  /** Whether the low {@code bits} of the value are in a register of the bank for that width. */
  public static boolean isRegister(Expr value, int bits) {
    Expr inner = stripped(value, bits);
    return isRegister(inner) && isVector(inner) == bits > Long.SIZE;
  }

  /** jasminc can read the low bits of a stack word, but not those of a cell or of {@code [p]}. */
  public static boolean isInMemory(Expr value, int bits) {
    Expr inner = stripped(value, bits);
    return isInMemory(inner) && (inner instanceof Place.Var || bits(inner) == bits);
  }

  /** With each comparison of a word with itself decided, as jasminc decides it. */
  public static Expr folded(Expr value) {
    Expr decided = decided(value);
    return decided.equals(value) ? value : Values.folded(decided);
  }

  private static Expr decided(Expr value) {
    return value instanceof Expr.Binary test
            && test.op().isComparison()
            && isSame(test.left(), test.right())
        ? Values.apply(test.op(), Values.ZERO, Values.ZERO)
        : value.mapOperands(Operands::decided);
  }

  public static boolean isSame(Expr first, Expr second) {
    return Shapes.of(first).equals(Shapes.of(second));
  }

  /** Whether a bool is made of other bools alone. */
  public static boolean isOverBools(Expr bool) {
    return !bool.contains(part -> !(part.type() instanceof Type.Bool));
  }

  /** Whether a bool is a comparison of two words or two {@code int}s. */
  public static boolean isComparison(Expr bool) {
    return bool instanceof Expr.Binary node && !(node.operandType() instanceof Type.Bool);
  }
}
