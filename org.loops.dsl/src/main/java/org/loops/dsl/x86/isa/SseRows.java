package org.loops.dsl.x86.isa;

import static org.loops.dsl.x86.isa.FormNotation.M;
import static org.loops.dsl.x86.isa.FormNotation.V;
import static org.loops.dsl.x86.isa.FormNotation.V_M;
import static org.loops.dsl.x86.isa.FormNotation.operand;

import com.google.common.collect.ImmutableMap;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.arch.Instruction.Trait;

/**
 * For a processor without AVX, the SSE encodings of the VEX rows that the compiler chooses for a
 * {@code u128}. They mean the same, but overwrite their first input and leave the high half of the
 * register alone. Like {@link InternalRows}, they have no {@code #name}.
 */
public final class SseRows {
  private static final Map<String, Instruction> BY_VEX_NAME = table();

  private SseRows() {}

  public static Optional<Instruction> insteadOf(Instruction vex) {
    return Optional.ofNullable(BY_VEX_NAME.get(vex.name()));
  }

  public static Collection<Instruction> all() {
    return BY_VEX_NAME.values();
  }

  private static Map<String, Instruction> table() {
    ImmutableMap.Builder<String, Instruction> table = ImmutableMap.builder();
    table.put("VMOV_32", InstructionSet.get("MOVD_32"));
    table.put("VMOV_64", InstructionSet.get("MOVD_64"));
    for (String family : List.of("VMOVDQU", "VMOVDQA")) {
      Instruction vex = InstructionSet.get(family + "_128");
      Row row = twin(vex).in(1).out(0).form(V, V_M).form(M, V);
      table.put(
          vex.name(), (vex.is(Trait.NEEDS_ALIGNED_ACCESS) ? row : row.unaligned()).buildAs(vex));
    }
    for (String family :
        List.of(
            "VPAND",
            "VPANDN",
            "VPOR",
            "VPXOR",
            "VPADD",
            "VPSUB",
            "VPMULL",
            "VPMULU",
            "VPUNPCKL",
            "VPUNPCKH",
            "VPSLL",
            "VPSRL",
            "VPSRA")) {
      for (Instruction vex : InstructionSet.family(family).orElseThrow().rows()) {
        if (vex.feature() == X86Feature.AVX) {
          table.put(vex.name(), binary(vex));
        }
      }
    }
    Instruction byBytes = InstructionSet.get("VPSLLDQ_128");
    table.put(byBytes.name(), binary(byBytes));
    return table.buildOrThrow();
  }

  private static Instruction binary(Instruction vex) {
    Row row =
        twin(vex)
            .in(0)
            .in(operand(1, vex.inputs().get(1).bits()))
            .out(0)
            .form(V, vex.forms().get(0).operands().get(2));
    return (vex.name().equals("VPMULL_4u32") ? row.needs(X86Feature.SSE4_1) : row).buildAs(vex);
  }

  private static Row twin(Instruction vex) {
    String suffix = vex.name().substring(vex.family().length());
    return new Row("SSE_" + vex.family().substring(1), new Size(suffix, 128, 128, 128))
        .named(vex.spelling().mnemonics().get(0).substring(1));
  }
}
