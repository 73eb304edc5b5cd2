package org.loops.dsl.interpreter;

import java.math.BigInteger;
import org.loops.dsl.ir.Type;
import org.loops.dsl.term.TwosComplement;

/** What an expression gives. */
public sealed interface RuntimeValue permits RuntimeValue.Numeric, RuntimeValue.Truth, Bytes {
  /** An {@code int}, or the bits of a word read as unsigned. */
  record Numeric(BigInteger value) implements RuntimeValue {}

  /** A {@code bool}. */
  record Truth(boolean value) implements RuntimeValue {}

  /** What a place of that type keeps of this value: for a word, the low bits. */
  default RuntimeValue cutTo(Type type) {
    return this instanceof Numeric number && type instanceof Type.Word word
        ? new Numeric(TwosComplement.unsigned(number.value(), word.bits()))
        : this;
  }
}
