package org.loops.dsl.checks.secrets;

import java.util.Locale;

/** What may be known of a value, from the most to the least. */
public enum Secrecy {
  PUBLIC,
  /** Public, unless the processor has mispredicted a branch. */
  TRANSIENT,
  SECRET;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
