package org.loops.dsl.x86.isa;

import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.loops.dsl.arch.Form.Kind;
import org.loops.dsl.arch.Port;

/** The words in which the table is written. Operand kinds are abbreviated as in the manuals. */
final class FormNotation {
  static final Set<Kind> R = kinds(X86Kind.GENERAL);
  static final Set<Kind> M = kinds(X86Kind.MEMORY);
  static final Set<Kind> IMM = kinds(X86Kind.IMMEDIATE);
  static final Set<Kind> R_M = kinds(X86Kind.GENERAL, X86Kind.MEMORY);
  static final Set<Kind> R_IMM = kinds(X86Kind.GENERAL, X86Kind.IMMEDIATE);
  static final Set<Kind> R_M_IMM = kinds(X86Kind.GENERAL, X86Kind.MEMORY, X86Kind.IMMEDIATE);
  static final Set<Kind> CL_IMM = kinds(X86Kind.CL, X86Kind.IMMEDIATE);
  static final Set<Kind> V = kinds(X86Kind.VECTOR);
  static final Set<Kind> V_M = kinds(X86Kind.VECTOR, X86Kind.MEMORY);
  static final Set<Kind> MM = kinds(X86Kind.MMX);
  static final Set<Kind> MM_M = kinds(X86Kind.MMX, X86Kind.MEMORY);

  static final List<Size> FROM_8 = Size.words(64, 32, 16, 8);
  static final List<Size> FROM_16 = Size.words(64, 32, 16);
  static final List<Size> FROM_32 = Size.words(64, 32);
  static final List<Size> VECTORS = Size.words(128, 256);

  private FormNotation() {}

  static Set<Kind> kinds(X86Kind first, X86Kind... rest) {
    return Collections.unmodifiableSet(EnumSet.of(first, rest));
  }

  static Port operand(int position, int bits) {
    return new Port.Explicit(position, bits);
  }
}
