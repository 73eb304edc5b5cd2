package org.loops.dsl.x86.emit;

import org.loops.dsl.arch.Register;
import org.loops.dsl.machine.Operand;

/** An operand as it is written: with the width that names it, and with labels for symbols. */
sealed interface Argument {
  /** A register, named at a width. */
  record Named(Register register, int bits) implements Argument {}

  /** An immediate. */
  record Constant(long value) implements Argument {}

  /** An access to {@code bits} bits of memory, or with 0 the address alone. */
  record Access(Operand.Memory memory, int bits) implements Argument {}

  /** A place in the code. */
  record Symbol(String text) implements Argument {}
}
