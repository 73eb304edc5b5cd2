package org.loops.dsl.ir;

import java.util.List;
import java.util.Optional;

/**
 * A {@code for} of any form. All that a pass needs to know of its head is in its {@link
 * IterationSpace}, so only the printer and the interpreter tell the forms apart.
 */
public sealed interface ForLoop extends Statement permits Statement.For, CountedLoop, ForEach {
  IterationSpace space();

  /** Whether it leaves one copy of its body for each iteration. */
  boolean isUnrolled();

  /** The clause that frees the register of the position during the body. */
  Optional<Spill> spill();

  List<Statement> body();

  ForLoop withSite(Site newSite);

  default ForLoop withBody(List<Statement> newBody) {
    return (ForLoop) withBlocks(body -> newBody);
  }

  @Override
  default List<List<Statement>> blocks() {
    return List.of(body());
  }
}
