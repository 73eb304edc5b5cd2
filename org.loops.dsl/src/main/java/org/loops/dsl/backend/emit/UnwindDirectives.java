package org.loops.dsl.backend.emit;

import com.google.common.base.Preconditions;
import org.loops.dsl.arch.Target;
import org.loops.dsl.machine.UnwindRule;

/** Spells unwind rules for the assembler. */
final class UnwindDirectives {
  private UnwindDirectives() {}

  /** The directive, without its {@code .cfi_}. */
  static String of(UnwindRule rule, AssemblySyntax syntax, Target target) {
    if (rule instanceof UnwindRule.Grown grown) {
      return "adjust_cfa_offset " + grown.bytes();
    }
    if (rule instanceof UnwindRule.FrameAt frame) {
      return "def_cfa " + syntax.register(frame.base()) + ", " + frame.offset();
    }
    if (rule instanceof UnwindRule.Rebased frame) {
      return "def_cfa_register " + syntax.register(frame.base());
    }
    if (rule instanceof UnwindRule.FrameInSlot frame) {
      return expression(frame, target.dwarfNumber(target.stackPointer()));
    }
    if (rule instanceof UnwindRule.Saved saved) {
      return "rel_offset " + syntax.register(saved.register()) + ", " + saved.offset();
    }
    if (rule instanceof UnwindRule.Restored restored) {
      return "restore " + syntax.register(restored.register());
    }
    if (rule instanceof UnwindRule.Remember) {
      return "remember_state";
    }
    Preconditions.checkArgument(rule instanceof UnwindRule.Recall, "no directive for %s", rule);
    return "restore_state";
  }

  /** The bytes of the DWARF expression {@code [sp + slot] + offset}, which has no directive. */
  private static String expression(UnwindRule.FrameInSlot frame, int stackPointer) {
    StringBuilder bytes = new StringBuilder("escape 0x0f, 9, 0x%x".formatted(0x70 + stackPointer));
    for (int shift = 0; shift < 28; shift += 7) {
      bytes.append(", ").append(((frame.slot() >> shift) & 0x7f) | 0x80);
    }
    return bytes + ", " + (frame.slot() >> 28) + ", 0x06, 0x23, " + frame.offset();
  }
}
