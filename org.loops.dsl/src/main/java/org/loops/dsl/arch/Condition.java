package org.loops.dsl.arch;

import java.util.EnumSet;
import java.util.Set;
import java.util.function.Predicate;

/** The sixteen tests of a conditional jump, move or set, named by their suffix. */
public enum Condition {
  O,
  NO,
  B,
  AE,
  E,
  NE,
  BE,
  A,
  S,
  NS,
  P,
  NP,
  L,
  GE,
  LE,
  G;

  public boolean holds(Predicate<Flag> isSet) {
    return switch (this) {
      case O -> isSet.test(Flag.OF);
      case B -> isSet.test(Flag.CF);
      case E -> isSet.test(Flag.ZF);
      case S -> isSet.test(Flag.SF);
      case P -> isSet.test(Flag.PF);
      case BE -> B.holds(isSet) || E.holds(isSet);
      case L -> S.holds(isSet) != O.holds(isSet);
      case LE -> L.holds(isSet) || E.holds(isSet);
      case NO, AE, NE, A, NS, NP, GE, G -> !negated().holds(isSet);
    };
  }

  public Condition negated() {
    return switch (this) {
      case O -> NO;
      case NO -> O;
      case B -> AE;
      case AE -> B;
      case E -> NE;
      case NE -> E;
      case BE -> A;
      case A -> BE;
      case S -> NS;
      case NS -> S;
      case P -> NP;
      case NP -> P;
      case L -> GE;
      case GE -> L;
      case LE -> G;
      case G -> LE;
    };
  }

  public Set<Flag> flagsRead() {
    return switch (this) {
      case O, NO -> EnumSet.of(Flag.OF);
      case B, AE -> EnumSet.of(Flag.CF);
      case E, NE -> EnumSet.of(Flag.ZF);
      case S, NS -> EnumSet.of(Flag.SF);
      case P, NP -> EnumSet.of(Flag.PF);
      case BE, A -> EnumSet.of(Flag.CF, Flag.ZF);
      case L, GE -> EnumSet.of(Flag.OF, Flag.SF);
      case LE, G -> EnumSet.of(Flag.OF, Flag.SF, Flag.ZF);
    };
  }
}
