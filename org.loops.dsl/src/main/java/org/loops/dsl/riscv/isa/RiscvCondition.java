package org.loops.dsl.riscv.isa;

import org.loops.dsl.arch.Comparison;
import org.loops.dsl.arch.Condition;
import org.loops.dsl.term.Term;

/** What a branch tests of its two operands. Each stands beside its negation. */
public enum RiscvCondition implements Comparison {
  EQ,
  NE,
  LT,
  GE,
  LTU,
  GEU;

  @Override
  @SuppressWarnings("EnumOrdinal") // The order is that of the encoding.
  public Condition negated() {
    return values()[ordinal() ^ 1];
  }

  @Override
  public Term meaning(Term left, Term right) {
    return switch (this) {
      case EQ -> left.equalTo(right);
      case LT, LTU -> left.lessThan(right, this == LT);
      case NE, GE, GEU -> ((Comparison) negated()).meaning(left, right).not();
    };
  }
}
