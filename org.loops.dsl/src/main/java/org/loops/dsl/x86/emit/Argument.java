package org.loops.dsl.x86.emit;

import org.loops.dsl.arch.Register;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.x86.isa.X86Register;

/** An operand as it is written: with the width that names it, and with labels for symbols. */
sealed interface Argument {
  /** A register, named at a width. */
  record Named(Register register, int bits) implements Argument {}

  /** An immediate. */
  record Constant(long value) implements Argument {}

  /** An access to {@code bits} bits of memory, or with 0 the address alone. */
  record Access(Operand.Memory memory, int bits) implements Argument {}

  static Argument whole(Register general) {
    return new Named(general, 64);
  }

  static Argument onStack(int offset, int bits) {
    return at(X86Register.RSP, offset, bits);
  }

  static Argument at(Register base, int offset, int bits) {
    return new Access(Operand.Memory.at(new Operand.Physical(base), offset), bits);
  }
}
