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

  /** Those that some instructions insist on, the most wanted first. */
  List<Register> fixedRegisters();

  /** Whether an instruction gets longer if this register is its last source. */
  default boolean needsLongPrefix(Register register) {
    return false;
  }

  /** How the verifier is to follow the stack pointer through an instruction. */
  PointerEffect pointerEffect(Instruction instruction);

  /** What a processor needs to hold a word of that width in a register. */
  List<Feature> featuresOfWords(int bits);

  /** By which a debugger finds the register. */
  int dwarfNumber(Register register);

  /** The width of the registers of a bank. */
  int bits(Bank bank);

  /** Those of a bank that can hold a variable. */
  default List<Register> allocatable(Bank bank) {
    return registers().stream()
        .filter(each -> each.bank() == bank && !each.equals(stackPointer()))
        .toList();
  }
}
