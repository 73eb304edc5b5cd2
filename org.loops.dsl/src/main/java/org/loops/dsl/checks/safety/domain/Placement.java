package org.loops.dsl.checks.safety.domain;

import com.google.common.math.IntMath;
import java.math.BigInteger;
import java.util.Optional;
import org.loops.dsl.ir.Variable;

/**
 * Where an array starts, as far as alignment cares: {@code residue} bytes, plus a multiple of
 * {@code modulus}, into the array that it was cut from. Whoever places that one aligns it for its
 * accesses.
 *
 * @param argument that array if the export function's caller places it, and empty if loopc does
 */
public record Placement(Optional<Variable> argument, int modulus, int residue) {
  /** In bytes. No access needs more. */
  private static final int WIDEST = 32;

  /** That of a stack array or a global, which loopc aligns. */
  static final Placement OWN = new Placement(Optional.empty(), WIDEST, 0);

  public static final Placement ANYWHERE = new Placement(Optional.empty(), 1, 0);

  public static Placement of(Variable argument) {
    return new Placement(Optional.of(argument), WIDEST, 0);
  }

  public Placement plus(LinearForm offset) {
    BigInteger common = offset.stride().gcd(BigInteger.valueOf(modulus));
    return new Placement(
        argument, common.intValue(), offset.plus(residue).constant().mod(common).intValue());
  }

  public boolean isAlignedTo(int bytes) {
    return modulus % bytes == 0 && residue % bytes == 0;
  }

  Placement join(Placement other) {
    int common =
        IntMath.gcd(IntMath.gcd(modulus, other.modulus), Math.abs(residue - other.residue));
    return argument.equals(other.argument)
        ? new Placement(argument, common, residue % common)
        : ANYWHERE;
  }
}
