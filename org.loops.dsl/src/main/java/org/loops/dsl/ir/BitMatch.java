package org.loops.dsl.ir;

/** Matches a bit pattern against a source. */
public record BitMatch(Site site) implements Statement.Extension {
  @Override
  public Statement map(Rewriter rewriter) {
    return this;
  }
}
