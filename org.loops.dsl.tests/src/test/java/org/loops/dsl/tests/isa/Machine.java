package org.loops.dsl.tests.isa;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.loops.dsl.arch.Bank;
import org.loops.dsl.arch.Flag;
import org.loops.dsl.arch.Register;
import org.loops.dsl.term.TwosComplement;
import org.loops.dsl.x86.isa.X86Flag;
import org.loops.dsl.x86.isa.X86Register;

/**
 * The registers, flags and memory that one instruction runs on, laid out as in {@code isa/step.c}.
 */
final class Machine {
  /** The last bytes before an unmapped page, whose end RBX holds. */
  static final int MEMORY_BYTES = 40;

  static final List<Register> GENERAL =
      List.of(
          X86Register.RAX,
          X86Register.RCX,
          X86Register.RDX,
          X86Register.RSI,
          X86Register.R8,
          X86Register.R9);
  static final List<Register> VECTOR =
      List.of(
          X86Register.XMM0,
          X86Register.XMM1,
          X86Register.XMM2,
          X86Register.XMM9,
          X86Register.XMM10);
  static final List<Register> MMX = List.of(X86Register.MM0, X86Register.MM1, X86Register.MM7);

  private static final int VECTOR_AT = 8 * GENERAL.size();
  private static final int MMX_AT = VECTOR_AT + 32 * VECTOR.size();
  private static final int FLAGS_AT = MMX_AT + 8 * MMX.size();
  private static final int MEMORY_AT = FLAGS_AT + 8;
  static final int BYTES = MEMORY_AT + MEMORY_BYTES;

  private static final Map<Flag, Integer> FLAG_BITS =
      Map.of(X86Flag.CF, 0, X86Flag.PF, 2, X86Flag.ZF, 6, X86Flag.SF, 7, X86Flag.OF, 11);

  /** A run of bits in the state. */
  record Cell(int bit, int width) {}

  private final BitSet bits;

  Machine(BitSet bits) {
    this.bits = bits;
  }

  static Machine random(Random random) {
    byte[] bytes = new byte[BYTES];
    random.nextBytes(bytes);
    Machine machine = new Machine(BitSet.valueOf(bytes));
    machine.bits.clear(8 * FLAGS_AT, 8 * MEMORY_AT);
    FLAG_BITS.values().stream()
        .sorted()
        .forEach(bit -> machine.bits.set(8 * FLAGS_AT + bit, random.nextBoolean()));
    return machine;
  }

  static Cell of(Flag flag) {
    return new Cell(8 * FLAGS_AT + FLAG_BITS.get(flag), 1);
  }

  static Cell of(Register register, int width) {
    int offset =
        switch (register.bank()) {
          case GENERAL -> 8 * GENERAL.indexOf(register);
          case VECTOR -> VECTOR_AT + 32 * VECTOR.indexOf(register);
          case MMX -> MMX_AT + 8 * MMX.indexOf(register);
        };
    return new Cell(8 * offset, width);
  }

  static Cell whole(Register register) {
    return of(register, register.bank() == Bank.VECTOR ? 256 : 64);
  }

  /** The word at a negative displacement from the unmapped page. */
  static Cell inMemory(int displacement, int width) {
    return new Cell(8 * (BYTES + displacement), width);
  }

  BigInteger get(Cell cell) {
    BigInteger value = BigInteger.ZERO;
    long[] limbs = bits.get(cell.bit(), cell.bit() + cell.width()).toLongArray();
    for (int at = limbs.length - 1; at >= 0; at--) {
      value = value.shiftLeft(64).or(TwosComplement.unsigned(BigInteger.valueOf(limbs[at]), 64));
    }
    return value;
  }

  void set(Cell cell, BigInteger value) {
    for (int bit = 0; bit < cell.width(); bit++) {
      bits.set(cell.bit() + bit, value.testBit(bit));
    }
  }

  Machine copy() {
    return new Machine((BitSet) bits.clone());
  }

  boolean agreesWith(Machine other) {
    return bits.equals(other.bits);
  }

  /** What asks the driver to run the function of that number on this state. */
  byte[] request(int function) {
    return ByteBuffer.allocate(8 + BYTES)
        .order(ByteOrder.LITTLE_ENDIAN)
        .putLong(function)
        .put(bits.toByteArray())
        .array();
  }

  @Override
  public String toString() {
    StringJoiner text = new StringJoiner("\n");
    Stream.of(GENERAL, VECTOR, MMX)
        .flatMap(List::stream)
        .forEach(register -> text.add(register + " " + get(whole(register)).toString(16)));
    text.add(
        Stream.of(X86Flag.values())
            .map(flag -> flag + "=" + get(of(flag)))
            .collect(Collectors.joining(" ")));
    return text.add("memory " + get(inMemory(-MEMORY_BYTES, 8 * MEMORY_BYTES)).toString(16))
        .toString();
  }
}
