package org.loops.dsl.checks.secrets.signatures;

import java.util.BitSet;
import java.util.List;
import java.util.function.BiConsumer;
import org.loops.dsl.checks.msf.MsfRole;
import org.loops.dsl.checks.secrets.levels.Level;
import org.loops.dsl.checks.secrets.levels.SecurityType;

/**
 * A function's security type as it is declared, with a variable of its own for each level that is
 * left open.
 *
 * @param given the results as callers see them, which may be higher than the body must keep them
 * @param names of the variables, by their numbers; empty for those that the source does not name
 * @param rigid the variables that stand for any level. The others are as low as the body needs
 * @param assumed the inequalities of {@code #[constraints]}
 * @param isComplete whether each parameter and result has a declared level
 */
public record SecuritySignature(
    List<Declared> parameters,
    List<Declared> results,
    List<SecurityType> given,
    List<String> names,
    BitSet rigid,
    List<Inequality> assumed,
    boolean isComplete) {
  /** One parameter or result. */
  public record Declared(Bound address, Bound content, MsfRole role) {
    static final Declared MSF = new Declared(Bound.PUBLIC, Bound.PUBLIC, MsfRole.MSF);

    public SecurityType type() {
      return new SecurityType(address.level(), content.level());
    }

    public void limit(SecurityType value, BiConsumer<Level, Level> atMost) {
      address.limit(value.address(), atMost);
      content.limit(value.content(), atMost);
    }
  }

  /** {@code lower <= upper}. */
  public record Inequality(Level lower, Level upper) {}
}
