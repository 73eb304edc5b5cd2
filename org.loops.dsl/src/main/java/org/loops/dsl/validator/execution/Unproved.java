package org.loops.dsl.validator.execution;

import java.util.Optional;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.logic.Guard;
import org.loops.dsl.validator.logic.Logic;

/** A proof has failed. That may be the target's fault, or a limit of the validator. Trusted. */
public final class Unproved extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** Two values that could not be shown to be the same where the guard holds. */
  public record Difference(Logic logic, Guard guard, Term source, Term target) {}

  private final transient Origin origin;
  private final transient Optional<Difference> difference;

  /** The reason completes "here the compiled code …". */
  public Unproved(Origin origin, String reason) {
    this(origin, reason, Optional.empty());
  }

  /** A claim that may be false where the guard holds. */
  public static Unproved of(Origin origin, String reason, Logic logic, Guard guard, Term claim) {
    return new Unproved(
        origin, reason, Optional.of(new Difference(logic, guard, Term.TRUE, claim)));
  }

  public Unproved(Origin origin, String reason, Optional<Difference> difference) {
    super(reason, null, false, false);
    this.origin = origin;
    this.difference = difference;
  }

  public Optional<Difference> difference() {
    return difference;
  }

  public Origin origin() {
    return origin;
  }
}
