package org.loops.dsl.checks.secrets.hazards;

import java.util.HashMap;
import java.util.Map;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.analysis.CompileTimeValues;

/** Finds the hazards of each function, once for each kind of call. */
public final class HazardAnalysis {
  /** A function, and the hazards that a call hands to it. */
  public record Variant(String function, Hazards.Boundary entry) {}

  /**
   * What is found in a variant.
   *
   * @param exit what it hands back
   * @param storesOutOfBounds whether some store may do so under misspeculation
   */
  public record Outcome(Hazards hazards, Hazards.Boundary exit, boolean storesOutOfBounds) {}

  final CompileTimeValues constants;
  private final Map<String, Function> functions;
  private final Map<Variant, Outcome> outcomes = new HashMap<>();

  public HazardAnalysis(Program program) {
    constants = new CompileTimeValues(program);
    functions = program.functionsByName();
  }

  public Outcome of(Variant variant) {
    Outcome outcome = outcomes.get(variant);
    if (outcome == null) {
      outcome = HazardFlow.of(functions.get(variant.function()), variant.entry(), this);
      outcomes.put(variant, outcome);
    }
    return outcome;
  }
}
