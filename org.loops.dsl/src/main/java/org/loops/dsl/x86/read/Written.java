package org.loops.dsl.x86.read;

import java.math.BigInteger;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.x86.isa.X86Register;

/** An operand as it is written, before any row gives it a port. Trusted. */
sealed interface Written {

  /** A register, under its name for so many bits. */
  record InRegister(X86Register register, int bits) implements Written {}

  /** An immediate. */
  record Constant(BigInteger value) implements Written {}

  /** An address, with the width that Intel's syntax gives it, or else 0. */
  record InMemory(Operand.Memory address, int bits) implements Written {}

  /** A label or a symbol. */
  record Name(String text) implements Written {}
}
