package org.loops.dsl.checks.msf;

import com.google.common.collect.Sets;
import java.util.Optional;
import java.util.Set;
import org.loops.dsl.ir.Statement;

/**
 * Whether a value is an msf.
 *
 * @param parameters the positions of those that must be msfs for it to be one
 * @param cause the statement that took it from {@code VALID} to its status
 */
record Msf(Set<Integer> parameters, Status status, Optional<Statement> cause) {
  /** From the best to the worst. */
  enum Status {
    VALID,
    /** A callee has since made a system call. jasminc allows that, so it gets only a warning. */
    BEFORE_SYSTEM_CALL,
    INVALID
  }

  static final Msf NEW = new Msf(Set.of(), Status.VALID, Optional.empty());
  static final Msf NONE = new Msf(Set.of(), Status.INVALID, Optional.empty());

  static Msf ofParameter(int position) {
    return new Msf(Set.of(position), Status.VALID, Optional.empty());
  }

  static Msf after(Statement cause, Status status) {
    return new Msf(Set.of(), status, Optional.of(cause));
  }

  boolean isUsable() {
    return status != Status.INVALID;
  }

  /** The worse status, with its earliest known cause. */
  Msf join(Msf other) {
    int order = status.compareTo(other.status);
    Msf worse = order > 0 || (order == 0 && cause.isPresent()) ? this : other;
    return worse.withParameters(Sets.union(parameters, other.parameters));
  }

  Msf withParameters(Set<Integer> others) {
    return others.equals(parameters) ? this : new Msf(Set.copyOf(others), status, cause);
  }
}
