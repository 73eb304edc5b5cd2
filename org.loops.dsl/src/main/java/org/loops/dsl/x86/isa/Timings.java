package org.loops.dsl.x86.isa;

import org.loops.dsl.arch.Instruction;
import org.loops.dsl.arch.Timing;

final class Timings {
  private Timings() {}

  static Timing of(Instruction row) {
    return row.timing();
  }
}
