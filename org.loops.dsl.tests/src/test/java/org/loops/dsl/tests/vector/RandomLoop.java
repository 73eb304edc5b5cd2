package org.loops.dsl.tests.vector;

import java.util.List;
import org.loops.dsl.tests.harness.Argument;

/** One random loop that {@code #[vector]} must take. */
sealed interface RandomLoop
    permits RandomVectorLoop, RandomEarlyStop, RandomRounds, RandomNest, RandomFilter {
  /** An export function {@code NAME}, in which {@code VECTOR} stands for the annotation. */
  String text();

  /** The arguments of one call. */
  List<Argument> arguments();
}
