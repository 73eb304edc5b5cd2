package org.loops.dsl.validator.logic.rules;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;

import java.math.BigInteger;
import java.util.HashMap;
import java.util.Map;
import org.loops.dsl.term.Term;
import org.loops.dsl.term.TwosComplement;

/** A constant plus multiples of terms, modulo the size of a word. No factor is 0. Trusted. */
public record LinearSum(int bits, Map<Term, BigInteger> factors, BigInteger constant) {
  public static LinearSum of(Term term) {
    return term.isConstant()
        ? new LinearSum(term.bits(), Map.of(), term.value())
        : new LinearSum(term.bits(), Map.of(term, ONE), ZERO);
  }

  /** This plus a multiple of the other. */
  public LinearSum plus(LinearSum other, BigInteger times) {
    Map<Term, BigInteger> sum = factors;
    if (!other.factors.isEmpty()) {
      sum = new HashMap<>(factors);
      for (Map.Entry<Term, BigInteger> part : other.factors.entrySet()) {
        BigInteger old = sum.getOrDefault(part.getKey(), ZERO);
        sum.put(part.getKey(), cut(old.add(part.getValue().multiply(times))));
        sum.remove(part.getKey(), ZERO);
      }
    }
    return new LinearSum(bits, sum, cut(constant.add(other.constant.multiply(times))));
  }

  public LinearSum minus(LinearSum other) {
    return plus(other, ONE.negate());
  }

  public LinearSum times(BigInteger factor) {
    return new LinearSum(bits, Map.of(), ZERO).plus(this, factor);
  }

  /** The greatest power of two modulo which it is its constant, whatever its terms are. */
  public BigInteger period() {
    return factors.values().stream().reduce(ONE.shiftLeft(bits), BigInteger::gcd);
  }

  private BigInteger cut(BigInteger number) {
    return TwosComplement.unsigned(number, bits);
  }
}
