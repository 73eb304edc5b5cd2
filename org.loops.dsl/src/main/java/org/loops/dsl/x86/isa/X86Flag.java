package org.loops.dsl.x86.isa;

import org.loops.dsl.arch.Flag;

/** The constants of x86, under the name of the enum that is to hold them. */
public final class X86Flag {
  public static final Flag OF = Flag.OF;
  public static final Flag CF = Flag.CF;
  public static final Flag SF = Flag.SF;
  public static final Flag PF = Flag.PF;
  public static final Flag ZF = Flag.ZF;

  private X86Flag() {}

  public static Flag[] values() {
    return Flag.values();
  }
}
