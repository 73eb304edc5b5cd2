package org.loops.dsl.validator.tree;

import java.util.Optional;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.logic.ByteArrays;

/** Which variables of a function are in memory, and where. */
public interface Residence {
  /** As in the source: an array is a value, and no variable has an address. */
  Residence VALUES =
      new Residence() {
        @Override
        public Optional<Term> address(Variable variable) {
          return Optional.empty();
        }

        @Override
        public boolean hasAddresses() {
          return false;
        }
      };

  Optional<Term> address(Variable variable);

  /** Whether a word in memory is also kept in its location, for statements that look there. */
  default boolean isMirrored(Variable variable) {
    return false;
  }

  /** The word at an address, where arrays have addresses. */
  default Term load(ByteArrays arrays, Term memory, Term address, int bytes) {
    return arrays.loadOpaquely(memory, address, bytes);
  }

  default Term store(ByteArrays arrays, Term memory, Term address, Term word) {
    return arrays.store(memory, address, word);
  }

  /** Where the variables are for one assignment or operation. */
  default Residence in(Statement statement) {
    return this;
  }

  /**
   * Whether an array stands for its address. A pointer then holds that, and an assignment to any
   * other array does nothing.
   */
  default boolean hasAddresses() {
    return true;
  }
}
