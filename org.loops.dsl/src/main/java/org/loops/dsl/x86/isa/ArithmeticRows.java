package org.loops.dsl.x86.isa;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;
import static org.loops.dsl.arch.Flag.CF;
import static org.loops.dsl.arch.Flag.OF;
import static org.loops.dsl.arch.Flag.PF;
import static org.loops.dsl.arch.Flag.SF;
import static org.loops.dsl.arch.Flag.ZF;
import static org.loops.dsl.x86.isa.FormNotation.FROM_16;
import static org.loops.dsl.x86.isa.FormNotation.FROM_32;
import static org.loops.dsl.x86.isa.FormNotation.FROM_8;
import static org.loops.dsl.x86.isa.FormNotation.IMM;
import static org.loops.dsl.x86.isa.FormNotation.M;
import static org.loops.dsl.x86.isa.FormNotation.R;
import static org.loops.dsl.x86.isa.FormNotation.R_IMM;
import static org.loops.dsl.x86.isa.FormNotation.R_M;
import static org.loops.dsl.x86.isa.FormNotation.R_M_IMM;
import static org.loops.dsl.x86.isa.FormNotation.family;
import static org.loops.dsl.x86.isa.X86Register.RAX;
import static org.loops.dsl.x86.isa.X86Register.RDX;

import java.math.BigInteger;
import java.util.List;
import org.loops.dsl.arch.Family;
import org.loops.dsl.arch.Feature;
import org.loops.dsl.arch.Flag;
import org.loops.dsl.arch.Meaning;

/** Arithmetic and logic on general registers. */
final class ArithmeticRows {
  static final List<Family> FAMILIES =
      List.of(
          family("ADD", "adds", FROM_8, row -> binary(row).commutes().means(x -> add(x, ZERO))),
          family("SUB", "subtracts", FROM_8, row -> binary(row).means(x -> subtract(x, ZERO))),
          family(
              "ADC",
              "adds with the carry",
              FROM_8,
              row -> binary(row).in(CF).commutes().means(x -> add(x, x.word(2)))),
          family(
              "SBB",
              "subtracts with the borrow",
              FROM_8,
              row -> binary(row).in(CF).means(x -> subtract(x, x.word(2)))),
          family(
              "CMP",
              "gives the flags of a subtraction",
              FROM_8,
              row -> comparison(row).means(x -> subtract(x, ZERO))),
          family(
              "AND",
              "is bitwise and",
              FROM_8,
              row -> binary(row).commutes().means(x -> logic(x, x.word(0).and(x.word(1))))),
          family(
              "OR",
              "is bitwise or",
              FROM_8,
              row -> binary(row).commutes().means(x -> logic(x, x.word(0).or(x.word(1))))),
          family(
              "XOR",
              "is bitwise exclusive or",
              FROM_8,
              row -> binary(row).commutes().means(x -> logic(x, x.word(0).xor(x.word(1))))),
          family(
              "TEST",
              "gives the flags of a bitwise and",
              FROM_8,
              row -> comparison(row).commutes().means(x -> logic(x, x.word(0).and(x.word(1))))),
          family(
              "ANDN",
              "is bitwise and, with the first word inverted",
              FROM_32,
              row ->
                  row.general()
                      .needs(Feature.BMI1)
                      .in(1, 2)
                      .outFlags()
                      .out(0)
                      .form(R, R, R_M)
                      .means(x -> logic(x, x.word(1).andNot(x.word(0))).undefined(PF))),
          family(
              "NOT",
              "inverts every bit and keeps the flags",
              FROM_8,
              row -> unary(row).means(x -> Outcome.of(x.word(0).not()))),
          family(
              "NEG",
              "negates",
              FROM_8,
              row ->
                  unary(row.outFlags())
                      .means(x -> exact(x, x.word(0).negate(), x.signed(0).negate()))),
          family(
              "INC",
              "adds 1 and keeps the carry",
              FROM_8,
              row ->
                  unary(row.out(OF, SF, PF, ZF))
                      .means(x -> exact(x, x.word(0).add(ONE), x.signed(0).add(ONE)))),
          family(
              "DEC",
              "subtracts 1 and keeps the carry",
              FROM_8,
              row ->
                  unary(row.out(OF, SF, PF, ZF))
                      .means(x -> exact(x, x.word(0).subtract(ONE), x.signed(0).subtract(ONE)))),
          family(
              "ADCX",
              "adds with CF as the carry and keeps the other flags",
              FROM_32,
              row -> carryChain(row, CF)),
          family(
              "ADOX",
              "adds with OF as the carry and keeps the other flags",
              FROM_32,
              row -> carryChain(row, OF)),
          family(
              "MUL",
              "gives the high and the low half of an unsigned product",
              FROM_16,
              row ->
                  wideProduct(row)
                      .means(x -> halves(x, product(x), product(x).bitLength() > x.bits()))),
          family(
              "IMUL",
              "gives the high and the low half of a signed product",
              FROM_16,
              row -> wideProduct(row).means(x -> halves(x, signedProduct(x), productOverflows(x)))),
          family(
              "IMULr",
              "gives the low half of a product",
              FROM_16,
              row -> lowProduct(row).in(0, 1).form(R, R_M).commutes()),
          family(
              "IMULri",
              "gives the low half of a product by a constant",
              FROM_16,
              row -> lowProduct(row).in(1, 2).form(R, R_M, IMM)),
          family(
              "MULX",
              "gives the high and the low half of an unsigned product and keeps the flags",
              FROM_32,
              row ->
                  mulx(row)
                      .in(2)
                      .out(0, 1)
                      .form(R, R, R_M)
                      .means(x -> Outcome.of(high(x), product(x)))),
          family(
              "MULX_lo_hi",
              "is MULX with the low half first",
              FROM_32,
              row ->
                  mulx(row)
                      .in(2)
                      .out(1, 0)
                      .form(R, R, R_M)
                      .means(x -> Outcome.of(product(x), high(x)))),
          family(
              "MULX_hi",
              "is MULX with the high half alone",
              FROM_32,
              row ->
                  mulx(row)
                      .in(1)
                      .out(0)
                      .form(R, R_M)
                      .respelled(slots -> List.of(slots.get(0), slots.get(0), slots.get(1)))
                      .means(x -> Outcome.of(high(x)))),
          family(
              "DIV",
              "divides the unsigned number high:low, and gives quotient and remainder",
              FROM_16,
              row -> division(row).means(x -> divide(x, x.word(0), x.word(2), x.bits()))),
          family(
              "IDIV",
              "divides the signed number high:low, and gives quotient and remainder",
              FROM_16,
              row -> division(row).means(x -> divide(x, x.signed(0), x.signed(2), x.bits() - 1))),
          family(
              "CQO",
              "fills a word with the sign bit of another",
              FROM_16,
              row ->
                  signSpread(row)
                      .clearsFrom32()
                      .in(RAX)
                      .out(RDX)
                      .form()
                      .means(x -> Outcome.of(x.signed(0).shiftRight(x.bits())))),
          family(
              "CLC",
              "clears the carry",
              Size.only(8),
              row -> row.out(CF).form().means(x -> Outcome.of().with(CF, false))),
          family(
              "STC",
              "sets the carry",
              Size.only(8),
              row -> row.out(CF).form().means(x -> Outcome.of().with(CF, true))));

