package org.loops.dsl.interpreter;

import java.math.BigInteger;
import org.loops.dsl.ir.Arithmetic;
import org.loops.dsl.ir.Type;

/** What an expression gives. */
public sealed interface Value permits Value.Numeric, Value.Truth, Bytes {
  /** An {@code int}, or the bits of a word read as unsigned. */
  record Numeric(BigInteger value) implements Value {}

  /** A {@code bool}. */
  record Truth(boolean value) implements Value {}

  static Value of(long number) {
    return new Numeric(BigInteger.valueOf(number));
  }

  /** What a place of that type keeps of this value: for a word, the low bits. */
  default Value cutTo(Type type) {
    return this instanceof Numeric number && type instanceof Type.Word word
        ? new Numeric(Arithmetic.unsigned(number.value(), word.bits()))
        : this;
  }
}
