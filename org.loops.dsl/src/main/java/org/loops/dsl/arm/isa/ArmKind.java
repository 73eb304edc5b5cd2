package org.loops.dsl.arm.isa;

import java.math.BigInteger;
import java.util.Optional;
import org.loops.dsl.arch.Bank;
import org.loops.dsl.arch.Form;

/** The kinds of operand of Thumb-2. */
public enum ArmKind implements Form.Kind {
  REGISTER("register"),
  /** A register with a displacement from -255 to 4095, or with an index times 1, 2, 4 or 8. */
  MEMORY("memory"),
  MODIFIED_IMMEDIATE("shifted or repeated byte"),
  BYTE_ROTATION("0, 8, 16 or 24");

  private final String description;

  ArmKind(String description) {
    this.description = description;
  }

  /** A constant between two bounds. */
  public record Range(int least, int most) implements Form.Kind {
    @Override
    public Optional<Bank> bank() {
      return Optional.empty();
    }

    @Override
    public boolean isMemory() {
      return false;
    }

    @Override
    public boolean holds(BigInteger constant, int bits) {
      return least <= constant.longValue() && constant.longValue() <= most;
    }

    @Override
    public String description() {
      return least == most
          ? String.valueOf(least)
          : "constant from %d to %d".formatted(least, most);
    }
  }

  /** Whether the word is a byte at any place, or one byte in every byte or every other one. */
  public static boolean isModifiedImmediate(int word) {
    return word >>> Integer.numberOfTrailingZeros(word) >>> Byte.SIZE == 0
        || word == (word & 0xff) * 0x01010101
        || word == (word & 0xff) * 0x00010001
        || word == (word & 0xff00) * 0x00010001;
  }

  @Override
  public Optional<Bank> bank() {
    return this == REGISTER ? Optional.of(Bank.GENERAL) : Optional.empty();
  }

  @Override
  public boolean isMemory() {
    return this == MEMORY;
  }

  @Override
  public boolean holds(BigInteger constant, int bits) {
    return switch (this) {
      case REGISTER, MEMORY -> false;
      case MODIFIED_IMMEDIATE -> isModifiedImmediate(constant.intValue());
      case BYTE_ROTATION -> (constant.intValue() & ~24) == 0;
    };
  }

  @Override
  public String description() {
    return description;
  }
}
