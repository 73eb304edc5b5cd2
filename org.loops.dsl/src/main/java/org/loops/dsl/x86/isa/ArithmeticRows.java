package org.loops.dsl.x86.isa;

import static org.loops.dsl.x86.isa.FamilyRows.doit;
import static org.loops.dsl.x86.isa.FamilyRows.family;
import static org.loops.dsl.x86.isa.FormNotation.FROM_16;
import static org.loops.dsl.x86.isa.FormNotation.FROM_32;
import static org.loops.dsl.x86.isa.FormNotation.FROM_8;
import static org.loops.dsl.x86.isa.FormNotation.IMM;
import static org.loops.dsl.x86.isa.FormNotation.M;
import static org.loops.dsl.x86.isa.FormNotation.R;
import static org.loops.dsl.x86.isa.FormNotation.R_IMM;
import static org.loops.dsl.x86.isa.FormNotation.R_M;
import static org.loops.dsl.x86.isa.FormNotation.R_M_IMM;
import static org.loops.dsl.x86.isa.X86Flag.CF;
import static org.loops.dsl.x86.isa.X86Flag.OF;
import static org.loops.dsl.x86.isa.X86Flag.PF;
import static org.loops.dsl.x86.isa.X86Flag.SF;
import static org.loops.dsl.x86.isa.X86Flag.ZF;
import static org.loops.dsl.x86.isa.X86Register.RAX;
import static org.loops.dsl.x86.isa.X86Register.RDX;

import java.util.List;
import org.loops.dsl.arch.Family;
import org.loops.dsl.arch.Flag;
import org.loops.dsl.arch.Instruction.Trait;
import org.loops.dsl.arch.Timing;
import org.loops.dsl.term.Op;
import org.loops.dsl.term.Outcome;
import org.loops.dsl.term.Term;

