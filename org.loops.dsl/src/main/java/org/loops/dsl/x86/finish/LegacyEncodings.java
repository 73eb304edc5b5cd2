package org.loops.dsl.x86.finish;

import org.loops.dsl.arch.FeatureSet;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.machine.CodeRewriter;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.MachineProgram;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.x86.isa.SseRows;

/**
 * Without AVX, gives the SSE encoding to the moves and the zeros of vectors that were added after
 * selection. It sees every finished instruction, so none can get past it that the processor lacks.
 */
public final class LegacyEncodings {
  private LegacyEncodings() {}

  public static MachineProgram run(MachineProgram program, FeatureSet features) {
    return program.map(
        function -> CodeRewriter.rewrite(function, (each, out) -> encode(each, features, out)));
  }

  private static void encode(MachineInstruction given, FeatureSet features, CodeRewriter out) {
    if (!(given.opcode() instanceof Opcode.Native known) || features.allows(known.row())) {
      out.keep(given);
    } else if (!given.outputs().equals(given.inputs())) {
      // A move to the same register only cleared a high half, which there is not.
      Instruction older = SseRows.insteadOf(known.row()).filter(features::allows).orElseThrow();
      out.keep(MachineInstruction.of(older, given.outputs(), given.inputs(), given.site()));
    }
  }
}
