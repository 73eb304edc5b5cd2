package org.loops.dsl.memory;

import java.util.List;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.ir.analysis.Sum;

/** An unknown number. Two offsets are the same if they are the same sum of symbols. */
sealed interface SymbolicValue {
  /** When the newest value that it depends on was made, counted in statements. */
  int madeAt();

  /** The value of a variable as a statement sets it, or as paths meet at one. */
  record Defined(int madeAt, Variable variable) implements SymbolicValue {}

  /** The result of an operator that is not linear. */
  record Computed(String operator, List<Sum<SymbolicValue>> operands, int madeAt)
      implements SymbolicValue {}

  static int madeAt(Sum<SymbolicValue> sum) {
    return sum.terms().keySet().stream().mapToInt(SymbolicValue::madeAt).max().orElse(-1);
  }
}
