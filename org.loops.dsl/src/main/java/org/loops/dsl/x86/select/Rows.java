package org.loops.dsl.x86.select;

import org.loops.dsl.arch.Instruction;
import org.loops.dsl.backend.select.Builder;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.x86.isa.InstructionSet;
import org.loops.dsl.x86.isa.SseRows;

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

  /** In its SSE encoding, if the processor lacks the one that is named. */
  static Instruction row(Builder code, String name) {
    String message = "this would take `#%s`, which x86-64 does not have";
    Instruction row =
        InstructionSet.find(name)
            .orElseThrow(() -> code.refusal(Code.NO_SUCH_FORM, message.formatted(name)));
    return code.options().features().allows(row) ? row : SseRows.insteadOf(row).orElse(row);
  }

  /** Whether a pattern may choose this instruction over a longer way. */
  static boolean isAllowed(Builder code, String name) {
    return code.options().features().allows(InstructionSet.get(name));
  }
}
