package org.loops.dsl.machine;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.loops.dsl.arch.Feature;

/** Finds the extensions that a processor must have to run each function and all that it calls. */
public final class NeededFeatures {
  private NeededFeatures() {}

  /** Takes finished code, and gives the features by function, in the order of their names. */
  public static Map<String, List<Feature>> of(MachineProgram program) {
    Map<String, List<Feature>> needs = new HashMap<>();
    for (MachineFunction function : program.functions()) {
      Set<Feature> own = new TreeSet<>(Comparator.comparing(Feature::option));
      function.callees().forEach(callee -> own.addAll(needs.get(callee)));
      for (MachineInstruction instruction : function.instructions()) {
        if (instruction.opcode() instanceof Opcode.Native known
            && !known.row().feature().isBaseline()) {
          own.addAll(known.row().features());
        }
      }
      needs.put(function.name(), List.copyOf(own));
    }
    return needs;
  }
}