/** Arithmetic and logic on general registers. */
final class ArithmeticRows {
  static final List<Family> FAMILIES =
      List.of(
          doit("ADD", "adds", FROM_8)
              .as(row -> binary(row).commutes().means(x -> add(x.word(0), x.word(1)))),
          doit("SUB", "subtracts", FROM_8)
              .as(row -> binary(row).means(x -> subtract(x.word(0), x.word(1)))),
          doit("ADC", "adds with the carry", FROM_8)
              .as(row -> binary(row).in(CF).commutes().means(ArithmeticRows::addWithCarry)),
          doit("SBB", "subtracts with the borrow", FROM_8)
              .as(row -> binary(row).in(CF).means(ArithmeticRows::subtractWithBorrow)),
          doit("CMP", "gives the flags of a subtraction", FROM_8)
              .as(row -> comparison(row).means(x -> subtract(x.word(0), x.word(1)))),
          doit("AND", "is bitwise and", FROM_8)
              .as(row -> binary(row).commutes().means(x -> logic(x.word(0).and(x.word(1))))),
          doit("OR", "is bitwise or", FROM_8)
              .as(row -> binary(row).commutes().means(x -> logic(x.word(0).or(x.word(1))))),
          doit("XOR", "is bitwise exclusive or", FROM_8)
              .as(row -> binary(row).commutes().means(x -> logic(x.word(0).xor(x.word(1))))),
          doit("TEST", "gives the flags of a bitwise and", FROM_8)
              .as(row -> comparison(row).commutes().means(x -> logic(x.word(0).and(x.word(1))))),
          doit("ANDN", "is bitwise and, with the first word inverted", FROM_32)
              .as(
                  row ->
                      row.general()
                          .needs(X86Feature.BMI1)
                          .in(1, 2)
                          .outFlags()
                          .out(0)
                          .form(R, R, R_M)
                          .means(
                              x -> logic(x.word(0).not().and(x.word(1))).onlyIf(PF, Term.FALSE))),
          doit("NOT", "inverts every bit and keeps the flags", FROM_8)
              .as(row -> unary(row).means(x -> Outputs.of(x.word(0).not()))),
          doit("NEG", "negates", FROM_8)
              .as(
                  row ->
                      unary(row.outFlags())
                          .means(x -> subtract(Term.constant(0, x.bits()), x.word(0)))),
          doit("INC", "adds 1 and keeps the carry", FROM_8).as(row -> countDown(row, -1)),
          doit("DEC", "subtracts 1 and keeps the carry", FROM_8).as(row -> countDown(row, 1)),
          doit("ADCX", "adds with CF as the carry and keeps the other flags", FROM_32)
              .as(row -> carryChain(row, CF)),
          doit("ADOX", "adds with OF as the carry and keeps the other flags", FROM_32)
              .as(row -> carryChain(row, OF)),
          doit("MUL", "gives the high and the low half of an unsigned product", FROM_16)
              .as(row -> wideProduct(row).means(x -> halves(x, false))),
          doit("IMUL", "gives the high and the low half of a signed product", FROM_16)
              .as(row -> wideProduct(row).means(x -> halves(x, true))),
          doit("IMULr", "gives the low half of a product", FROM_16)
              .as(row -> lowProduct(row).in(0, 1).form(R, R_M).commutes()),
          doit("IMULri", "gives the low half of a product by a constant", FROM_16)
              .as(row -> lowProduct(row).in(1, 2).form(R, R_M, IMM).is(Trait.SHRINKS_IN_PLACE)),
          doit(
                  "MULX",
                  "gives the high and the low half of an unsigned product and keeps the flags",
                  FROM_32)
              .as(row -> bothHalves(row).out(0, 1).means(x -> Outputs.of(high(x, false), low(x)))),
          doit("MULX_lo_hi", "is MULX with the low half first", FROM_32)
              .as(row -> bothHalves(row).out(1, 0).means(x -> Outputs.of(low(x), high(x, false)))),
          doit("MULX_hi", "is MULX with the high half alone", FROM_32)
              .as(
                  row ->
                      mulx(row)
                          .in(1)
                          .out(0)
                          .form(R, R_M)
                          .respelled(slots -> List.of(slots.get(0), slots.get(0), slots.get(1)))
                          .means(x -> Outputs.of(high(x, false)))),
          family(
                  "DIV",
                  "divides the unsigned number high:low, and gives quotient and remainder",
                  FROM_16)
              .as(row -> division(row).means(x -> divide(x, false))),
          family(
                  "IDIV",
                  "divides the signed number high:low, and gives quotient and remainder",
                  FROM_16)
              .as(row -> division(row).means(x -> divide(x, true))),
          doit("CQO", "fills a word with the sign bit of another", FROM_16)
              .as(row -> signSpread(row).doitIf(row.bits() == 64).means(ArithmeticRows::signs)),
          doit("CLC", "clears the carry", Size.only(8))
              .as(row -> row.out(CF).form().means(x -> Outputs.of().with(CF, Term.FALSE))),
          doit("STC", "sets the carry", Size.only(8))
              .as(row -> row.out(CF).form().means(x -> Outputs.of().with(CF, Term.TRUE))));

  private ArithmeticRows() {}

  private static Row unary(Row row) {
    return row.general().in(0).out(0).form(R_M);
  }

  private static Row countDown(Row row, int step) {
    return unary(row.out(OF, SF, PF, ZF))
        .means(x -> subtract(x.word(0), Term.constant(step, x.bits())));
  }

  private static Row comparison(Row row) {
    return row.general().in(0, 1).outFlags().form(R, R_M_IMM).form(M, R_IMM);
  }

  private static Row binary(Row row) {
    return comparison(row).out(0);
  }

  private static Row carryChain(Row row, Flag carry) {
    return row.general()
        .needs(X86Feature.ADX)
        .in(0, 1)
        .in(carry)
        .out(carry)
        .out(0)
        .form(R, R_M)
        .commutes()
        .means(x -> Outputs.of(sum(x)).with(carry, carry(x)));
  }

  private static Row wideProduct(Row row) {
    return row.general().in(RAX).in(0).outFlags().out(RDX, RAX).form(R_M).commutes();
  }

  private static Row lowProduct(Row row) {
    return row.named("imul")
        .general()
        .outFlags()
        .out(0)
        .means(x -> overflowing(x, Outputs.of(low(x)), true));
  }

  private static Row mulx(Row row) {
    return row.named("mulx").general().needs(X86Feature.BMI2).in(RDX).commutes();
  }

  private static Row bothHalves(Row row) {
    return mulx(row).in(2).form(R, R, R_M);
  }

  private static Row division(Row row) {
    return row.general()
        .in(RDX)
        .in(RAX)
        .in(0)
        .outFlags()
        .out(RAX, RDX)
        .form(R_M)
        .timed(Timing.DEPENDENT);
  }

