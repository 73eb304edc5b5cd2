package org.loops.dsl.arm.isa;

import static org.loops.dsl.arm.isa.ArmKind.MEMORY;
import static org.loops.dsl.arm.isa.ArmKind.MODIFIED_IMMEDIATE;
import static org.loops.dsl.arm.isa.ArmKind.REGISTER;

import java.util.Map;
import java.util.stream.IntStream;
import org.loops.dsl.arch.Form;
import org.loops.dsl.arch.Port;
import org.loops.dsl.arch.RowBuilder;

/** The operands that an operation has. */
public enum Layout {
  BINARY,
  WITH_CARRY,
  MOVE,
  COMPARISON,
  SHIFT,
  TOP_HALF,
  ADDRESS,
  CLEAR_FIELD,
  INSERT_FIELD,
  EXTRACT_FIELD,
  EXTENSION,
  ONE_REGISTER,
  TWO_REGISTERS,
  THREE_REGISTERS,
  LONG_PRODUCT,
  LONG_SUM,
  LOAD,
  STORE;

  private static final int WORD = Integer.SIZE;
  private static final Form.Kind HALF_WORD = new ArmKind.Range(0, 0xffff);

  /** Adds the words that the variant gives and takes, and the carry that it takes. */
  RowBuilder addPorts(RowBuilder row, Variant variant) {
    ArmOperation operation = variant.operation();
    int narrow = operation.narrowBits();
    return switch (this) {
      case BINARY -> flexible(registers(row, 1, 0, 1), variant);
      case WITH_CARRY -> BINARY.addPorts(row, variant).in(new Port.InFlag(ArmFlag.CF));
      case MOVE -> flexible(registers(row, 1, 0, 0), variant);
      case COMPARISON -> flexible(registers(row, 0, 0, 1), variant);
      case SHIFT ->
          registers(row, 1, 0, 1)
              .in(2, Byte.SIZE, REGISTER, Shift.valueOf(operation.name()).counts());
      case TOP_HALF -> registers(row, 1, 1, 0).in(1, Short.SIZE, HALF_WORD);
      case ADDRESS -> registers(row, 1, 0, 0).address(MEMORY);
      case CLEAR_FIELD -> field(registers(row, 1, 1, 0));
      case INSERT_FIELD -> field(registers(row, 1, 1, 1));
      case EXTRACT_FIELD -> field(registers(row, 1, 0, 1));
      case EXTENSION -> registers(row, 1, 0, 1).in(2, Byte.SIZE, ArmKind.BYTE_ROTATION);
      case ONE_REGISTER -> registers(row, 1, 0, 1);
      case TWO_REGISTERS -> variant.setsFlags() ? registers(row, 1, 1, 1) : registers(row, 1, 0, 2);
      case THREE_REGISTERS -> registers(row, 1, 0, 3);
      case LONG_PRODUCT -> registers(row, 2, 0, 2);
      case LONG_SUM -> registers(row, 2, 2, 2);
      case LOAD -> registers(row, 1, 0, 0).in(1, narrow, MEMORY);
      case STORE -> row.in(0, narrow, REGISTER).out(1, narrow, MEMORY);
    };
  }

  /** So many results, of which so many are read too, and then so many sources. */
  private static RowBuilder registers(RowBuilder row, int results, int tied, int sources) {
    IntStream.range(0, results).forEach(at -> row.out(at, WORD, REGISTER));
    IntStream.range(0, tied).forEach(at -> row.in(new Port.Explicit(at, WORD)));
    IntStream.range(0, sources).forEach(at -> row.in(results + at, WORD, REGISTER));
    return row;
  }

  /** What the manual calls the flexible second operand. */
  private static RowBuilder flexible(RowBuilder row, Variant variant) {
    if (variant.shift().isPresent()) {
      return row.in(row.next(), WORD, REGISTER)
          .in(row.next(), Byte.SIZE, variant.shift().get().counts());
    }
    Form.Kind wide =
        switch (variant.operation()) {
          case ADD, SUB -> new ArmKind.Range(0, 0xfff);
          case MOV -> HALF_WORD;
          default -> MODIFIED_IMMEDIATE;
        };
    return row.in(
        row.next(), WORD, REGISTER, MODIFIED_IMMEDIATE, variant.setsFlags() ? REGISTER : wide);
  }

  /** The lowest bit and the width of a field, which must lie within the word. */
  private static RowBuilder field(RowBuilder row) {
    int at = row.next();
    return row.in(at, Byte.SIZE)
        .in(at + 1, Byte.SIZE)
        .oneOf(
            IntStream.range(0, WORD)
                .mapToObj(
                    low ->
                        Map.<Integer, Form.Kind>of(
                            at,
                            new ArmKind.Range(low, low),
                            at + 1,
                            new ArmKind.Range(1, WORD - low)))
                .toList());
  }
}
