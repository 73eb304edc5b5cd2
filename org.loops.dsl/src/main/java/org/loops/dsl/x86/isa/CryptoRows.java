package org.loops.dsl.x86.isa;

import static org.loops.dsl.x86.isa.FamilyRows.doit;
import static org.loops.dsl.x86.isa.FamilyRows.family;
import static org.loops.dsl.x86.isa.FormNotation.IMM;
import static org.loops.dsl.x86.isa.FormNotation.V;
import static org.loops.dsl.x86.isa.FormNotation.VECTORS;
import static org.loops.dsl.x86.isa.FormNotation.V_M;
import static org.loops.dsl.x86.isa.FormNotation.kinds;
import static org.loops.dsl.x86.isa.FormNotation.operand;

import java.math.BigInteger;
import java.util.List;
import org.loops.dsl.arch.Family;
import org.loops.dsl.arch.Instruction.Trait;
import org.loops.dsl.term.NamedFunction;
import org.loops.dsl.term.Term;

/** AES rounds, carry-less products and SHA-256 steps. */
final class CryptoRows {
  private static final List<Size> BLOCK = Size.only(128);
  private static final NamedFunction CARRYLESS_PRODUCT =
      new NamedFunction("carryless_product", CryptoRows::carrylessProduct);
  private static final NamedFunction FIELD_PRODUCT =
      new NamedFunction(
          "field_product",
          bytes -> BigInteger.valueOf(Aes.times(bytes.get(0).intValue(), bytes.get(1).intValue())));

  static final List<Family> FAMILIES =
      List.of(
          doit("AESENC", "is one round of AES encryption", BLOCK)
              .as(row -> sseBinary(row, X86Feature.AES).means(Aes::encrypt)),
          doit("AESENCLAST", "is the last round of AES encryption", BLOCK)
              .as(row -> sseBinary(row, X86Feature.AES).means(Aes::encryptLast)),
          doit("AESDEC", "is one round of AES decryption", BLOCK)
              .as(row -> sseBinary(row, X86Feature.AES).means(Aes::decrypt)),
          doit("AESDECLAST", "is the last round of AES decryption", BLOCK)
              .as(row -> sseBinary(row, X86Feature.AES).means(Aes::decryptLast)),
          doit("AESIMC", "turns an AES round key into one for decryption", BLOCK)
              .as(row -> row.needs(X86Feature.AES).in(1).out(0).form(V, V_M).means(Aes::unmixKey)),
          doit("AESKEYGENASSIST", "substitutes and rotates words for the AES key schedule", BLOCK)
              .as(row -> controlled(row.needs(X86Feature.AES).in(1)).means(Aes::assistKeySchedule)),
          doit("VAESENC", "is AESENC on each 128-bit half", VECTORS)
              .as(row -> vaes(row).means(Aes::encrypt)),
          doit("VAESENCLAST", "is AESENCLAST on each 128-bit half", VECTORS)
              .as(row -> vaes(row).means(Aes::encryptLast)),
          doit("VAESDEC", "is AESDEC on each 128-bit half", VECTORS)
              .as(row -> vaes(row).means(Aes::decrypt)),
          doit("VAESDECLAST", "is AESDECLAST on each 128-bit half", VECTORS)
              .as(row -> vaes(row).means(Aes::decryptLast)),
          doit("VAESIMC", "is AESIMC in the VEX encoding", BLOCK)
              .as(row -> row.vexUnary().needs(X86Feature.AES).means(Aes::unmixKey)),
          doit("VAESKEYGENASSIST", "is AESKEYGENASSIST in the VEX encoding", BLOCK)
              .as(
                  row ->
                      row.vexUnaryControlled().needs(X86Feature.AES).means(Aes::assistKeySchedule)),
          doit(
                  "PCLMULQDQ",
                  "multiplies, without carries, the 64-bit halves that bits 0 and 4 pick",
                  BLOCK)
              .as(
                  row ->
                      controlled(row.needs(X86Feature.PCLMULQDQ).in(0, 1))
                          .means(CryptoRows::carryless)),
          doit("VPCLMULQDQ", "is PCLMULQDQ on each 128-bit half", VECTORS)
              .as(
                  row ->
                      row.vexBinaryControlled()
                          .needs(row.bits() == 256 ? X86Feature.VPCLMULQDQ : X86Feature.PCLMULQDQ)
                          .means(CryptoRows::carryless)),
          family("VGF2P8MULB", "multiplies bytes in GF(2^8), modulo the polynomial of AES", VECTORS)
              .as(
                  row ->
                      row.vexBinary()
                          .commutes()
                          .needs(X86Feature.GFNI)
                          .is(Trait.NOT_IN_JASMIN)
                          .means(CryptoRows::fieldProducts)),
          doit("SHA256RNDS2", "is two rounds of SHA-256", BLOCK)
              .as(
                  row ->
                      row.needs(X86Feature.SHA_NI)
                          .in(0, 1, 2)
                          .out(0)
                          .form(V, V_M, kinds(X86Kind.XMM0))
                          .means(Sha256::twoRounds)),
          doit("SHA256MSG1", "begins the next four words of the SHA-256 schedule", BLOCK)
              .as(row -> sseBinary(row, X86Feature.SHA_NI).means(Sha256::beginSchedule)),
          doit("SHA256MSG2", "finishes the next four words of the SHA-256 schedule", BLOCK)
              .as(row -> sseBinary(row, X86Feature.SHA_NI).means(Sha256::finishSchedule)));

  private CryptoRows() {}

  /** The SSE encoding, with a control byte as the last input. */
  private static Row controlled(Row row) {
    return row.in(operand(2, 8)).out(0).form(V, V_M, IMM);
  }

  private static Row sseBinary(Row row, X86Feature feature) {
    return row.needs(feature).in(0, 1).out(0).form(V, V_M);
  }

  private static Row vaes(Row row) {
    return row.vexBinary().needs(row.bits() == 256 ? X86Feature.VAES : X86Feature.AES);
  }

  private static Outputs carryless(Arguments x) {
    return x.vector(
        128,
        i -> {
          Term left = x.lane(0, 128, i).lane(64, x.word(2).bit(0));
          Term right = x.lane(1, 128, i).lane(64, x.word(2).bit(4));
          return CARRYLESS_PRODUCT.apply(left.resize(128, false), right);
        });
  }

  private static BigInteger carrylessProduct(List<BigInteger> factors) {
    BigInteger product = BigInteger.ZERO;
    for (int bit = 0; bit < factors.get(1).bitLength(); bit++) {
      product = factors.get(1).testBit(bit) ? product.xor(factors.get(0).shiftLeft(bit)) : product;
    }
    return product;
  }

  private static Outputs fieldProducts(Arguments x) {
    return x.vector(8, i -> FIELD_PRODUCT.apply(x.lane(0, 8, i), x.lane(1, 8, i)));
  }
}
