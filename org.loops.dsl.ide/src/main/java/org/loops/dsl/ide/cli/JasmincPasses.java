package org.loops.dsl.ide.cli;

import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ListMultimap;
import java.util.List;
import org.loops.dsl.Pass;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParseResult;

/** The names of jasminc's passes, which options such as {@code -until_unroll} take. */
final class JasmincPasses {
  /** In their order, each under the nearest pass of loopc. */
  private static final ListMultimap<Pass, String> NAMES =
      ImmutableListMultimap.<Pass, String>builder()
          .putAll(Pass.FRONTEND, "typing", "cstexp")
          .putAll(Pass.LOWERING, "rename", "rmassert", "wintword", "arraycopy", "addarrinit")
          .putAll(Pass.LOWERING, "lowerspill", "inline", "rmfunc")
          .putAll(Pass.EXPANSION, "unroll", "splitting", "renaming", "rmphi", "renamingd")
          .putAll(Pass.EXPANSION, "rmarrinit", "makeref", "arrexp", "rmglobals", "loadconst")
          .putAll(Pass.EXPANSION, "lowering", "propagate", "slhlowering", "loweraddr")
          .putAll(Pass.MEMORY, "stkalloc", "rmreturn")
          .putAll(Pass.ALLOCATION, "ralloc", "rallocd", "linear", "stackzero", "tunnel")
          .putAll(Pass.EMISSION, "asm")
          .build();

  private JasmincPasses() {}

  /** From the first pass up to the last, which is left out. */
  static List<String> between(String first, String last) {
    List<String> all = List.copyOf(NAMES.values());
    return all.subList(all.indexOf(first), all.indexOf(last));
  }

  static void addUntilOptions(CommandSpec command) {
    for (Pass pass : NAMES.keySet()) {
      String[] names = NAMES.get(pass).stream().map("-until_"::concat).toArray(String[]::new);
      command.addOption(OptionSpec.builder(names).userObject(pass).hidden(true).build());
    }
  }

  /** The pass of the last {@code -until} option, or else the last pass. */
  static Pass until(ParseResult parsed) {
    Pass last = Pass.VALIDATION;
    for (OptionSpec option : parsed.matchedOptions()) {
      if (option.userObject() instanceof Pass pass && option.<Boolean>getValue()) {
        last = pass;
      }
    }
    return last;
  }
}
