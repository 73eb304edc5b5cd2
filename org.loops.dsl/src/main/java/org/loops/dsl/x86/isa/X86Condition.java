package org.loops.dsl.x86.isa;

import static org.loops.dsl.x86.isa.X86Flag.CF;
import static org.loops.dsl.x86.isa.X86Flag.OF;
import static org.loops.dsl.x86.isa.X86Flag.PF;
import static org.loops.dsl.x86.isa.X86Flag.SF;
import static org.loops.dsl.x86.isa.X86Flag.ZF;

import com.google.common.collect.ImmutableSet;
import java.util.Set;
import java.util.function.Function;
import org.loops.dsl.arch.Condition;
import org.loops.dsl.arch.Flag;
import org.loops.dsl.term.Term;

/** The sixteen conditions, in the order of their encoding, which puts each beside its negation. */
public enum X86Condition implements Condition {
  O(OF),
  NO(OF),
  B(CF),
  AE(CF),
  E(ZF),
  NE(ZF),
  BE(CF, ZF),
  A(CF, ZF),
  S(SF),
  NS(SF),
  P(PF),
  NP(PF),
  L(OF, SF),
  GE(OF, SF),
  LE(OF, SF, ZF),
  G(OF, SF, ZF);

  @SuppressWarnings("ImmutableEnumChecker") // Each flag is the constant of an enum.
  private final Set<Flag> flagsRead;

  X86Condition(Flag... flagsRead) {
    this.flagsRead = ImmutableSet.copyOf(flagsRead);
  }

  @Override
  @SuppressWarnings("EnumOrdinal") // The ordinal is the encoding.
  public Condition negated() {
    return values()[ordinal() ^ 1];
  }

  @Override
  public Set<Flag> flagsRead() {
    return flagsRead;
  }

  @Override
  public Term meaning(Function<Flag, Term> flags) {
    return switch (this) {
      case O -> flags.apply(OF);
      case B -> flags.apply(CF);
      case E -> flags.apply(ZF);
      case S -> flags.apply(SF);
      case P -> flags.apply(PF);
      case BE -> B.meaning(flags).or(E.meaning(flags));
      case L -> S.meaning(flags).xor(O.meaning(flags));
      case LE -> L.meaning(flags).or(E.meaning(flags));
      case NO, AE, NE, A, NS, NP, GE, G -> negated().meaning(flags).not();
    };
  }
}
