package org.loops.dsl.ir;

import java.math.BigInteger;

/** The type of a value. */
public sealed interface Type {
  Type BOOL = new Bool();
  Type INT = new Int();

  /** Whether it is a word of more than 64 bits. A default method could deadlock class loading. */
  static boolean isVector(Type type) {
    return type instanceof Word word && word.bits() > Long.SIZE;
  }

  static boolean isSigned(Type type) {
    return type instanceof Word word && word.isSigned();
  }

  /** Whether a word is plain bits ({@code u}), or an integer that must not overflow. */
  enum Flavour {
    PLAIN,
    UNSIGNED,
    SIGNED
  }

  /** A truth value. */
  record Bool() implements Type {
    @Override
    public String toString() {
      return "bool";
    }
  }

  /** A mathematical integer: a compile-time value, or the index of an array. */
  record Int() implements Type {
    @Override
    public String toString() {
      return "int";
    }
  }

  /** A machine word of 8 to 256 bits. */
  record Word(int bits, Flavour flavour) implements Type {
    public static final Word U8 = of(8);
    public static final Word U32 = of(32);
    public static final Word U64 = of(64);
    public static final Word U128 = of(128);

    public static Word of(int bits) {
      return new Word(bits, Flavour.PLAIN);
    }

    public int bytes() {
      return bits / 8;
    }

    public boolean isSigned() {
      return flavour == Flavour.SIGNED;
    }

    public boolean isPlain() {
      return flavour == Flavour.PLAIN;
    }

    public boolean holds(BigInteger number) {
      return number.compareTo(min()) >= 0 && number.compareTo(max()) <= 0;
    }

    public BigInteger min() {
      return isSigned() ? BigInteger.ONE.shiftLeft(bits - 1).negate() : BigInteger.ZERO;
    }

    public BigInteger max() {
      return BigInteger.ONE.shiftLeft(isSigned() ? bits - 1 : bits).subtract(BigInteger.ONE);
    }

    @Override
    public String toString() {
      return (isPlain() ? "u" : isSigned() ? "si" : "ui") + bits;
    }
  }

  /** A sequence of bytes with a default view. Arrays of one size in bytes are interchangeable. */
  record Array(Word element, int length) implements Type {
    public int bytes() {
      return element.bytes() * length;
    }

    @Override
    public String toString() {
      return element + "[" + length + "]";
    }
  }
}
