package org.loops.dsl.x86.isa;

import org.loops.dsl.arch.Condition;

/** The constants of x86, under the name of the enum that is to hold them. */
public final class X86Condition {
  public static final Condition O = Condition.O;
  public static final Condition NO = Condition.NO;
  public static final Condition B = Condition.B;
  public static final Condition AE = Condition.AE;
  public static final Condition E = Condition.E;
  public static final Condition NE = Condition.NE;
  public static final Condition BE = Condition.BE;
  public static final Condition A = Condition.A;
  public static final Condition S = Condition.S;
  public static final Condition NS = Condition.NS;
  public static final Condition P = Condition.P;
  public static final Condition NP = Condition.NP;
  public static final Condition L = Condition.L;
  public static final Condition GE = Condition.GE;
  public static final Condition LE = Condition.LE;
  public static final Condition G = Condition.G;

  private X86Condition() {}

  public static Condition[] values() {
    return Condition.values();
  }
}
