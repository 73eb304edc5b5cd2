package org.loops.dsl.x86.isa;

import java.util.Set;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.arch.Timing;

/**
 * Intel's list of instructions with data operand independent timing (DOIT), as jasmin-ct reads it.
 * A new row has no promise until it is listed here.
 */
final class Timings {
  private static final Set<String> LISTED_FAMILIES =
      words(
          """
          ADC ADCX ADD ADOX AESDEC AESDECLAST AESENC AESENCLAST AESIMC AESKEYGENASSIST AND ANDN
          BLENDV BSWAP BT BTR BTS CLC CMOVcc CMP CQO DEC IMUL IMULr IMULri INC LEA LFENCE MFENCE
          MOV MOVD MOVEMASK MOVSX MOVV MOVX MOVZX MUL MULX MULX_hi MULX_lo_hi NEG NOT OR PADD
          PCLMULQDQ POP POR PUSH PXOR ROL ROR RORX SAR SBB SETcc SFENCE SHA256MSG1 SHA256MSG2
          SHA256RNDS2 SHL SHLD SHLX SHR SHRD SHRX STC SUB TEST VAESDEC VAESDECLAST VAESENC
          VAESENCLAST VAESIMC VAESKEYGENASSIST VEXTRACTI128 VINSERTI128 VMOV VMOVDQA VMOVDQU
          VMOVSHDUP VMOVSLDUP VPABS VPACKSS VPACKUS VPADD VPALIGNR VPAND VPANDN VPAVG VPBLEND
          VPBROADCAST VPBROADCAST_2u128 VPCLMULQDQ VPCMPEQ VPCMPGT VPERM2I128 VPERMD VPERMQ VPEXTR
          VPINSR VPMADDUBSW VPMADDWD VPMAXS VPMAXU VPMINS VPMINU VPMOVSX VPMOVZX VPMUL VPMULH
          VPMULHRS VPMULHU VPMULL VPMULU VPOR VPSHUFB VPSHUFD VPSHUFHW VPSHUFLW VPSIGN VPSLL
          VPSLLDQ VPSLLV VPSRA VPSRL VPSRLDQ VPSRLV VPSUB VPTEST VPUNPCKH VPUNPCKL VPXOR XOR
          concat_2u128
          """);

  /** These sizes are other instructions to Intel, and are not on its list. */
  private static final Set<String> UNLISTED_ROWS =
      words(
          """
          BLENDV_4u32 BLENDV_8u32 BLENDV_2u64 BLENDV_4u64 CQO_32 CQO_16 MOVEMASK_4u32
          MOVEMASK_8u32 MOVEMASK_2u64 MOVEMASK_4u64 VPMAXS_4u32 VPMAXS_8u32 VPMINS_4u32
          VPMINS_8u32
          """);

  private Timings() {}

  static Timing of(Instruction row) {
    if (row.family().equals("DIV") || row.family().equals("IDIV")) {
      return Timing.DEPENDENT;
    }
    return LISTED_FAMILIES.contains(row.family()) && !UNLISTED_ROWS.contains(row.name())
        ? Timing.INDEPENDENT
        : Timing.UNSPECIFIED;
  }

  private static Set<String> words(String text) {
    return Set.of(text.strip().split("\\s+"));
  }
}
