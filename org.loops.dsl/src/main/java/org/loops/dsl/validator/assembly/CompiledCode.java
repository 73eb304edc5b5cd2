package org.loops.dsl.validator.assembly;

import java.util.Set;
import org.loops.dsl.arch.Abi;
import org.loops.dsl.arch.FeatureSet;
import org.loops.dsl.arch.Target;
import org.loops.dsl.diagnostics.SourceFile;
import org.loops.dsl.ir.Function;
import org.loops.dsl.machine.AssemblyListing;
import org.loops.dsl.machine.CodeHints;

/**
 * An assembly text, with the processor and the convention that it is for, and the hints to it.
 * Trusted.
 */
public record CompiledCode(
    SourceFile text,
    AssemblyListing.Reader reader,
    Target target,
    Abi convention,
    Promises promises,
    CodeHints hints) {
  /**
   * What the options and the annotations promise of the text, besides what it computes.
   *
   * @param features beyond which it has no instruction
   * @param clearing the export functions that leave the scratch registers and the flags zero
   */
  public record Promises(FeatureSet features, String symbolPrefix, Set<String> clearing) {}

  public String symbolOf(Function export) {
    return promises.symbolPrefix() + export.symbol();
  }

  public CompiledCode with(SourceFile otherText, AssemblyListing.Reader otherReader) {
    return new CompiledCode(otherText, otherReader, target, convention, promises, hints);
  }
}
