package org.loops.dsl.backend.select;

import java.util.Optional;
import org.loops.dsl.arch.Condition;
import org.loops.dsl.arch.Flag;
import org.loops.dsl.ir.Expr;

/** A target's instructions for bools. */
public interface BoolPatterns {
  BoolLocation evaluate(Expr bool);

  /** The same just before a branch, where the code may end in an {@link Opcode.Compare}. */
  default BoolLocation forBranch(Expr bool) {
    return evaluate(bool);
  }

  /** Where the bool is, if it takes no instruction to get it there. */
  Optional<BoolLocation> withoutCode(Expr bool);

  /** For an instruction that needs some condition, even where the answer is known. */
  Condition asCondition(BoolLocation location);

  /** Makes that very condition hold exactly when the bool is true. */
  void force(BoolLocation location, Condition wanted);

  /** Holds when the flag is set. */
  Condition whenSet(Flag flag);

  /** Any condition, to go on with after an error. */
  Condition standIn();

  /** The cure for a bool whose flags are overwritten before it is read. */
  String cureForLoss();
}
