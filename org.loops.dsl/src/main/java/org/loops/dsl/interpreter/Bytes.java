package org.loops.dsl.interpreter;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/** The content of an array, in which each byte may be without a value. */
public final class Bytes implements RuntimeValue {
  /** Marks a cell that holds a byte, so that a new cell holds none. */
  private static final int SET = 0x100;

  private final short[] cells;

  private Bytes(short[] cells) {
    this.cells = cells;
  }

  static Bytes unset(int length) {
    return new Bytes(new short[length]);
  }

  public static Bytes of(byte[] bytes) {
    Bytes all = unset(bytes.length);
    for (int at = 0; at < bytes.length; at++) {
      all.set(at, bytes[at]);
    }
    return all;
  }

  /** The low bytes of a number, least significant first. */
  static Bytes of(BigInteger number, int length) {
    Bytes all = unset(length);
    byte[] highFirst = number.toByteArray();
    byte sign = (byte) (number.signum() < 0 ? -1 : 0);
    for (int at = 0; at < length; at++) {
      all.set(at, at < highFirst.length ? highFirst[highFirst.length - 1 - at] : sign);
    }
    return all;
  }

  /** The cells of an array, each of that many bytes. */
  static Bytes of(List<BigInteger> numbers, int width) {
    Bytes all = unset(numbers.size() * width);
    for (int index = 0; index < numbers.size(); index++) {
      all.paste(index * width, of(numbers.get(index), width));
    }
    return all;
  }

  public int length() {
    return cells.length;
  }

  /** The byte as an unsigned number, if it has a value. */
  public OptionalInt get(int at) {
    return cells[at] == 0 ? OptionalInt.empty() : OptionalInt.of(cells[at] - SET);
  }

  void set(int at, byte value) {
    cells[at] = (short) (SET + Byte.toUnsignedInt(value));
  }

  Bytes slice(int from, int length) {
    return new Bytes(Arrays.copyOfRange(cells, from, from + length));
  }

  void paste(int at, Bytes part) {
    System.arraycopy(part.cells, 0, cells, at, part.cells.length);
  }

  /** Takes over one byte of the other, or its lack of a value. */
  void paste(int at, Bytes other, int from) {
    cells[at] = other.cells[from];
  }

  /** The first byte that has no value. */
  OptionalInt firstUnset() {
    return IntStream.range(0, cells.length).filter(at -> cells[at] == 0).findFirst();
  }

  /** The first byte in which they differ. */
  OptionalInt mismatch(Bytes other) {
    int at = Arrays.mismatch(cells, other.cells);
    return at < 0 ? OptionalInt.empty() : OptionalInt.of(at);
  }

  Bytes reversed() {
    Bytes reversed = unset(cells.length);
    for (int at = 0; at < cells.length; at++) {
      reversed.cells[cells.length - 1 - at] = cells[at];
    }
    return reversed;
  }

  /** All the bytes as one little-endian number, if each has a value. */
  Optional<BigInteger> number() {
    byte[] highFirst = new byte[cells.length];
    for (int at = 0; at < cells.length; at++) {
      if (cells[at] == 0) {
        return Optional.empty();
      }
      highFirst[cells.length - 1 - at] = (byte) cells[at];
    }
    return Optional.of(new BigInteger(1, highFirst));
  }

  /** Two hexadecimal digits for each byte, or {@code ??} for one without a value. */
  @Override
  public String toString() {
    StringBuilder digits = new StringBuilder();
    for (short cell : cells) {
      digits.append(cell == 0 ? "??" : HexFormat.of().toHexDigits((byte) cell));
    }
    return digits.toString();
  }
}
