package org.loops.dsl.validator.product;

/** A proof has failed. That may be the target's fault, or a limit of the validator. */
public final class Unproved extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final transient Origin origin;

  /** The reason completes "here the compiled code …". */
  public Unproved(Origin origin, String reason) {
    super(reason, null, false, false);
    this.origin = origin;
  }

  public Origin origin() {
    return origin;
  }
}
