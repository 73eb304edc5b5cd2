package org.loops.dsl.driver;

import java.util.Optional;
import java.util.function.Function;
import org.loops.dsl.backend.BackEnd;
import org.loops.dsl.lowering.vector.plan.VectorUnit;
import org.loops.dsl.plain.PlainTarget;
import org.loops.dsl.x86.X86BackEnd;
import org.loops.dsl.x86.plain.X86Plain;
import org.loops.dsl.x86.vector.Avx2;

/**
 * All that is particular to one processor. No other class outside a target names one.
 *
 * @param vectorUnit makes the vector code generator for one program, if there are vectors
 */
public record Processor(
    BackEnd backEnd,
    Function<VectorUnit.Allocator, Optional<VectorUnit>> vectorUnit,
    PlainTarget plain) {
  public static final Processor DEFAULT =
      new Processor(
          new X86BackEnd(), allocator -> Optional.of(new Avx2(allocator)), new X86Plain());
}
