package org.loops.dsl.ide.cli;

import org.loops.dsl.expansion.Expansion.AutoSpill;
import picocli.CommandLine.Option;

/** The options that keep register variables in memory between their uses. */
final class SpillFlags {
  @Option(names = "-auto-spill", description = "Spill #[spill] variables after each write.")
  boolean spillsMarked;

  @Option(names = "-auto-spill-all", description = "Spill all but #[nospill] variables.")
  boolean spillsAll;

  AutoSpill choice() {
    if (spillsAll) {
      return AutoSpill.ALL;
    }
    return spillsMarked ? AutoSpill.MARKED : AutoSpill.NONE;
  }
}
