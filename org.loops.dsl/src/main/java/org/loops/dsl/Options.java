package org.loops.dsl;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.loops.dsl.checks.safety.SafetyChecker;
import org.loops.dsl.expansion.Expansion;
import org.loops.dsl.frontend.FrontEnd;
import org.loops.dsl.x86.emit.Emission;

/**
 * All that a compilation depends on, apart from the source files.
 *
 * @param slice the functions to compile; none means all
 * @param verify whether each pass's result is checked for faults of loopc's own
 * @param safety present if the export functions must be proved safe
 */
public record Options(
    FrontEnd.Options source,
    List<String> slice,
    Expansion.AutoSpill autoSpill,
    boolean optimise,
    Emission.Options target,
    Set<Product> products,
    Warnings warnings,
    boolean verify,
    Optional<SafetyChecker.Request> safety) {

  /** Without the safety check. */
  public Options(
      FrontEnd.Options source,
      List<String> slice,
      Expansion.AutoSpill autoSpill,
      boolean optimise,
      Emission.Options target,
      Set<Product> products,
      Warnings warnings,
      boolean verify) {
    this(source, slice, autoSpill, optimise, target, products, warnings, verify, Optional.empty());
  }

  public Options withSafety(Optional<SafetyChecker.Request> request) {
    return new Options(
        source, slice, autoSpill, optimise, target, products, warnings, verify, request);
  }

  /** The command line's defaults, for a caller who wants diagnostics and intermediate results. */
  public static Options checking(FrontEnd.Options source, Warnings warnings) {
    return new Options(
        source,
        List.of(),
        Expansion.AutoSpill.NONE,
        true,
        Emission.Options.DEFAULT,
        Set.of(),
        warnings,
        false);
  }

  public Options withSlice(List<String> functions) {
    return new Options(
        source,
        List.copyOf(functions),
        autoSpill,
        optimise,
        target,
        products,
        warnings,
        verify,
        safety);
  }
}
