package org.loops.dsl.ir.safety;

import java.util.List;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.ir.Variable;

/**
 * The {@code #[safety]} annotations of an export function, typed. In both lists of claims a
 * parameter stands for its value at the call.
 *
 * @param results what {@code ensures} calls the function's results
 * @param faults what could not be read. Only the safety check reports these, as nothing else needs
 *     it
 */
public record SafetyContract(
    List<Claim> requires, List<Claim> ensures, List<Variable> results, List<Diagnostic> faults) {
  public static final SafetyContract NONE =
      new SafetyContract(List.of(), List.of(), List.of(), List.of());
}
