package org.loops.dsl.x86.isa;

import static org.loops.dsl.x86.isa.FamilyRows.doit;
import static org.loops.dsl.x86.isa.FamilyRows.family;
import static org.loops.dsl.x86.isa.FormNotation.CL_IMM;
import static org.loops.dsl.x86.isa.FormNotation.FROM_16;
import static org.loops.dsl.x86.isa.FormNotation.FROM_32;
import static org.loops.dsl.x86.isa.FormNotation.FROM_8;
import static org.loops.dsl.x86.isa.FormNotation.IMM;
import static org.loops.dsl.x86.isa.FormNotation.R;
import static org.loops.dsl.x86.isa.FormNotation.R_M;
import static org.loops.dsl.x86.isa.FormNotation.operand;
import static org.loops.dsl.x86.isa.X86Flag.CF;
import static org.loops.dsl.x86.isa.X86Flag.OF;

import java.util.List;
import org.loops.dsl.arch.Family;
import org.loops.dsl.term.Op;
import org.loops.dsl.term.Term;

/**
 * Shifts and rotations of general registers. The processor keeps 5 bits of the count, or 6 for a
 * 64-bit word. A count of 0 defines no flag, and only a count of 1 defines OF.
 */
final class ShiftRows {
  static final List<Family> FAMILIES =
      List.of(
          doit("SHL", "shifts left", FROM_8)
              .as(row -> counted(row.outFlags()).means(ShiftRows::left)),
          family("SAL", "is SHL", FROM_8).as(row -> counted(row.outFlags()).means(ShiftRows::left)),
          doit("SHR", "shifts right and brings in zeros", FROM_8)
              .as(
                  row ->
                      counted(row.outFlags())
                          .means(x -> carryWithinWord(x, right(x, x.word(0), count(x, 1), false)))),
          doit("SAR", "shifts right and brings in the sign", FROM_8)
              .as(
                  row ->
                      counted(row.outFlags()).means(x -> right(x, x.word(0), count(x, 1), true))),
          doit("ROL", "rotates left", FROM_8)
              .as(row -> counted(row.out(OF, CF)).means(x -> rotate(x, Op.ROTATE_LEFT, 0))),
          doit("ROR", "rotates right", FROM_8)
              .as(
                  row ->
                      counted(row.out(OF, CF))
                          .means(x -> rotate(x, Op.ROTATE_RIGHT, x.bits() - 1))),
          family("RCL", "rotates left through the carry", FROM_8)
              .as(row -> throughCarry(row, Op.ROTATE_LEFT)),
          family("RCR", "rotates right through the carry", FROM_8)
              .as(row -> throughCarry(row, Op.ROTATE_RIGHT)),
          doit("SHLD", "shifts left and brings in the top of the second word", FROM_16)
              .as(row -> doubled(row).means(x -> countWithinWord(x, leftDouble(x)))),
          doit("SHRD", "shifts right and brings in the bottom of the second word", FROM_16)
              .as(row -> doubled(row).means(x -> countWithinWord(x, rightDouble(x)))),
          doit("SHLX", "shifts left by a count in any register and keeps the flags", FROM_32)
              .as(row -> flagless(row, Op.SHIFT_LEFT)),
          doit("SHRX", "is SHR by a count in any register, and keeps the flags", FROM_32)
              .as(row -> flagless(row, Op.SHIFT_RIGHT)),
          family("SARX", "is SAR by a count in any register, and keeps the flags", FROM_32)
              .as(row -> flagless(row, Op.SIGNED_SHIFT_RIGHT)),
          doit("RORX", "rotates right by a constant into any register and keeps the flags", FROM_32)
              .as(row -> moving(row.in(1).in(operand(2, 8)).form(R, R_M, IMM), Op.ROTATE_RIGHT)));

  private ShiftRows() {}

  private static Row counted(Row row) {
    return row.general().in(0).in(operand(1, 8)).out(0).form(R_M, CL_IMM);
  }

  private static Row doubled(Row row) {
    return row.general().in(0, 1).in(operand(2, 8)).outFlags().out(0).form(R_M, R, CL_IMM);
  }

  private static Row throughCarry(Row row, Op direction) {
    return counted(row.out(OF, CF)).in(CF).means(x -> rotateWithCarry(x, direction));
  }

  private static Row flagless(Row row, Op shift) {
    return moving(row.in(1, 2).form(R, R_M, R), shift);
  }

  /** A shift or a rotation into another register. */
  private static Row moving(Row row, Op op) {
    return row.general()
        .needs(X86Feature.BMI2)
        .out(0)
        .means(x -> Outputs.of(x.word(0).apply(op, count(x, 1))));
  }

  private static Term count(Arguments x, int input) {
    return x.word(input).and(x.bits() == 64 ? 63 : 31);
  }

  private static Term joined(Arguments x, int low, int high) {
    return Term.concat(List.of(x.word(low), x.word(high)));
  }

  private static Outputs left(Arguments x) {
    Term count = count(x, 1);
    return carryWithinWord(x, left(x, x.word(0).shiftLeft(count), count));
  }

  private static Outputs left(Arguments x, Term result, Term count) {
    return shifted(x, result, x.word(0).shiftLeft(count.add(-1)).isNegative(), count);
  }

  private static Outputs leftDouble(Arguments x) {
    return left(x, joined(x, 1, 0).shiftLeft(count(x, 2)).lane(x.bits(), 1), count(x, 2));
  }

  private static Outputs rightDouble(Arguments x) {
    return right(x, joined(x, 0, 1), count(x, 2), false);
  }

  private static Outputs right(Arguments x, Term word, Term count, boolean signed) {
    Term result = word.shiftRight(count, signed).extract(0, x.bits());
    return shifted(x, result, word.shiftRight(count.add(-1), signed).bit(0), count);
  }

  /** A logical shift of a narrow word by its width or more leaves the carry undefined. */
  private static Outputs carryWithinWord(Arguments x, Outputs outputs) {
    return outputs.onlyIf(CF, count(x, 1).lessThan(Term.constant(x.bits(), 8), false));
  }

  private static Outputs countWithinWord(Arguments x, Outputs outputs) {
    return outputs.onlyIf(count(x, 2).lessThan(Term.constant(x.bits() + 1, 8), false));
  }

  private static Outputs shifted(Arguments x, Term result, Term carry, Term count) {
    return withOverflow(x, Outputs.described(result).with(CF, carry), result, count)
        .flagsOnlyIf(count.equalTo(0).not());
  }

  /** After a move by one place, OF says whether the sign has changed. */
  private static Outputs withOverflow(Arguments x, Outputs outputs, Term result, Term count) {
    return outputs
        .with(OF, result.isNegative().xor(x.word(0).isNegative()))
        .onlyIf(OF, count.equalTo(1));
  }

  private static Outputs rotate(Arguments x, Op direction, int carryBit) {
    Term count = count(x, 1);
    Term result = x.word(0).apply(direction, count);
    return withOverflow(x, Outputs.of(result).with(CF, result.bit(carryBit)), result, count)
        .flagsOnlyIf(count.equalTo(0).not());
  }

  private static Outputs rotateWithCarry(Arguments x, Op direction) {
    Term both = joined(x, 0, 2).apply(direction, count(x, 1));
    Term result = both.extract(0, x.bits());
    return withOverflow(x, Outputs.of(result).with(CF, both.bit(x.bits())), result, count(x, 1));
  }
}
