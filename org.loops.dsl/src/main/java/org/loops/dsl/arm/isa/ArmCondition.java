package org.loops.dsl.arm.isa;

import static org.loops.dsl.arm.isa.ArmFlag.CF;
import static org.loops.dsl.arm.isa.ArmFlag.NF;
import static org.loops.dsl.arm.isa.ArmFlag.VF;
import static org.loops.dsl.arm.isa.ArmFlag.ZF;

import com.google.common.collect.ImmutableSet;
import java.util.Set;
import java.util.function.Function;
import org.loops.dsl.arch.Condition;
import org.loops.dsl.arch.Flag;
import org.loops.dsl.term.Term;

/** The conditions, in the order of their encoding, which puts each beside its negation. */
public enum ArmCondition implements Condition {
  EQ,
  NE,
  CS,
  CC,
  MI,
  PL,
  VS,
  VC,
  HI,
  LS,
  GE,
  LT,
  GT,
  LE;

  @Override
  @SuppressWarnings("EnumOrdinal") // The ordinal is the encoding.
  public Condition negated() {
    return values()[ordinal() ^ 1];
  }

  @Override
  public Set<Flag> flagsRead() {
    return switch (this) {
      case EQ, NE -> Set.of(ZF);
      case CS, CC -> Set.of(CF);
      case MI, PL -> Set.of(NF);
      case VS, VC -> Set.of(VF);
      case HI, LS -> ImmutableSet.of(ZF, CF);
      case GE, LT -> ImmutableSet.of(NF, VF);
      case GT, LE -> ImmutableSet.of(NF, ZF, VF);
    };
  }

  @Override
  public Term meaning(Function<Flag, Term> flags) {
    return switch (this) {
      case EQ -> flags.apply(ZF);
      case CS -> flags.apply(CF);
      case MI -> flags.apply(NF);
      case VS -> flags.apply(VF);
      case LS -> CC.meaning(flags).or(EQ.meaning(flags));
      case LT -> MI.meaning(flags).xor(VS.meaning(flags));
      case LE -> LT.meaning(flags).or(EQ.meaning(flags));
      case NE, CC, PL, VC, HI, GE, GT -> negated().meaning(flags).not();
    };
  }
}
