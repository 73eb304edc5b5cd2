package org.loops.dsl;

/** Gives the vectoriser the inliner and the processor. */
public final class VectorPass {
  private static final Inlining INLINING =
      new Inlining() {
        @Override
        public Fragment fragment(Program lowered, Reporter reporter) {
          return Expansion.fragment(lowered, reporter);
        }

        @Override
        public void observe(Program lowered, BiConsumer<Site, Expr> subjects) {
          Expansion.observe(lowered, subjects);
        }
      };

  private VectorPass() {}

  /** Takes a program as the front end gives it. */
  public static Vectorisation run(Program typed, Reporter reporter) {
    return Vectorisation.of(typed, INLINING, Pipeline.TARGET, reporter);
  }
}
