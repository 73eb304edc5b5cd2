package org.loops.dsl.arch;

import java.util.OptionalInt;

/** What a written intrinsic name stands for. */
public sealed interface Resolution {
  /** A row, under one of today's names. */
  record Found(Instruction row) implements Resolution {}

  /** A name of an older release. Its result may be wider than the row's, extended with zeros. */
  record Renamed(Instruction row, OptionalInt widenedTo) implements Resolution {
    /** What to write today in place of the old name and its {@code #}. */
    public String replacement() {
      return (widenedTo.isPresent() ? "(" + widenedTo.getAsInt() + "u)#" : "#") + row.name();
    }
  }

  /** The family exists, but not with that suffix. */
  record WrongSize(Family family) implements Resolution {}

  /** No family has that name. */
  record Unknown() implements Resolution {}
}
