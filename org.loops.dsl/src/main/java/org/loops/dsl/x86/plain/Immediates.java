package org.loops.dsl.x86.plain;

import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.x86.isa.X86;

/** The constants that an instruction takes. */
final class Immediates {
  private Immediates() {}

  static boolean isWideConstant(Expr value) {
    return Values.isWideConstant(value, X86.TARGET);
  }

  /** A constant that some instruction of its width does not take as an immediate. */
  static boolean isLargeConstant(Expr value) {
    return isWideConstant(value)
        || (value instanceof Expr.Constant known
            && known.type() instanceof Type.Word word
            && (word.bits() == Short.SIZE || word.bits() == Integer.SIZE)
            && known.value().testBit(word.bits() - 1));
  }

  /** The bits of a count that the processor looks at. */
  static int countMask(int bits) {
    return bits == Long.SIZE ? 63 : 31;
  }
}
