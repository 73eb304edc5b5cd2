package org.loops.dsl.x86.isa;

import org.loops.dsl.arch.Form.Kind;

/** The constants of x86, under the name of the enum that is to hold them. */
public final class X86Kind {
  public static final Kind GENERAL = Kind.GENERAL;
  public static final Kind VECTOR = Kind.VECTOR;
  public static final Kind MMX = Kind.MMX;
  public static final Kind MEMORY = Kind.MEMORY;
  public static final Kind IMMEDIATE = Kind.IMMEDIATE;
  public static final Kind BYTE_IMMEDIATE = Kind.BYTE_IMMEDIATE;
  public static final Kind WIDE_IMMEDIATE = Kind.WIDE_IMMEDIATE;
  public static final Kind CL = Kind.CL;
  public static final Kind XMM0 = Kind.XMM0;

  private X86Kind() {}

  public static Kind[] values() {
    return Kind.values();
  }
}
