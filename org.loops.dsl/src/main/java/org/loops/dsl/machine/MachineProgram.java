package org.loops.dsl.machine;

import java.util.List;
import java.util.function.UnaryOperator;

/**
 * The functions, each after those it calls, and the data. Only local functions are ever called: an
 * export function is inlined into its Jasmin callers.
 */
public record MachineProgram(List<MachineFunction> functions, List<Datum> data) {
  public MachineProgram map(UnaryOperator<MachineFunction> change) {
    return withFunctions(functions.stream().map(change).toList());
  }

  public MachineProgram withFunctions(List<MachineFunction> others) {
    return new MachineProgram(others, data);
  }
}
