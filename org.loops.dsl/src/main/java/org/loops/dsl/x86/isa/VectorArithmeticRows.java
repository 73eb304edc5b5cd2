package org.loops.dsl.x86.isa;

import static org.loops.dsl.x86.isa.FamilyRows.doit;
import static org.loops.dsl.x86.isa.FormNotation.MM;
import static org.loops.dsl.x86.isa.FormNotation.MM_M;
import static org.loops.dsl.x86.isa.FormNotation.V;
import static org.loops.dsl.x86.isa.FormNotation.VECTORS;
import static org.loops.dsl.x86.isa.FormNotation.V_M;
import static org.loops.dsl.x86.isa.FormNotation.kinds;
import static org.loops.dsl.x86.isa.FormNotation.operand;

import java.util.List;
import java.util.function.BinaryOperator;
import org.loops.dsl.arch.Family;
import org.loops.dsl.term.Op;
import org.loops.dsl.term.Term;

/** Arithmetic, logic, comparisons and shifts on each lane of a vector. */
final class VectorArithmeticRows {
  private static final List<Size> ANY_LANES = Size.lanes(8, 16, 32, 64);
  private static final List<Size> UP_TO_32 = Size.lanes(8, 16, 32);
  private static final List<Size> WIDE_LANES = Size.lanes(16, 32, 64);
  private static final List<Size> LANES_OF_16 = Size.lanes(16);

  static final List<Family> FAMILIES =
      List.of(
          doit("VPAND", "is bitwise and", VECTORS)
              .as(
                  row ->
                      row.vexBinary().commutes().means(x -> Outputs.of(x.word(0).and(x.word(1))))),
          doit("VPANDN", "is bitwise and, with the first vector inverted", VECTORS)
              .as(row -> row.vexBinary().means(x -> Outputs.of(x.word(0).not().and(x.word(1))))),
          doit("VPOR", "is bitwise or", VECTORS)
              .as(
                  row ->
                      row.vexBinary().commutes().means(x -> Outputs.of(x.word(0).or(x.word(1))))),
          doit("VPXOR", "is bitwise exclusive or", VECTORS)
              .as(
                  row ->
                      row.vexBinary().commutes().means(x -> Outputs.of(x.word(0).xor(x.word(1))))),
          doit("POR", "is bitwise or on MMX registers", Size.only(64))
              .as(row -> row.in(0, 1).out(0).form(MM, MM_M).commutes().means(x -> x.zip(Term::or))),
          doit("VPTEST", "sets ZF if a & b is 0, and CF if !a & b is 0", VECTORS)
              .as(row -> row.in(0, 1).outFlags().form(V, V_M).means(x -> test(x))),
          doit("VPADD", "adds lanes", ANY_LANES).as(row -> symmetric(row, Term::add)),
          doit(
                  "PADD",
                  "adds lanes in MMX registers, or in the SSE encoding",
                  Size.lanesIn(List.of(64, 128), 8, 16, 32, 64))
              .as(
                  row ->
                      (row.bits() == 64 ? row.form(MM, MM_M) : row.form(V, V_M))
                          .byLane()
                          .in(0, 1)
                          .out(0)
                          .commutes()
                          .means(x -> x.zip(Term::add))),
          doit("VPSUB", "subtracts lanes", ANY_LANES).as(row -> lanewise(row, Term::subtract)),
          doit("VPAVG", "averages unsigned lanes, rounding up", Size.lanes(8, 16))
              .as(row -> symmetric(row, VectorArithmeticRows::average)),
          doit("VPMULL", "gives the low half of each lane's product", Size.lanes(16, 32))
              .as(row -> symmetric(row, Term::multiply)),
          doit("VPMULH", "gives the high half of each lane's signed product", LANES_OF_16)
              .as(row -> symmetric(row, (a, b) -> a.wideMultiply(b, true).lane(16, 1))),
          doit("VPMULHU", "gives the high half of each lane's unsigned product", LANES_OF_16)
              .as(row -> symmetric(row, (a, b) -> a.wideMultiply(b, false).lane(16, 1))),
          doit(
                  "VPMULHRS",
                  "divides each lane's signed product by 2^15, rounding to nearest",
                  LANES_OF_16)
              .as(
                  row ->
                      symmetric(
                          row, (a, b) -> a.wideMultiply(b, true).add(0x4000).extract(15, 16))),
          doit("VPMUL", "multiplies the even signed 32-bit lanes into 64-bit lanes", VECTORS)
              .as(row -> evenProducts(row.named("vpmuldq"), true)),
          doit("VPMULU", "multiplies the even unsigned 32-bit lanes into 64-bit lanes", VECTORS)
              .as(row -> evenProducts(row.named("vpmuludq"), false)),
          doit("VPMADDWD", "multiplies signed 16-bit lanes and adds neighbouring products", VECTORS)
              .as(row -> row.vexBinary().commutes().means(x -> x.vector(32, i -> dot(x, i)))),
          doit(
                  "VPMADDUBSW",
                  "multiplies unsigned by signed bytes and adds neighbouring products, saturating",
                  VECTORS)
              .as(row -> row.vexBinary().means(x -> x.vector(16, i -> mixedDot(x, i)))),
          doit("VPMINS", "gives the smaller of signed lanes", UP_TO_32)
              .as(row -> symmetric(row, (a, b) -> a.min(b, true)).doitIf(row.lane() < 32)),
          doit("VPMINU", "gives the smaller of unsigned lanes", UP_TO_32)
              .as(row -> symmetric(row, (a, b) -> a.min(b, false))),
          doit("VPMAXS", "gives the larger of signed lanes", UP_TO_32)
              .as(row -> symmetric(row, (a, b) -> a.max(b, true)).doitIf(row.lane() < 32)),
          doit("VPMAXU", "gives the larger of unsigned lanes", UP_TO_32)
              .as(row -> symmetric(row, (a, b) -> a.max(b, false))),
          doit("VPABS", "gives the absolute value of each lane", UP_TO_32)
              .as(
                  row ->
                      row.byLane()
                          .vexUnary()
                          .means(x -> x.vector(i -> timesSign(x.lane(0, i), x.lane(0, i))))),
          doit("VPSIGN", "multiplies each lane by the sign of another: -1, 0 or 1", UP_TO_32)
              .as(row -> lanewise(row, VectorArithmeticRows::timesSign)),
          doit("VPCMPEQ", "fills the lanes that are equal with ones", ANY_LANES)
              .as(row -> symmetric(row, (a, b) -> a.equalTo(b).resize(a.bits(), true))),
          doit("VPCMPGT", "fills the signed lanes that are greater with ones", ANY_LANES)
              .as(row -> lanewise(row, (a, b) -> b.lessThan(a, true).resize(a.bits(), true))),
          doit("VPSLL", "shifts every lane left by one count", WIDE_LANES)
              .as(row -> byOneCount(row, Op.SHIFT_LEFT)),
          doit("VPSRL", "shifts every lane right by one count and brings in zeros", WIDE_LANES)
              .as(row -> byOneCount(row, Op.SHIFT_RIGHT)),
          doit(
                  "VPSRA",
                  "shifts every lane right by one count and brings in the sign",
                  Size.lanes(16, 32))
              .as(row -> byOneCount(row, Op.SIGNED_SHIFT_RIGHT)),
          doit("VPSLLV", "shifts each lane left by its own count", WIDE_LANES)
              .as(row -> byOwnCount(row, Term::shiftLeft)),
          doit("VPSRLV", "shifts each lane right by its own count and brings in zeros", WIDE_LANES)
              .as(row -> byOwnCount(row, (a, b) -> a.shiftRight(b, false))));

