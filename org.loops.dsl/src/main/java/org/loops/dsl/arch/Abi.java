package org.loops.dsl.arch;

import java.util.List;
import java.util.Optional;
import java.util.Set;

/** How export functions and the outside world call each other. */
public interface Abi {
  /**
   * The registers of the arguments, in order, or nothing if there are too few. {@code banks} says
   * of what kind each one is.
   */
  Optional<List<Register>> arguments(List<Bank> banks);

  Optional<List<Register>> results(List<Bank> banks);

  Set<Register> calleeSaved();

  /** How many of the low bits of such a register a callee keeps. */
  int savedBits(Register register);

  /** What the stack pointer is a multiple of, just before a call. */
  int stackAlignment();

  /** How many bytes above its return address a callee may overwrite. */
  int shadowBytes();
}
