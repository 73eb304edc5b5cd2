package org.loops.dsl.arch;

/** A set of interchangeable registers. A processor need not have each of them. */
public enum Bank {
  GENERAL("register"),
  VECTOR("vector register"),
  /** Where a variable that is declared {@code #[mmx]} lives. */
  MMX("MMX register");

  private final String description;

  Bank(String description) {
    this.description = description;
  }

  /** What a message calls one of its registers. */
  public String description() {
    return description;
  }
}
