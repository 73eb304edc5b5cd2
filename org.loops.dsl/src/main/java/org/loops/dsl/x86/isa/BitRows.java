package org.loops.dsl.x86.isa;

import static org.loops.dsl.x86.isa.FamilyRows.doit;
import static org.loops.dsl.x86.isa.FamilyRows.family;
import static org.loops.dsl.x86.isa.FormNotation.FROM_16;
import static org.loops.dsl.x86.isa.FormNotation.FROM_32;
import static org.loops.dsl.x86.isa.FormNotation.M;
import static org.loops.dsl.x86.isa.FormNotation.R;
import static org.loops.dsl.x86.isa.FormNotation.R_M;
import static org.loops.dsl.x86.isa.FormNotation.kinds;
import static org.loops.dsl.x86.isa.X86Flag.CF;
import static org.loops.dsl.x86.isa.X86Flag.OF;
import static org.loops.dsl.x86.isa.X86Flag.PF;
import static org.loops.dsl.x86.isa.X86Flag.SF;
import static org.loops.dsl.x86.isa.X86Flag.ZF;

import java.util.List;
import org.loops.dsl.arch.Family;
import org.loops.dsl.arch.Instruction.Trait;
import org.loops.dsl.term.Op;
import org.loops.dsl.term.Term;

/** Tests, counts and permutations of the bits of a general register. */
final class BitRows {
  static final List<Family> FAMILIES =
      List.of(
          doit("BSWAP", "reverses the order of the bytes", FROM_32)
              .as(
                  row ->
                      row.general()
                          .in(0)
                          .out(0)
                          .form(R)
                          .means(x -> x.vector(8, i -> x.lane(0, 8, x.bits() / 8 - 1 - i)))),
          doit("BT", "gives one bit", FROM_16)
              .as(row -> bitTest(row).means(x -> tested(x, x.word(0)))),
          doit("BTR", "gives one bit and clears it", FROM_16)
              .as(
                  row ->
                      bitTest(row).out(0).means(x -> tested(x, x.word(0).and(chosenBit(x).not())))),
          doit("BTS", "gives one bit and sets it", FROM_16)
              .as(row -> bitTest(row).out(0).means(x -> tested(x, x.word(0).or(chosenBit(x))))),
          family("POPCNT", "counts the bits that are set", FROM_16)
              .as(row -> scan(row).needs(X86Feature.POPCNT).means(x -> ones(x.word(0)))),
          family("LZCNT", "counts the leading zeros", FROM_16)
              .as(
                  row ->
                      scan(row).needs(X86Feature.ABM).means(x -> zeros(x, Op.COUNT_LEADING_ZEROS))),
          family("TZCNT", "counts the trailing zeros", FROM_16)
              .as(
                  row ->
                      scan(row)
                          .needs(X86Feature.BMI1)
                          .means(x -> zeros(x, Op.COUNT_TRAILING_ZEROS))),
          family(
                  "BSR",
                  "gives the place of the highest bit that is set; the word must not be 0",
                  FROM_16)
              .as(row -> scan(row).means(BitRows::highestBit)),
          family("BLSR", "clears the lowest bit that is set", FROM_32)
              .as(
                  row ->
                      scan(row)
                          .needs(X86Feature.BMI1)
                          .is(Trait.NOT_IN_JASMIN)
                          .means(BitRows::cleared)),
          family("PEXT", "gathers the bits under a mask at the bottom", FROM_32)
              .as(row -> masked(row, Op.GATHER_BITS)),
          family("PDEP", "scatters the bottom bits under a mask", FROM_32)
              .as(row -> masked(row, Op.SCATTER_BITS)));

  private BitRows() {}

  /**
   * In memory an index from a register would reach beyond the operand, so that form is left out.
   */
  private static Row bitTest(Row row) {
    return row.general()
        .in(0, 1)
        .out(CF)
        .spoils(OF, SF, PF)
        .form(R, kinds(X86Kind.GENERAL, X86Kind.BYTE_IMMEDIATE))
        .form(M, kinds(X86Kind.BYTE_IMMEDIATE));
  }

  private static Row scan(Row row) {
    return row.general().in(1).outFlags().out(0).form(R, R_M);
  }

  private static Row masked(Row row, Op op) {
    row.general().needs(X86Feature.BMI2).in(1, 2).out(0).form(R, R, R_M);
    return row.means(x -> Outputs.of(x.word(0).apply(op, x.word(1))));
  }

  private static Term index(Arguments x) {
    return x.word(1).and(x.bits() - 1);
  }

  private static Term chosenBit(Arguments x) {
    return Term.constant(1, x.bits()).shiftLeft(index(x));
  }

  private static Outputs tested(Arguments x, Term result) {
    return Outputs.of(result).with(CF, x.word(0).lane(1, index(x)));
  }

  private static Outputs zeros(Arguments x, Op counting) {
    Term count = x.word(0).apply(counting);
    return Outputs.of(count).with(CF, x.word(0).equalTo(0)).with(ZF, count.equalTo(0));
  }

  private static Outputs highestBit(Arguments x) {
    Term isZero = x.word(0).equalTo(0);
    Term top = Term.constant(x.bits() - 1, x.bits());
    return Outputs.of(
            top.subtract(x.word(0).or(Term.constant(1, x.bits())).apply(Op.COUNT_LEADING_ZEROS)))
        .onlyIf(isZero.not())
        .with(ZF, isZero);
  }

  private static Outputs ones(Term word) {
    return Outputs.of(word.apply(Op.COUNT_ONES)).clearing(OF, CF, SF, PF).with(ZF, word.equalTo(0));
  }

  private static Outputs cleared(Arguments x) {
    Outputs rest = Outputs.described(x.word(0).and(x.word(0).add(-1)));
    return rest.onlyIf(PF, Term.FALSE).clearing(OF).with(CF, x.word(0).equalTo(0));
  }
}
