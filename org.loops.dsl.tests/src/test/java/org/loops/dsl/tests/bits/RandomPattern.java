package org.loops.dsl.tests.bits;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.loops.dsl.term.TwosComplement;

/**
 * A random pattern with its meaning, worked out on the whole stream as one number.
 *
 * <p>Field {@code k} stands for the 32 bytes at {@code 32 * k} of an array {@code v}, viewed as a
 * word of the field's type.
 */
record RandomPattern(boolean msb, int bytes, List<Field> fields) {
  static final int CELL_BYTES = 32;

  /** What a segment names. */
  enum Item {
    CELL,
    REGISTER,
    CONSTANT,
    SKIPPED
  }

  /** One segment. Only a constant's {@code bits} matter. */
  record Field(
      Item item,
      int typeBits,
      int start,
      int width,
      boolean signed,
      boolean little,
      BigInteger bits) {
    boolean isVariable() {
      return item == Item.CELL || item == Item.REGISTER;
    }
  }

  static RandomPattern of(Random random, int bytes, Set<Item> items) {
    int widest = List.of(8, 16, 32, 64, 64, 256).get(random.nextInt(6));
    boolean wholeBytes = random.nextInt(4) == 0;
    return of(
        random,
        bytes,
        items,
        start -> {
          int wanted = 1 + random.nextInt(widest);
          return wholeBytes || random.nextInt(4) == 0 ? (wanted + 7) / 8 * 8 : wanted;
        });
  }

  /** Fields of 8, 16 and 32 bits, nearly all of which start at a multiple of their width. */
  static RandomPattern ofLanes(Random random, int bytes, Set<Item> items) {
    return of(
        random,
        bytes,
        items,
        start -> {
          int wanted = 8 << random.nextInt(3);
          return random.nextInt(20) == 0 ? wanted : Integer.lowestOneBit(start | wanted);
        });
  }

  private static RandomPattern of(
      Random random, int bytes, Set<Item> items, IntUnaryOperator widthAt) {
    boolean msb = random.nextBoolean();
    List<Item> choices = new ArrayList<>(items);
    choices.addAll(List.of(Item.CELL, Item.CELL));
    List<Field> fields = new ArrayList<>();
    int start = 0;
    while (start < 8 * bytes) {
      int width = Math.min(8 * bytes - start, widthAt.applyAsInt(start));
      int typeBits =
          Math.max(
              8 << random.nextInt(random.nextInt(10) == 0 ? 6 : 4),
              Integer.highestOneBit(2 * width - 1));
      Item item = choices.get(random.nextInt(choices.size()));
      if (item == Item.REGISTER
          && fields.stream().filter(field -> field.item() == Item.REGISTER).count() == 4) {
        item = Item.CELL;
      }
      boolean little = msb && width % 8 == 0 && random.nextInt(3) == 0;
      fields.add(
          new Field(
              item,
              typeBits,
              start,
              width,
              random.nextInt(4) == 0,
              little,
              new BigInteger(width, random)));
      start += width;
    }
    return new RandomPattern(msb, bytes, fields);
  }

  int valueBytes() {
    return CELL_BYTES * fields.size();
  }

  String text() {
    StringJoiner text = new StringJoiner(", ", msb ? "#bits_msb(" : "#bits_lsb(", ")");
    for (int k = 0; k < fields.size(); k++) {
      Field field = fields.get(k);
      String item =
          switch (field.item()) {
            case CELL -> cell(k);
            case REGISTER -> "r" + k;
            case CONSTANT -> extended(field, field.bits()).toString();
            case SKIPPED -> "_";
          };
      text.add(
          (field.signed() ? "signed " : "")
              + (field.little() ? "little " : "")
              + item
              + ":"
              + field.width());
    }
    return text.toString();
  }

  /** A statement for each register, in which TYPE, REGISTER and CELL stand for its own. */
  String forRegisters(String statement) {
    return IntStream.range(0, fields.size())
        .filter(k -> fields.get(k).item() == Item.REGISTER)
        .mapToObj(
            k ->
                statement
                    .replace("TYPE", "u" + fields.get(k).typeBits())
                    .replace("REGISTER", "r" + k)
                    .replace("CELL", cell(k)))
        .collect(Collectors.joining(" "));
  }

  /** The array {@code v} after matching the stream, or nothing if a constant differs. */
  Optional<byte[]> match(byte[] stream, byte[] values) {
    byte[] after = values.clone();
    BigInteger whole = number(msb ? reversed(stream) : stream);
    for (int k = 0; k < fields.size(); k++) {
      Field field = fields.get(k);
      BigInteger bits =
          inOrder(field, TwosComplement.unsigned(whole.shiftRight(place(field)), field.width()));
      if (field.item() == Item.CONSTANT && !bits.equals(field.bits())) {
        return Optional.empty();
      }
      if (field.isVariable()) {
        int size = field.typeBits() / 8;
        System.arraycopy(bytes(extended(field, bits), size), 0, after, CELL_BYTES * k, size);
      }
    }
    return Optional.of(after);
  }

  /** The stream that holds the constants, and the low bits of the values elsewhere. */
  byte[] build(byte[] values) {
    BigInteger whole = BigInteger.ZERO;
    for (int k = 0; k < fields.size(); k++) {
      Field field = fields.get(k);
      BigInteger value =
          field.item() == Item.CONSTANT
              ? field.bits()
              : number(values).shiftRight(8 * CELL_BYTES * k);
      whole =
          whole.or(
              inOrder(field, TwosComplement.unsigned(value, field.width()))
                  .shiftLeft(place(field)));
    }
    return msb ? reversed(bytes(whole, bytes)) : bytes(whole, bytes);
  }

  static byte[] reversed(byte[] bytes) {
    byte[] result = new byte[bytes.length];
    for (int at = 0; at < bytes.length; at++) {
      result[at] = bytes[bytes.length - 1 - at];
    }
    return result;
  }

  private String cell(int k) {
    return "v.[:u" + fields.get(k).typeBits() + " " + CELL_BYTES * k + "]";
  }

  private int place(Field field) {
    return msb ? 8 * bytes - field.start() - field.width() : field.start();
  }

  private static BigInteger extended(Field field, BigInteger bits) {
    return field.signed() ? TwosComplement.signed(bits, field.width()) : bits;
  }

  private static BigInteger inOrder(Field field, BigInteger bits) {
    return field.little() ? number(reversed(bytes(bits, field.width() / 8))) : bits;
  }

  private static BigInteger number(byte[] littleEndian) {
    return new BigInteger(1, reversed(littleEndian));
  }

  private static byte[] bytes(BigInteger value, int count) {
    byte[] littleEndian = new byte[count];
    for (int at = 0; at < count; at++) {
      littleEndian[at] = value.shiftRight(8 * at).byteValue();
    }
    return littleEndian;
  }
}
