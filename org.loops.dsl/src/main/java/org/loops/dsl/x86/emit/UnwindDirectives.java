package org.loops.dsl.x86.emit;

import org.loops.dsl.machine.UnwindRule;

/** Spells unwind rules for the assembler. */
final class UnwindDirectives {
  private UnwindDirectives() {}

  /** The directive, without its {@code .cfi_}. */
  static String of(UnwindRule rule, Syntax syntax) {
    if (rule instanceof UnwindRule.Grown grown) {
      return "adjust_cfa_offset " + grown.bytes();
    }
    if (rule instanceof UnwindRule.FrameAt frame) {
      return "def_cfa " + syntax.register(frame.base(), 64) + ", " + frame.offset();
    }
    if (rule instanceof UnwindRule.Rebased frame) {
      return "def_cfa_register " + syntax.register(frame.base(), 64);
    }
    if (rule instanceof UnwindRule.FrameInSlot frame) {
      return expression(frame);
    }
    if (rule instanceof UnwindRule.Pushed pushed) {
      return "rel_offset " + syntax.register(pushed.register(), 64) + ", 0";
    }
    if (rule instanceof UnwindRule.Restored restored) {
      return "restore " + syntax.register(restored.register(), 64);
    }
    return rule instanceof UnwindRule.Remember ? "remember_state" : "restore_state";
  }

  /** The bytes of the DWARF expression {@code [rsp + slot] + offset}, which has no directive. */
  private static String expression(UnwindRule.FrameInSlot frame) {
    StringBuilder bytes = new StringBuilder("escape 0x0f, 9, 0x77");
    for (int shift = 0; shift < 28; shift += 7) {
      bytes.append(", ").append(((frame.slot() >> shift) & 0x7f) | 0x80);
    }
    return bytes + ", " + (frame.slot() >> 28) + ", 0x06, 0x23, " + frame.offset();
  }
}
