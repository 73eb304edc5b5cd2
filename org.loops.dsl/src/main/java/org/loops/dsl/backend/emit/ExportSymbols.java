package org.loops.dsl.backend.emit;

import org.loops.dsl.ir.Function;

/**
 * How the linker sees the export functions.
 *
 * @param prefix stands before the name of each
 * @param areHidden whether a shared library keeps them to itself
 */
public record ExportSymbols(Platform platform, String prefix, boolean areHidden) {
  /** Its name in C. */
  public String of(Function export) {
    return prefix + export.symbol();
  }
}
