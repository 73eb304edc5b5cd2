package org.loops.dsl.ide.cli;

import java.util.Optional;
import org.loops.dsl.Validation;
import org.loops.dsl.diagnostics.SourceFile;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The options of the validator. */
final class ValidationFlags {
  @Spec(Spec.Target.MIXEE)
  CommandSpec command;

  @Option(names = "--validate", description = "Prove that the assembly does what the source says.")
  boolean validates;

  @Option(
      names = "--budget",
      paramLabel = "STEPS",
      description = "The work for each such proof (default: 30000000).")
  Optional<Long> budget = Optional.empty();

  /** The text to prove in the place of loopc's own. */
  Optional<SourceFile> assembly = Optional.empty();

  Optional<Validation.Request> request() {
    if (budget.isPresent() && (!validates || budget.get() < 1)) {
      throw new ParameterException(
          command.commandLine(),
          validates ? "--budget must be at least 1" : "--budget does nothing without --validate");
    }
    return validates
        ? Optional.of(
            new Validation.Request(assembly, budget.orElse(Validation.Request.DEFAULT.budget())))
        : Optional.empty();
  }
}
