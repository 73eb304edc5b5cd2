package org.loops.dsl.tests.harness;

import java.math.BigInteger;
import java.util.HexFormat;

/** What a test passes to a compiled function. */
public sealed interface Argument {
  /** A word or a vector. It is cut to the parameter's width, and may be negative. */
  record Word(BigInteger value) implements Argument {
    @Override
    public String toString() {
      return value.toString();
    }
  }

  /** The address of these bytes, which lie between unmapped pages. */
  record Buffer(String hex) implements Argument {
    @Override
    public String toString() {
      return '"' + hex + '"';
    }
  }

  static Argument of(long value) {
    return of(BigInteger.valueOf(value));
  }

  static Argument of(BigInteger value) {
    return new Word(value);
  }

  static Argument of(byte[] bytes) {
    return new Buffer(HexFormat.of().formatHex(bytes));
  }
}