  private ArithmeticRows() {}

  private static Row unary(Row row) {
    return row.general().in(0).out(0).form(R_M);
  }

  private static Row comparison(Row row) {
    return row.general().in(0, 1).outFlags().form(R, R_M_IMM).form(M, R_IMM);
  }

  private static Row binary(Row row) {
    return comparison(row).out(0);
  }

  private static Row carryChain(Row row, Flag carry) {
    return row.general()
        .needs(Feature.ADX)
        .in(0, 1)
        .in(carry)
        .out(carry)
        .out(0)
        .form(R, R_M)
        .commutes()
        .means(
            x -> {
              BigInteger sum = x.word(0).add(x.word(1)).add(x.word(2));
              return Outcome.of(sum).with(carry, sum.testBit(x.bits()));
            });
  }

  private static Row wideProduct(Row row) {
    return row.general().in(RAX).in(0).outFlags().out(RDX, RAX).form(R_M).commutes();
  }

  private static Row lowProduct(Row row) {
    return row.named("imul")
        .general()
        .outFlags()
        .out(0)
        .means(
            x ->
                Outcome.of(product(x)).with(OF, productOverflows(x)).with(CF, productOverflows(x)));
  }

  private static Row mulx(Row row) {
    return row.named("mulx").general().needs(Feature.BMI2).in(RDX).commutes();
  }

  private static Row division(Row row) {
    return row.general().in(RDX).in(RAX).in(0).outFlags().out(RAX, RDX).form(R_M);
  }

  private static Row signSpread(Row row) {
    return switch (row.bits()) {
      case 16 -> row.named("cwtd", "cwd");
      case 32 -> row.named("cltd", "cdq");
      default -> row.named("cqto", "cqo");
    };
  }

  private static Outcome add(Arguments x, BigInteger carry) {
    return exact(x, x.word(0).add(x.word(1)).add(carry), x.signed(0).add(x.signed(1)).add(carry));
  }

  private static Outcome subtract(Arguments x, BigInteger borrow) {
    return exact(
        x,
        x.word(0).subtract(x.word(1)).subtract(borrow),
        x.signed(0).subtract(x.signed(1)).subtract(borrow));
  }

  /**
   * The flags follow from the true result, taken once over unsigned and once over signed inputs.
   */
  private static Outcome exact(Arguments x, BigInteger unsigned, BigInteger signed) {
    return Outcome.described(unsigned, x.bits())
        .with(CF, unsigned.signum() < 0 || unsigned.bitLength() > x.bits())
        .with(OF, signed.bitLength() >= x.bits());
  }

  private static Outcome logic(Arguments x, BigInteger result) {
    return Outcome.described(result, x.bits()).clearing(OF, CF);
  }

  private static BigInteger product(Arguments x) {
    return x.word(0).multiply(x.word(1));
  }

  private static BigInteger high(Arguments x) {
    return product(x).shiftRight(x.bits());
  }

  private static BigInteger signedProduct(Arguments x) {
    return x.signed(0).multiply(x.signed(1));
  }

  private static boolean productOverflows(Arguments x) {
    return signedProduct(x).bitLength() >= x.bits();
  }

  private static Outcome halves(Arguments x, BigInteger product, boolean overflow) {
    return Outcome.of(product.shiftRight(x.bits()), product).with(OF, overflow).with(CF, overflow);
  }

  private static Outcome divide(
      Arguments x, BigInteger high, BigInteger divisor, int quotientBits) {
    if (divisor.signum() == 0) {
      throw new Meaning.Fault("division by zero");
    }
    BigInteger[] division = high.shiftLeft(x.bits()).or(x.word(1)).divideAndRemainder(divisor);
    if (division[0].bitLength() > quotientBits) {
      throw new Meaning.Fault("the quotient does not fit in " + x.bits() + " bits");
    }
    return Outcome.of(division);
  }
}
