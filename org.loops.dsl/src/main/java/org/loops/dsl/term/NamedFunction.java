package org.loops.dsl.term;

import java.math.BigInteger;
import java.util.List;
import java.util.function.Function;

/**
 * An operation that is not spelled out in terms, such as a round of AES. It is computed on
 * constants. Of anything else, only this is known: equal operands give equal results.
 */
public record NamedFunction(String name, Function<List<BigInteger>, BigInteger> meaning) {
  /** The result has the width of the first operand. */
  public Term apply(Term... operands) {
    return apply(operands[0].bits(), List.of(operands));
  }

  public Term apply(int bits, List<Term> operands) {
    return Term.of(Op.FUNCTION, bits, this, operands);
  }
}
