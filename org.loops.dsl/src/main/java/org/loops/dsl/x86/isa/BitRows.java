package org.loops.dsl.x86.isa;

import static org.loops.dsl.arch.Flag.CF;
import static org.loops.dsl.arch.Flag.OF;
import static org.loops.dsl.arch.Flag.PF;
import static org.loops.dsl.arch.Flag.SF;
import static org.loops.dsl.arch.Flag.ZF;
import static org.loops.dsl.x86.isa.FormNotation.FROM_16;
import static org.loops.dsl.x86.isa.FormNotation.FROM_32;
import static org.loops.dsl.x86.isa.FormNotation.M;
import static org.loops.dsl.x86.isa.FormNotation.R;
import static org.loops.dsl.x86.isa.FormNotation.R_M;
import static org.loops.dsl.x86.isa.FormNotation.family;
import static org.loops.dsl.x86.isa.FormNotation.kinds;

import java.math.BigInteger;
import java.util.List;
import org.loops.dsl.arch.Family;
import org.loops.dsl.arch.Feature;
import org.loops.dsl.arch.Form.Kind;

/** Tests, counts and permutations of the bits of a general register. */
final class BitRows {
  static final List<Family> FAMILIES =
      List.of(
          family(
              "BSWAP",
              "reverses the order of the bytes",
              FROM_32,
              row ->
                  row.general()
                      .in(0)
                      .out(0)
                      .form(R)
                      .means(x -> x.vector(8, i -> x.lane(0, 8, x.bits() / 8 - 1 - i)))),
          family(
              "BT", "gives one bit", FROM_16, row -> bitTest(row).means(x -> tested(x, x.word(0)))),
          family(
              "BTR",
              "gives one bit and clears it",
              FROM_16,
              row -> bitTest(row).out(0).means(x -> tested(x, x.word(0).clearBit(index(x))))),
          family(
              "BTS",
              "gives one bit and sets it",
              FROM_16,
              row -> bitTest(row).out(0).means(x -> tested(x, x.word(0).setBit(index(x))))),
          family(
              "POPCNT",
              "counts the bits that are set",
              FROM_16,
              row ->
                  scan(row)
                      .needs(Feature.POPCNT)
                      .means(
                          x ->
                              Outcome.of(x.word(0).bitCount())
                                  .clearing(OF, CF, SF, PF)
                                  .with(ZF, isZero(x)))),
          family(
              "LZCNT",
              "counts the leading zeros",
              FROM_16,
              row ->
                  scan(row)
                      .needs(Feature.ABM)
                      .means(x -> zeros(x, x.bits() - x.word(0).bitLength()))),
          family(
              "TZCNT",
              "counts the trailing zeros",
              FROM_16,
              row ->
                  scan(row)
                      .needs(Feature.BMI1)
                      .means(x -> zeros(x, x.word(0).setBit(x.bits()).getLowestSetBit()))),
          family(
              "BSR",
              "gives the place of the highest bit that is set; the word must not be 0",
              FROM_16,
              row ->
                  scan(row)
                      .means(
                          x ->
                              (isZero(x) ? Outcome.of() : Outcome.of(x.word(0).bitLength() - 1))
                                  .with(ZF, isZero(x)))),
          family(
              "PEXT",
              "gathers the bits under a mask at the bottom",
              FROM_32,
              row -> masked(row).means(x -> moveBits(x, true))),
          family(
              "PDEP",
              "scatters the bottom bits under a mask",
              FROM_32,
              row -> masked(row).means(x -> moveBits(x, false))));

  private BitRows() {}

  /**
   * In memory an index from a register would reach beyond the operand, so that form is left out.
   */
  private static Row bitTest(Row row) {
    return row.general()
        .in(0, 1)
        .out(CF)
        .spoils(OF, SF, PF)
        .form(R, kinds(Kind.GENERAL, Kind.BYTE_IMMEDIATE))
        .form(M, kinds(Kind.BYTE_IMMEDIATE));
  }

  private static Row scan(Row row) {
    return row.general().in(1).outFlags().out(0).form(R, R_M);
  }

  private static Row masked(Row row) {
    return row.general().needs(Feature.BMI2).in(1, 2).out(0).form(R, R, R_M);
  }

  private static int index(Arguments x) {
    return x.control(1) % x.bits();
  }

  private static Outcome tested(Arguments x, BigInteger result) {
    return Outcome.of(result).with(CF, x.word(0).testBit(index(x)));
  }

  private static boolean isZero(Arguments x) {
    return x.word(0).signum() == 0;
  }

  private static Outcome zeros(Arguments x, int count) {
    return Outcome.of(count).with(CF, isZero(x)).with(ZF, count == 0);
  }

  private static Outcome moveBits(Arguments x, boolean gather) {
    long value = x.lane(0, 0);
    long result = 0;
    int packed = 0;
    for (long mask = x.lane(1, 0); mask != 0; mask &= mask - 1) {
      int spread = Long.numberOfTrailingZeros(mask);
      result |= gather ? ((value >>> spread) & 1) << packed : ((value >>> packed) & 1) << spread;
      packed++;
    }
    return Outcome.of(result);
  }
}
