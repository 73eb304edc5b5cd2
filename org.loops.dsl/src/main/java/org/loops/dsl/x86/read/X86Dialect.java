package org.loops.dsl.x86.read;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.loops.dsl.arch.Target;
import org.loops.dsl.machine.read.Dialect;
import org.loops.dsl.x86.isa.X86;

/** The instructions of x86-64, in the syntax of AT&amp;T or of Intel. Trusted. */
public final class X86Dialect implements Dialect {
  /** Instructions that do nothing, and so have no row. */
  private static final Set<String> IDLE = Set.of("endbr64", "nop");

  private final Map<Boolean, Mnemonics> syntaxes = new HashMap<>();
  private final Map<List<Object>, Found> known = new HashMap<>();
  private boolean intel;

  @Override
  public Target target() {
    return X86.TARGET;
  }

  @Override
  public boolean directive(String text) {
    boolean isSyntax = text.equals(".att_syntax") || text.equals(".intel_syntax noprefix");
    intel = isSyntax ? text.startsWith(".intel") : intel;
    return isSyntax;
  }

  @Override
  public List<Found> instruction(String mnemonic, List<String> operands) {
    if (IDLE.contains(mnemonic) && operands.isEmpty()) {
      return List.of();
    }
    Mnemonics syntax = syntaxes.computeIfAbsent(intel, Mnemonics::new);
    return List.of(
        known.computeIfAbsent(
            List.of(syntax, mnemonic, operands), key -> syntax.find(mnemonic, operands)));
  }
}
