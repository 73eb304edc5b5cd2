package org.loops.dsl.backend.select;

import java.util.Optional;
import org.loops.dsl.arch.Condition;
import org.loops.dsl.arch.Flag;
import org.loops.dsl.ir.Expr;

/** The instructions for bools of a target that has flags. */
public interface BoolPatterns extends BranchPatterns {
  BoolLocation evaluate(Expr bool);

  @Override
  default BoolLocation forBranch(Expr bool) {
    return evaluate(bool);
  }

  /** Where the bool is, if it takes no instruction to get it there. */
  Optional<BoolLocation> withoutCode(Expr bool);

  /** Makes that very condition hold exactly when the bool is true. */
  void force(BoolLocation location, Condition wanted);

  /** Holds when the flag is set. */
  Condition whenSet(Flag flag);

  /** The cure for a bool whose flags are overwritten before it is read. */
  String cureForLoss();
}