  private VectorArithmeticRows() {}

  private static Row lanewise(Row row, BinaryOperator<Term> operation) {
    return row.byLane().vexBinary().means(x -> x.zip(operation));
  }

  private static Row symmetric(Row row, BinaryOperator<Term> operation) {
    return lanewise(row, operation).commutes();
  }

  private static Row evenProducts(Row row, boolean signed) {
    return row.vexBinary().commutes().means(x -> x.vector(64, i -> product(x, 32, 2 * i, signed)));
  }

  /** A vector shift does not mask its count. */
  private static Row byOneCount(Row row, Op shift) {
    return row.byLane()
        .vex()
        .in(1)
        .in(operand(2, 128))
        .out(0)
        .form(V, V, kinds(X86Kind.VECTOR, X86Kind.MEMORY, X86Kind.BYTE_IMMEDIATE))
        .means(x -> x.vector(i -> x.lane(0, i).apply(shift, x.lane(1, 64, 0))));
  }

  private static Row byOwnCount(Row row, BinaryOperator<Term> shift) {
    lanewise(row, shift);
    return row.lane() == 16
        ? row.needs(X86Feature.AVX512BW).needs(X86Feature.AVX512VL)
        : row.needs(X86Feature.AVX2);
  }

  private static Term average(Term a, Term b) {
    int wide = a.bits() + 1;
    return a.resize(wide, false).add(b.resize(wide, false)).add(1).extract(1, a.bits());
  }

  private static Term product(Arguments x, int width, int index, boolean signed) {
    return x.lane(0, width, index).wideMultiply(x.lane(1, width, index), signed);
  }

  private static Term dot(Arguments x, int pair) {
    return product(x, 16, 2 * pair, true).add(product(x, 16, 2 * pair + 1, true));
  }

  private static Term mixedDot(Arguments x, int pair) {
    return Arguments.saturated(
        mixedProduct(x, 2 * pair).add(mixedProduct(x, 2 * pair + 1)), 16, true);
  }

  private static Term mixedProduct(Arguments x, int index) {
    return x.lane(0, 8, index).resize(32, false).multiply(x.lane(1, 8, index).resize(32, true));
  }

  private static Term timesSign(Term word, Term sign) {
    return sign.isNegative().select(word.negate(), sign.equalTo(0).select(sign, word));
  }

  private static Outputs test(Arguments x) {
    return Outputs.of()
        .clearing(X86Flag.OF, X86Flag.SF, X86Flag.PF)
        .with(X86Flag.ZF, x.word(0).and(x.word(1)).equalTo(0))
        .with(X86Flag.CF, x.word(0).not().and(x.word(1)).equalTo(0));
  }
}
