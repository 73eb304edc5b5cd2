package org.loops.dsl.validator.product;

import java.util.Optional;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.logic.Guard;

/** A proof has failed. That may be the target's fault, or a limit of the validator. */
public final class Unproved extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** Two values that could not be shown to be the same where the guard holds. */
  public record Difference(Guard guard, Term source, Term target) {}

  private final transient Origin origin;
  private final transient Optional<Difference> difference;

  /** The reason completes "here the compiled code …". */
  public Unproved(Origin origin, String reason) {
    this(origin, reason, Optional.empty());
  }

  Unproved(Origin origin, String reason, Optional<Difference> difference) {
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
