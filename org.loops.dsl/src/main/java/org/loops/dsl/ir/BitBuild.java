package org.loops.dsl.ir;

/** Builds a value from a bit pattern. */
public record BitBuild(Site site) implements Statement.Extension {
  @Override
  public Statement map(Rewriter rewriter) {
    return this;
  }
}
