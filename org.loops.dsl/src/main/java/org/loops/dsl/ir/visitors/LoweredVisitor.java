package org.loops.dsl.ir.visitors;

import org.loops.dsl.ir.BitBuild;
import org.loops.dsl.ir.BitMatch;
import org.loops.dsl.ir.CountedLoop;
import org.loops.dsl.ir.ForEach;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Statement.Extension;

/** For a pass after lowering, which leaves no {@link Extension}. */
public interface LoweredVisitor<R> extends Statement.Visitor<R> {
  @Override
  default R visitCountedLoop(CountedLoop loop) {
    throw leftOver(loop);
  }

  @Override
  default R visitForEach(ForEach loop) {
    throw leftOver(loop);
  }

  @Override
  default R visitBitMatch(BitMatch match) {
    throw leftOver(match);
  }

  @Override
  default R visitBitBuild(BitBuild build) {
    throw leftOver(build);
  }

  /** The fault of meeting a statement that should be gone. */
  static IllegalStateException leftOver(Statement statement) {
    return new IllegalStateException(
        "%s: an earlier pass should have removed this %s"
            .formatted(statement.site().span(), statement.getClass().getSimpleName()));
  }
}
