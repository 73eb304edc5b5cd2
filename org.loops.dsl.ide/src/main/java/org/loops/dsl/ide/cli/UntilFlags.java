package org.loops.dsl.ide.cli;

import org.loops.dsl.Pass;
import picocli.CommandLine.Option;

/** jasminc's options to stop after one of its passes. Each stops after the nearest of loopc's. */
final class UntilFlags {
  private Pass last = Pass.EMISSION;

  Pass last() {
    return last;
  }

  @Option(
      names = {"-until_typing", "-until_cstexp"},
      hidden = true)
  void afterTyping(boolean given) {
    stopIf(given, Pass.FRONTEND);
  }

  @Option(
      names = {
        "-until_rename",
        "-until_rmassert",
        "-until_wintword",
        "-until_arraycopy",
        "-until_addarrinit",
        "-until_lowerspill",
        "-until_inline",
        "-until_rmfunc"
      },
      hidden = true)
  void beforeUnrolling(boolean given) {
    stopIf(given, Pass.LOWERING);
  }

  @Option(
      names = {
        "-until_unroll",
        "-until_splitting",
        "-until_renaming",
        "-until_rmphi",
        "-until_renamingd",
        "-until_rmarrinit",
        "-until_makeref",
        "-until_arrexp",
        "-until_rmglobals",
        "-until_loadconst",
        "-until_lowering",
        "-until_propagate",
        "-until_slhlowering",
        "-until_loweraddr"
      },
      hidden = true)
  void beforeStackAllocation(boolean given) {
    stopIf(given, Pass.EXPANSION);
  }

  @Option(
      names = {"-until_stkalloc", "-until_rmreturn"},
      hidden = true)
  void beforeRegisterAllocation(boolean given) {
    stopIf(given, Pass.MEMORY);
  }

  @Option(
      names = {
        "-until_ralloc",
        "-until_rallocd",
        "-until_linear",
        "-until_stackzero",
        "-until_tunnel"
      },
      hidden = true)
  void beforeAssembly(boolean given) {
    stopIf(given, Pass.ALLOCATION);
  }

  @Option(names = "-until_asm", hidden = true)
  void atTheEnd(boolean given) {
    stopIf(given, Pass.EMISSION);
  }

  private void stopIf(boolean given, Pass pass) {
    last = given ? pass : last;
  }
}
