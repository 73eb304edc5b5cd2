package org.loops.dsl.x86.isa;

import static org.loops.dsl.arch.Flag.CF;
import static org.loops.dsl.arch.Flag.OF;
import static org.loops.dsl.x86.isa.FormNotation.CL_IMM;
import static org.loops.dsl.x86.isa.FormNotation.FROM_16;
import static org.loops.dsl.x86.isa.FormNotation.FROM_32;
import static org.loops.dsl.x86.isa.FormNotation.FROM_8;
import static org.loops.dsl.x86.isa.FormNotation.IMM;
import static org.loops.dsl.x86.isa.FormNotation.R;
import static org.loops.dsl.x86.isa.FormNotation.R_M;
import static org.loops.dsl.x86.isa.FormNotation.family;
import static org.loops.dsl.x86.isa.FormNotation.operand;

import java.math.BigInteger;
import java.util.List;
import org.loops.dsl.arch.Family;
import org.loops.dsl.arch.Feature;

/**
 * Shifts and rotations of general registers. The processor keeps 5 bits of the count, or 6 for a
 * 64-bit word. A count of 0 defines no flag, and only a count of 1 defines OF.
 */
final class ShiftRows {
  static final List<Family> FAMILIES =
      List.of(
          family(
              "SHL", "shifts left", FROM_8, row -> counted(row.outFlags()).means(ShiftRows::left)),
          family("SAL", "is SHL", FROM_8, row -> counted(row.outFlags()).means(ShiftRows::left)),
          family(
              "SHR",
              "shifts right and brings in zeros",
              FROM_8,
              row ->
                  counted(row.outFlags())
                      .means(x -> carryWithinWord(x, right(x, x.word(0), count(x, 1))))),
          family(
              "SAR",
              "shifts right and brings in the sign",
              FROM_8,
              row -> counted(row.outFlags()).means(x -> right(x, x.signed(0), count(x, 1)))),
          family(
              "ROL",
              "rotates left",
              FROM_8,
              row -> counted(row.out(OF, CF)).means(x -> rotate(x, 1, 0))),
          family(
              "ROR",
              "rotates right",
              FROM_8,
              row -> counted(row.out(OF, CF)).means(x -> rotate(x, -1, x.bits() - 1))),
          family(
              "RCL",
              "rotates left through the carry",
              FROM_8,
              row -> counted(row.out(OF, CF)).in(CF).means(x -> rotateWithCarry(x, 1))),
          family(
              "RCR",
              "rotates right through the carry",
              FROM_8,
              row -> counted(row.out(OF, CF)).in(CF).means(x -> rotateWithCarry(x, -1))),
          family(
              "SHLD",
              "shifts left and brings in the top of the second word",
              FROM_16,
              row ->
                  doubled(row).means(x -> count(x, 2) > x.bits() ? Outcome.of() : leftDouble(x))),
          family(
              "SHRD",
              "shifts right and brings in the bottom of the second word",
              FROM_16,
              row ->
                  doubled(row)
                      .means(
                          x ->
                              count(x, 2) > x.bits()
                                  ? Outcome.of()
                                  : right(x, joined(x, 1, 0), count(x, 2)))),
          family(
              "SHLX",
              "shifts left by a count in any register and keeps the flags",
              FROM_32,
              row -> flagless(row).means(x -> Outcome.of(x.word(0).shiftLeft(count(x, 1))))),
          family(
              "SHRX",
              "is SHR by a count in any register, and keeps the flags",
              FROM_32,
              row -> flagless(row).means(x -> Outcome.of(x.word(0).shiftRight(count(x, 1))))),
          family(
              "SARX",
              "is SAR by a count in any register, and keeps the flags",
              FROM_32,
              row -> flagless(row).means(x -> Outcome.of(x.signed(0).shiftRight(count(x, 1))))),
          family(
              "RORX",
              "rotates right by a constant into any register and keeps the flags",
              FROM_32,
              row ->
                  row.general()
                      .needs(Feature.BMI2)
                      .in(1)
                      .in(operand(2, 8))
                      .out(0)
                      .form(R, R_M, IMM)
                      .means(x -> Outcome.of(rotated(x.word(0), x.bits(), -count(x, 1))))));

  private ShiftRows() {}

  private static Row counted(Row row) {
    return row.general().in(0).in(operand(1, 8)).out(0).form(R_M, CL_IMM);
  }

  private static Row doubled(Row row) {
    return row.general().in(0, 1).in(operand(2, 8)).outFlags().out(0).form(R_M, R, CL_IMM);
  }

  private static Row flagless(Row row) {
    return row.general().needs(Feature.BMI2).in(1, 2).out(0).form(R, R_M, R);
  }

  private static int count(Arguments x, int input) {
    return x.control(input) & (x.bits() == 64 ? 63 : 31);
  }

  private static BigInteger joined(Arguments x, int high, int low) {
    return x.word(high).shiftLeft(x.bits()).or(x.word(low));
  }

  private static Outcome left(Arguments x) {
    BigInteger wide = x.word(0).shiftLeft(count(x, 1));
    return carryWithinWord(x, shifted(x, wide, wide.testBit(x.bits()), count(x, 1)));
  }

  private static Outcome leftDouble(Arguments x) {
    BigInteger wide = joined(x, 0, 1).shiftLeft(count(x, 2)).shiftRight(x.bits());
    return shifted(x, wide, wide.testBit(x.bits()), count(x, 2));
  }

  private static Outcome right(Arguments x, BigInteger value, int count) {
    return shifted(x, value.shiftRight(count), value.shiftLeft(1).testBit(count), count);
  }

  /** A logical shift of a narrow word by its width or more leaves the carry undefined. */
  private static Outcome carryWithinWord(Arguments x, Outcome outcome) {
    return count(x, 1) >= x.bits() ? outcome.undefined(CF) : outcome;
  }

  private static Outcome shifted(Arguments x, BigInteger result, boolean carry, int count) {
    return count == 0
        ? Outcome.of(result)
        : withOverflow(x, Outcome.described(result, x.bits()).with(CF, carry), result, count);
  }

  /** After a move by one place, OF says whether the sign has changed. */
  private static Outcome withOverflow(Arguments x, Outcome outcome, BigInteger result, int count) {
    return count == 1 ? outcome.with(OF, result.xor(x.word(0)).testBit(x.bits() - 1)) : outcome;
  }

  private static BigInteger rotated(BigInteger value, int bits, int leftwards) {
    BigInteger wide = value.shiftLeft(Math.floorMod(leftwards, bits));
    return wide.or(wide.shiftRight(bits));
  }

  private static Outcome rotate(Arguments x, int direction, int carryBit) {
    int count = count(x, 1);
    BigInteger result = rotated(x.word(0), x.bits(), direction * count);
    return count == 0
        ? Outcome.of(result)
        : withOverflow(x, Outcome.of(result).with(CF, result.testBit(carryBit)), result, count);
  }

  private static Outcome rotateWithCarry(Arguments x, int direction) {
    BigInteger result = rotated(joined(x, 2, 0), x.bits() + 1, direction * count(x, 1));
    return withOverflow(
        x, Outcome.of(result).with(CF, result.testBit(x.bits())), result, count(x, 1));
  }
}
