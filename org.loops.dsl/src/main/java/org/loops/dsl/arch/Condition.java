package org.loops.dsl.arch;

import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.loops.dsl.term.Term;

/** What a conditional jump, move or set tests. */
public interface Condition {
  /** Its suffix in a mnemonic, in capitals. */
  String name();

  Condition negated();

  /** None, for a condition that compares its instruction's own operands. */
  Set<Flag> flagsRead();

  /** One bit, from the bit of each flag. */
  Term meaning(Function<Flag, Term> flags);

  default boolean holds(Predicate<Flag> isSet) {
    return meaning(flag -> Term.truth(isSet.test(flag))).is(1);
  }
}
