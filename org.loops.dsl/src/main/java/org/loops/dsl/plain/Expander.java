package org.loops.dsl.plain;

import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.ir.Fragment;
import org.loops.dsl.ir.Inlining;
import org.loops.dsl.ir.Program;

/** Inlines and unrolls a lowered program, which shows what each of its statements comes to. */
public interface Expander extends Inlining {
  @Override
  default Fragment fragment(Program lowered, Reporter reporter) {
    throw new UnsupportedOperationException();
  }
}
