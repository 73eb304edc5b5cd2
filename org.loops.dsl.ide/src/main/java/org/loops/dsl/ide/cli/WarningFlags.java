package org.loops.dsl.ide.cli;

import java.util.EnumSet;
import java.util.Set;
import org.loops.dsl.Warnings;
import org.loops.dsl.diagnostics.Code;
import picocli.CommandLine.Option;

/** The options that choose the warnings. */
final class WarningFlags {
  @Option(names = "-wea", description = "Warn of each added move or scratch register.")
  boolean extraAssignments;

  @Option(names = "-wimplicit-inline", description = "Warn of loops unrolled without #inline.")
  boolean implicitInline;

  @Option(names = "-wall", description = "Turn all warnings on (-nowarning: off).")
  boolean all;

  @Option(names = "-nowarning", hidden = true)
  boolean none;

  @Option(names = "-werror", description = "Treat warnings as errors.")
  boolean areErrors;

  /** jasminc's one lint that loopc also has is the read of an uninitialised variable. */
  @Option(
      names = {"-linting-level", "--linting-level"},
      hidden = true)
  int lintingLevel = 1;

  Warnings warnings() {
    Set<Code> enabled = EnumSet.copyOf(Warnings.DEFAULT.enabled());
    if (extraAssignments || all) {
      enabled.add(Code.EXTRA_ASSIGNMENT);
    }
    if (implicitInline || all) {
      enabled.add(Code.IMPLICIT_INLINE);
    }
    if (lintingLevel == 0) {
      enabled.remove(Code.UNINITIALISED);
    }
    return new Warnings(none ? Set.of() : enabled, areErrors);
  }
}
