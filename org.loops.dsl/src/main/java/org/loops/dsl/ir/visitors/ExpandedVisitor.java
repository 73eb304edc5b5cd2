package org.loops.dsl.ir.visitors;

import org.loops.dsl.ir.Statement.Assert;
import org.loops.dsl.ir.Statement.For;
import org.loops.dsl.ir.Statement.StaticCheck;

/** For a pass after expansion, which also leaves no {@code for}, assertion or static check. */
public interface ExpandedVisitor<R> extends LoweredVisitor<R> {
  @Override
  default R visitFor(For loop) {
    throw LoweredVisitor.leftOver(loop);
  }

  @Override
  default R visitAssert(Assert assertion) {
    throw LoweredVisitor.leftOver(assertion);
  }

  @Override
  default R visitStaticCheck(StaticCheck check) {
    throw LoweredVisitor.leftOver(check);
  }
}
