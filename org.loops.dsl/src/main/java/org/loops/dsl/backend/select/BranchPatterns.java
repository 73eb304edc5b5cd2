package org.loops.dsl.backend.select;

import org.loops.dsl.arch.Condition;
import org.loops.dsl.ir.Expr;

/** A target's instructions before a branch. They may end in an {@link Opcode.Compare}. */
public interface BranchPatterns {
  BoolLocation forBranch(Expr bool);

  /** For an instruction that needs some condition, even where the answer is known. */
  Condition asCondition(BoolLocation location);

  /** Any condition, to go on with after an error. */
  Condition standIn();
}
