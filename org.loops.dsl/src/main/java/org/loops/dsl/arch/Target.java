package org.loops.dsl.arch;

import java.util.List;
import java.util.Optional;

/** All that a shared pass may know of the processor. The driver hands it over. */
public interface Target {
  /** The instruction for a job on words of that width, if the processor has one. */
  Optional<Instruction> instructionFor(Idiom idiom, int bits);

  /** Whether arithmetic, comparisons and addresses take this constant without a register. */
  boolean isImmediate(long value);

  AddressModes addressModes();

  /** Whether a word of any width can be loaded and stored at any address. */
  default boolean allowsMisalignment() {
    return true;
  }

  /** Whether a rotation is one instruction. */
  default boolean rotates() {
    return true;
  }

  /** Whether there is arithmetic on words narrower than a register. */
  default boolean hasNarrowArithmetic() {
    return false;
  }

  /** Whether arithmetic writes its result over an operand, which must then be copied first. */
  default boolean overwritesOperands() {
    return false;
  }

  /** What a division by 0 gives, unless it traps. */
  default long quotientByZero() {
    return 0;
  }

  /** What the name after a {@code #} stands for. */
  Resolution resolve(String written);

  /** All instructions, by name. */
  List<Family> families();

  /** The width of an address, and of an msf. */
  int pointerBits();

  /** In the order in which intrinsics return them. A processor may have none. */
  List<Flag> flags();

  default Optional<Flag> flag(Flag.Role role) {
    return flags().stream().filter(flag -> flag.role() == role).findFirst();
  }

  /** There are at most 63, so that a set of them fits a word. */
  List<Register> registers();

  Register stackPointer();

  /** What the stack pointer must be a multiple of at any time. */
  default int stackUnit() {
    return 1;
  }

  /** Those that some instructions insist on, the most wanted first. */
  List<Register> fixedRegisters();

  /** Of the registers that a function may use, it takes those of a lower cost first. */
  default int cost(Register register) {
    return 0;
  }

  /** Whether an instruction gets longer if this register is its last source. */
  default boolean needsLongPrefix(Register register) {
    return false;
  }

  /** How the verifier is to follow the stack pointer through an instruction. */
  PointerEffect pointerEffect(Instruction instruction);

  /** Whether a word in raw memory, which may be a device's, must be aligned to be safe. */
  default boolean alignsRawMemory() {
    return !allowsMisalignment();
  }

  /** What a processor needs to hold a word of that width in a register. */
  default List<Feature> featuresOfWords(int bits) {
    return List.of();
  }

  /** By which a debugger finds the register. */
  default int dwarfNumber(Register register) {
    return register.number();
  }

  /** The width of the registers of a bank, or 0 if it has none. */
  default int bits(Bank bank) {
    return bank == Bank.GENERAL ? pointerBits() : 0;
  }

  /** Where a call leaves its return address, unless it pushes that. */
  default Optional<Register> linkRegister() {
    return Optional.empty();
  }

  /** Whether a conditional load or store does not access memory where its condition fails. */
  default boolean skipsAccesses() {
    return false;
  }

  /** Whether memory is so short that an array is to take no bytes during a loop before its use. */
  default boolean savesStack() {
    return false;
  }

  /** Whether some register is that wide. */
  default boolean hasRegisterFor(int bits) {
    return bits <= Math.max(bits(Bank.GENERAL), bits(Bank.VECTOR));
  }

  /** Those of a bank that can hold a variable. */
  default List<Register> allocatable(Bank bank) {
    return registers().stream()
        .filter(each -> each.bank() == bank && !each.equals(stackPointer()))
        .toList();
  }
}
