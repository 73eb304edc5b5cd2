package org.loops.dsl.machine;

import java.util.HashSet;
import java.util.Set;
import org.loops.dsl.arch.Target;

/**
 * Checks machine code for faults of loopc's own, between the steps that make it: the blocks, then
 * each instruction, then the stack pointer. It does not know what the code should compute.
 */
public final class MachineVerifier {
  /** How far the code has come. */
  public enum Stage {
    /** Over values. The only register is the stack pointer, as the base of an address. */
    SELECTED,
    /** Over registers. */
    ALLOCATED,
    /** Without pseudo-instructions. */
    EXPANDED,
    /** With the jumps that the endings of the blocks need. */
    FINISHED;

    boolean allowsPseudoInstructions() {
      return this == SELECTED || this == ALLOCATED;
    }
  }

  private MachineVerifier() {}

  /** Throws {@link IllegalStateException} at the first rule that is broken. */
  public static void verify(MachineProgram program, Stage stage, Target target) {
    Set<String> earlier = new HashSet<>();
    StackBalance stack = new StackBalance(target);
    for (MachineFunction function : program.functions()) {
      Violations violations = new Violations(function);
      violations.require(
          earlier.containsAll(function.callees()), "a callee does not come before it");
      new BlockRules(function.blocks(), stage, target, violations).check();
      function.instructions().forEach(new InstructionRules(stage, target, violations)::check);
      stack.check(function, violations);
      earlier.add(function.name());
    }
  }
}
