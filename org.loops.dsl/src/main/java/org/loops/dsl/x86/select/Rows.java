package org.loops.dsl.x86.select;

import org.loops.dsl.arch.Instruction;
import org.loops.dsl.backend.select.Builder;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.x86.isa.InstructionSet;

/** Finds the instruction that a pattern names. */
final class Rows {
  private Rows() {}

  /** The width to work at where only the low bits of a register count. */
  static int workingWidth(Builder code, int bits) {
    return code.options().optimise() ? Math.max(bits, 32) : bits;
  }

  static Instruction row(Builder code, String family, int bits) {
    return row(code, family + "_" + bits);
  }

  static Instruction row(Builder code, String name) {
    String message = "this would take `#%s`, which x86-64 does not have";
    return InstructionSet.find(name)
        .orElseThrow(() -> code.refusal(Code.NO_SUCH_FORM, message.formatted(name)));
  }
}
