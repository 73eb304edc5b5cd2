package org.loops.dsl.ir.visitors;

import org.loops.dsl.ir.CountedLoop;
import org.loops.dsl.ir.ForEach;
import org.loops.dsl.ir.ForLoop;
import org.loops.dsl.ir.IterationSpace;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Statement.For;

/** For a pass that follows each form of {@code for} by its {@link IterationSpace}. */
public interface TypedVisitor<R> extends Statement.Visitor<R> {
  R visitForLoop(ForLoop loop);

  @Override
  default R visitFor(For loop) {
    return visitForLoop(loop);
  }

  @Override
  default R visitCountedLoop(CountedLoop loop) {
    return visitForLoop(loop);
  }

  @Override
  default R visitForEach(ForEach loop) {
    return visitForLoop(loop);
  }
}
