package org.loops.dsl;

import java.util.Locale;

/** The passes, in their order, under the names that dumps, timings and bug reports use. */
public enum Pass {
  FRONTEND,
  LOWERING,
  EXPANSION,
  MEMORY,
  SELECTION,
  ALLOCATION,
  PEEPHOLES,
  EMISSION,
  VALIDATION;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