  private static Row signSpread(Row row) {
    row.clearsFrom32().in(RAX).out(RDX).form();
    return switch (row.bits()) {
      case 16 -> row.named("cwtd", "cwd");
      case 32 -> row.named("cltd", "cdq");
      default -> row.named("cqto", "cqo");
    };
  }

  private static Outputs signs(Arguments x) {
    return Outputs.of(x.word(0).shiftRight(Term.constant(x.bits() - 1, 8), true));
  }

  private static Outputs add(Term x, Term y) {
    Term sum = x.add(y);
    return Outputs.described(sum)
        .with(CF, sum.lessThan(x, false))
        .with(OF, sum.lessThan(x, true).xor(y.isNegative()));
  }

  private static Outputs subtract(Term x, Term y) {
    Term difference = x.subtract(y);
    return Outputs.described(difference)
        .with(ZF, x.equalTo(y))
        .with(CF, x.lessThan(y, false))
        .with(OF, x.lessThan(y, true).xor(difference.isNegative()));
  }

  private static Outputs addWithCarry(Arguments x) {
    return Outputs.described(sum(x)).with(CF, carry(x)).with(OF, overflows(x, Op.ADD));
  }

  private static Outputs subtractWithBorrow(Arguments x) {
    List<Term> results = x.word(0).withCarry(Op.SUBTRACT, x.word(1), x.word(2));
    return Outputs.described(results.get(1))
        .with(CF, results.get(0))
        .with(OF, overflows(x, Op.SUBTRACT));
  }

  private static Term carry(Arguments x) {
    return x.word(0).withCarry(Op.ADD, x.word(1), x.word(2)).get(0);
  }

  private static Term sum(Arguments x) {
    return x.word(0).withCarry(Op.ADD, x.word(1), x.word(2)).get(1);
  }

  /** Whether the signed result of two words and a carry needs one more bit. */
  private static Term overflows(Arguments x, Op op) {
    int wide = x.bits() + 1;
    Term exact =
        x.word(0)
            .resize(wide, true)
            .apply(op, x.word(1).resize(wide, true))
            .apply(op, x.word(2).resize(wide, false));
    return fits(exact, x.bits(), true).not();
  }

  private static Term fits(Term wide, int bits, boolean signed) {
    return wide.extract(0, bits).resize(wide.bits(), signed).equalTo(wide);
  }

  private static Outputs logic(Term result) {
    return Outputs.described(result).clearing(OF, CF);
  }

  private static Term low(Arguments x) {
    return x.word(0).multiply(x.word(1));
  }

  private static Term high(Arguments x, boolean signed) {
    return x.word(0).wideMultiply(x.word(1), signed).lane(x.bits(), 1);
  }

  private static Outputs halves(Arguments x, boolean signed) {
    return overflowing(x, Outputs.of(high(x, signed), low(x)), signed);
  }

  private static Outputs overflowing(Arguments x, Outputs product, boolean signed) {
    Term overflow = fits(x.word(0).wideMultiply(x.word(1), signed), x.bits(), signed).not();
    return product.with(OF, overflow).with(CF, overflow);
  }

  private static Outputs divide(Arguments x, boolean signed) {
    Term dividend = Term.concat(List.of(x.word(1), x.word(0)));
    Term divisor = x.word(2).resize(dividend.bits(), signed);
    Term fits = signed ? quotientFits(dividend, divisor) : x.word(0).lessThan(x.word(2), false);
    return Outputs.of(dividend.divide(divisor, signed), dividend.remainder(divisor, signed))
        .trapsIf(Outcome.Cause.DIVISION_BY_ZERO, x.word(2).equalTo(0))
        .trapsIf(Outcome.Cause.QUOTIENT_OVERFLOW, fits.not());
  }

  /**
   * Whether a signed quotient has half the bits of its operands. Over 3, that of a 16-bit number is
   * a byte if the number lies between -129 * 3 and 128 * 3.
   */
  private static Term quotientFits(Term dividend, Term divisor) {
    Term above = divisor.shiftLeft(Term.constant(divisor.bits() / 2 - 1, 8));
    Term below = above.negate().subtract(divisor);
    return between(below, dividend, above).or(between(above, dividend, below));
  }

  private static Term between(Term first, Term word, Term second) {
    return first.lessThan(word, true).and(word.lessThan(second, true));
  }
}
