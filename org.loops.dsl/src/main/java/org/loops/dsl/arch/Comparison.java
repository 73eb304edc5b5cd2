package org.loops.dsl.arch;

import java.util.Set;
import java.util.function.Function;
import org.loops.dsl.term.Term;

/** A condition on two operands of the jump itself, where a processor has no flags. */
public interface Comparison extends Condition {
  /** One bit. */
  Term meaning(Term left, Term right);

  @Override
  default Term meaning(Function<Flag, Term> flags) {
    throw new IllegalStateException(name() + " compares operands, and reads no flag");
  }

  @Override
  default Set<Flag> flagsRead() {
    return Set.of();
  }
}
