package org.loops.dsl.tests.loops;

import java.math.BigInteger;
import org.loops.dsl.ir.Type;
import org.loops.dsl.term.TwosComplement;

/** A running hash of the values that a loop visits, in Jasmin and in the model. */
final class Digest {
  static final String DECLARATIONS = "reg u64 digest = 0;  reg u64 widened;";

  private long value;

  /** Statements that add a variable's bits to {@code digest}. */
  static String add(String variable, Type.Word type) {
    String bits =
        type.flavour() == Type.Flavour.PLAIN
            ? variable
            : "(%du)%s".formatted(type.bits(), variable);
    return "reg u%d %s_bits = %s;  widened = (64u)%s_bits;"
            .formatted(type.bits(), variable, bits, variable)
        + "  digest *= 31;  digest += widened;  digest += 1;";
  }

  void add(BigInteger number, Type.Word type) {
    value = 31 * value + TwosComplement.unsigned(number, type.bits()).longValue() + 1;
  }

  BigInteger value() {
    return TwosComplement.unsigned(BigInteger.valueOf(value), Long.SIZE);
  }
}
