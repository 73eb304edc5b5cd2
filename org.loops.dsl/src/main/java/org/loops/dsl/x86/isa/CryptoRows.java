package org.loops.dsl.x86.isa;

import static org.loops.dsl.x86.isa.FormNotation.IMM;
import static org.loops.dsl.x86.isa.FormNotation.V;
import static org.loops.dsl.x86.isa.FormNotation.VECTORS;
import static org.loops.dsl.x86.isa.FormNotation.V_M;
import static org.loops.dsl.x86.isa.FormNotation.family;
import static org.loops.dsl.x86.isa.FormNotation.kinds;
import static org.loops.dsl.x86.isa.FormNotation.operand;

import java.util.List;
import org.loops.dsl.arch.Family;
import org.loops.dsl.arch.Feature;
import org.loops.dsl.arch.Form.Kind;

/** AES rounds, carry-less products and SHA-256 steps. */
final class CryptoRows {
  private static final List<Size> BLOCK = Size.only(128);

  static final List<Family> FAMILIES =
      List.of(
          family(
              "AESENC",
              "is one round of AES encryption",
              BLOCK,
              row -> sseBinary(row, Feature.AES).means(Aes::encrypt)),
          family(
              "AESENCLAST",
              "is the last round of AES encryption",
              BLOCK,
              row -> sseBinary(row, Feature.AES).means(Aes::encryptLast)),
          family(
              "AESDEC",
              "is one round of AES decryption",
              BLOCK,
              row -> sseBinary(row, Feature.AES).means(Aes::decrypt)),
          family(
              "AESDECLAST",
              "is the last round of AES decryption",
              BLOCK,
              row -> sseBinary(row, Feature.AES).means(Aes::decryptLast)),
          family(
              "AESIMC",
              "turns an AES round key into one for decryption",
              BLOCK,
              row -> row.needs(Feature.AES).in(1).out(0).form(V, V_M).means(Aes::unmixKey)),
          family(
              "AESKEYGENASSIST",
              "substitutes and rotates words for the AES key schedule",
              BLOCK,
              row ->
                  row.needs(Feature.AES)
                      .in(1)
                      .in(operand(2, 8))
                      .out(0)
                      .form(V, V_M, IMM)
                      .means(Aes::assistKeySchedule)),
          family(
              "VAESENC",
              "is AESENC on each 128-bit half",
              VECTORS,
              row -> vaes(row).means(Aes::encrypt)),
          family(
              "VAESENCLAST",
              "is AESENCLAST on each 128-bit half",
              VECTORS,
              row -> vaes(row).means(Aes::encryptLast)),
          family(
              "VAESDEC",
              "is AESDEC on each 128-bit half",
              VECTORS,
              row -> vaes(row).means(Aes::decrypt)),
          family(
              "VAESDECLAST",
              "is AESDECLAST on each 128-bit half",
              VECTORS,
              row -> vaes(row).means(Aes::decryptLast)),
          family(
              "VAESIMC",
              "is AESIMC in the VEX encoding",
              BLOCK,
              row -> row.vexUnary().needs(Feature.AES).means(Aes::unmixKey)),
          family(
              "VAESKEYGENASSIST",
              "is AESKEYGENASSIST in the VEX encoding",
              BLOCK,
              row -> row.vexUnaryControlled().needs(Feature.AES).means(Aes::assistKeySchedule)),
          family(
              "PCLMULQDQ",
              "multiplies, without carries, the 64-bit halves that bits 0 and 4 pick",
              BLOCK,
              row ->
                  row.needs(Feature.PCLMULQDQ)
                      .in(0, 1)
                      .in(operand(2, 8))
                      .out(0)
                      .form(V, V_M, IMM)
                      .means(CryptoRows::carryless)),
          family(
              "VPCLMULQDQ",
              "is PCLMULQDQ on each 128-bit half",
              VECTORS,
              row ->
                  row.vexBinaryControlled()
                      .needs(row.bits() == 256 ? Feature.VPCLMULQDQ : Feature.PCLMULQDQ)
                      .means(CryptoRows::carryless)),
          family(
              "SHA256RNDS2",
              "is two rounds of SHA-256",
              BLOCK,
              row ->
                  row.needs(Feature.SHA_NI)
                      .in(0, 1, 2)
                      .out(0)
                      .form(V, V_M, kinds(Kind.XMM0))
                      .means(Sha256::twoRounds)),
          family(
              "SHA256MSG1",
              "begins the next four words of the SHA-256 schedule",
              BLOCK,
              row -> sseBinary(row, Feature.SHA_NI).means(Sha256::beginSchedule)),
          family(
              "SHA256MSG2",
              "finishes the next four words of the SHA-256 schedule",
              BLOCK,
              row -> sseBinary(row, Feature.SHA_NI).means(Sha256::finishSchedule)));

  private CryptoRows() {}

  private static Row sseBinary(Row row, Feature feature) {
    return row.needs(feature).in(0, 1).out(0).form(V, V_M);
  }

  private static Row vaes(Row row) {
    return row.vexBinary().needs(row.bits() == 256 ? Feature.VAES : Feature.AES);
  }

  private static Outcome carryless(Arguments x) {
    return x.vector(
        64,
        i -> {
          long left = x.lane(0, 64, (i & 2) + (x.control(2) & 1));
          long right = x.lane(1, 64, (i & 2) + ((x.control(2) >> 4) & 1));
          long half = 0;
          for (int bit = 0; bit < 64; bit++) {
            long shifted = i % 2 == 0 ? left << bit : left >>> 1 >>> (63 - bit);
            half ^= shifted * ((right >>> bit) & 1);
          }
          return half;
        });
  }
}
