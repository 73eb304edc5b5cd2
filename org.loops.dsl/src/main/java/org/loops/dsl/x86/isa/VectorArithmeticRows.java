package org.loops.dsl.x86.isa;

import static org.loops.dsl.x86.isa.FormNotation.MM;
import static org.loops.dsl.x86.isa.FormNotation.MM_M;
import static org.loops.dsl.x86.isa.FormNotation.V;
import static org.loops.dsl.x86.isa.FormNotation.VECTORS;
import static org.loops.dsl.x86.isa.FormNotation.V_M;
import static org.loops.dsl.x86.isa.FormNotation.family;
import static org.loops.dsl.x86.isa.FormNotation.kinds;
import static org.loops.dsl.x86.isa.FormNotation.operand;

import java.util.List;
import org.loops.dsl.arch.Family;
import org.loops.dsl.arch.Feature;
import org.loops.dsl.arch.Flag;
import org.loops.dsl.arch.Form.Kind;

/** Arithmetic, logic, comparisons and shifts on each lane of a vector. */
final class VectorArithmeticRows {
  private static final List<Size> ANY_LANES = Size.lanes(8, 16, 32, 64);
  private static final List<Size> UP_TO_32 = Size.lanes(8, 16, 32);
  private static final List<Size> WIDE_LANES = Size.lanes(16, 32, 64);
  private static final List<Size> LANES_OF_16 = Size.lanes(16);

  static final List<Family> FAMILIES =
      List.of(
          family(
              "VPAND",
              "is bitwise and",
              VECTORS,
              row -> row.vexBinary().commutes().means(x -> Outcome.of(x.word(0).and(x.word(1))))),
          family(
              "VPANDN",
              "is bitwise and, with the first vector inverted",
              VECTORS,
              row -> row.vexBinary().means(x -> Outcome.of(x.word(1).andNot(x.word(0))))),
          family(
              "VPOR",
              "is bitwise or",
              VECTORS,
              row -> row.vexBinary().commutes().means(x -> Outcome.of(x.word(0).or(x.word(1))))),
          family(
              "VPXOR",
              "is bitwise exclusive or",
              VECTORS,
              row -> row.vexBinary().commutes().means(x -> Outcome.of(x.word(0).xor(x.word(1))))),
          family(
              "POR",
              "is bitwise or on MMX registers",
              Size.only(64),
              row ->
                  row.in(0, 1).out(0).form(MM, MM_M).commutes().means(x -> x.zip((a, b) -> a | b))),
          family(
              "VPTEST",
              "sets ZF if a & b is 0, and CF if !a & b is 0",
              VECTORS,
              row ->
                  row.needs(Feature.AVX2)
                      .in(0, 1)
                      .outFlags()
                      .form(V, V_M)
                      .means(
                          x ->
                              Outcome.of()
                                  .clearing(Flag.OF, Flag.SF, Flag.PF)
                                  .with(Flag.ZF, x.word(0).and(x.word(1)).signum() == 0)
                                  .with(Flag.CF, x.word(1).andNot(x.word(0)).signum() == 0))),
          family(
              "VPADD", "adds lanes", ANY_LANES, row -> symmetric(row).means(x -> x.zip(Long::sum))),
          family(
              "PADD",
              "adds lanes in MMX registers, or in the SSE encoding",
              Size.lanesIn(List.of(64, 128), 8, 16, 32, 64),
              row ->
                  (row.bits() == 64 ? row.form(MM, MM_M) : row.form(V, V_M))
                      .byLane()
                      .in(0, 1)
                      .out(0)
                      .commutes()
                      .means(x -> x.zip(Long::sum))),
          family(
              "VPSUB",
              "subtracts lanes",
              ANY_LANES,
              row -> row.byLane().vexBinary().means(x -> x.zip((a, b) -> a - b))),
          family(
              "VPAVG",
              "averages unsigned lanes, rounding up",
              Size.lanes(8, 16),
              row -> symmetric(row).means(x -> x.zip((a, b) -> (a + b + 1) / 2))),
          family(
              "VPMULL",
              "gives the low half of each lane's product",
              Size.lanes(16, 32),
              row -> symmetric(row).means(x -> x.zip((a, b) -> a * b))),
          family(
              "VPMULH",
              "gives the high half of each lane's signed product",
              LANES_OF_16,
              row -> symmetric(row).means(x -> x.zipSigned((a, b) -> (a * b) >> 16))),
          family(
              "VPMULHU",
              "gives the high half of each lane's unsigned product",
              LANES_OF_16,
              row -> symmetric(row).means(x -> x.zip((a, b) -> (a * b) >> 16))),
          family(
              "VPMULHRS",
              "divides each lane's signed product by 2^15, rounding to nearest",
              LANES_OF_16,
              row -> symmetric(row).means(x -> x.zipSigned((a, b) -> (a * b + 0x4000) >> 15))),
          family(
              "VPMUL",
              "multiplies the even signed 32-bit lanes into 64-bit lanes",
              VECTORS,
              row ->
                  row.named("vpmuldq")
                      .vexBinary()
                      .commutes()
                      .means(x -> x.vector(64, i -> signedProduct(x, 32, 2 * i)))),
          family(
              "VPMULU",
              "multiplies the even unsigned 32-bit lanes into 64-bit lanes",
              VECTORS,
              row ->
                  row.named("vpmuludq")
                      .vexBinary()
                      .commutes()
                      .means(x -> x.vector(64, i -> x.lane(0, 32, 2 * i) * x.lane(1, 32, 2 * i)))),
          family(
              "VPMADDWD",
              "multiplies signed 16-bit lanes and adds neighbouring products",
              VECTORS,
              row ->
                  row.vexBinary()
                      .commutes()
                      .means(
                          x ->
                              x.vector(
                                  32,
                                  i ->
                                      signedProduct(x, 16, 2 * i)
                                          + signedProduct(x, 16, 2 * i + 1)))),
          family(
              "VPMADDUBSW",
              "multiplies unsigned by signed bytes and adds neighbouring products, saturating",
              VECTORS,
              row ->
                  row.vexBinary()
                      .means(
                          x ->
                              x.vector(
                                  16,
                                  i ->
                                      Math.max(
                                          Short.MIN_VALUE,
                                          Math.min(
                                              Short.MAX_VALUE,
                                              mixedProduct(x, 2 * i)
                                                  + mixedProduct(x, 2 * i + 1)))))),
          family(
              "VPMINS",
              "gives the smaller of signed lanes",
              UP_TO_32,
              row -> symmetric(row).means(x -> x.zipSigned(Math::min))),
          family(
              "VPMINU",
              "gives the smaller of unsigned lanes",
              UP_TO_32,
              row -> symmetric(row).means(x -> x.zip(Math::min))),
          family(
              "VPMAXS",
              "gives the larger of signed lanes",
              UP_TO_32,
              row -> symmetric(row).means(x -> x.zipSigned(Math::max))),
          family(
              "VPMAXU",
              "gives the larger of unsigned lanes",
              UP_TO_32,
              row -> symmetric(row).means(x -> x.zip(Math::max))),
          family(
              "VPABS",
              "gives the absolute value of each lane",
              UP_TO_32,
              row ->
                  row.byLane().vexUnary().means(x -> x.vector(i -> Math.abs(x.signedLane(0, i))))),
          family(
              "VPSIGN",
              "multiplies each lane by the sign of another: -1, 0 or 1",
              UP_TO_32,
              row ->
                  row.byLane().vexBinary().means(x -> x.zipSigned((a, b) -> a * Long.signum(b)))),
          family(
              "VPCMPEQ",
              "fills the lanes that are equal with ones",
              ANY_LANES,
              row -> symmetric(row).means(x -> x.zip((a, b) -> a == b ? -1 : 0))),
          family(
              "VPCMPGT",
              "fills the signed lanes that are greater with ones",
              ANY_LANES,
              row -> row.byLane().vexBinary().means(x -> x.zipSigned((a, b) -> a > b ? -1 : 0))),
          family(
              "VPSLL",
              "shifts every lane left by one count",
              WIDE_LANES,
              row ->
                  byOneCount(row).means(x -> x.vector(i -> left(x.lane(0, i), x.lane(1, 64, 0))))),
          family(
              "VPSRL",
              "shifts every lane right by one count and brings in zeros",
              WIDE_LANES,
              row ->
                  byOneCount(row).means(x -> x.vector(i -> right(x.lane(0, i), x.lane(1, 64, 0))))),
          family(
              "VPSRA",
              "shifts every lane right by one count and brings in the sign",
              Size.lanes(16, 32),
              row ->
                  byOneCount(row)
                      .means(
                          x ->
                              x.vector(
                                  i ->
                                      x.signedLane(0, i)
                                          >> (isPastWord(x.lane(1, 64, 0)) ? 63 : x.control(1))))),
          family(
              "VPSLLV",
              "shifts each lane left by its own count",
              WIDE_LANES,
              row -> byOwnCount(row).means(x -> x.zip(VectorArithmeticRows::left))),
          family(
              "VPSRLV",
              "shifts each lane right by its own count and brings in zeros",
              WIDE_LANES,
              row -> byOwnCount(row).means(x -> x.zip(VectorArithmeticRows::right))));

  private VectorArithmeticRows() {}

  private static Row symmetric(Row row) {
    return row.byLane().vexBinary().commutes();
  }

  private static Row byOneCount(Row row) {
    return row.byLane()
        .vex()
        .in(1)
        .in(operand(2, 128))
        .out(0)
        .form(V, V, kinds(Kind.VECTOR, Kind.MEMORY, Kind.BYTE_IMMEDIATE));
  }

  private static Row byOwnCount(Row row) {
    return row.byLane().vexBinary().needs(row.lane() == 16 ? Feature.AVX512BW : Feature.AVX2);
  }

  private static long signedProduct(Arguments x, int width, int index) {
    return x.signedLane(0, width, index) * x.signedLane(1, width, index);
  }

  private static long mixedProduct(Arguments x, int index) {
    return x.lane(0, 8, index) * x.signedLane(1, 8, index);
  }

  /** A vector shift does not mask its count. */
  private static boolean isPastWord(long count) {
    return Long.compareUnsigned(count, 64) >= 0;
  }

  private static long left(long lane, long count) {
    return isPastWord(count) ? 0 : lane << count;
  }

  private static long right(long lane, long count) {
    return isPastWord(count) ? 0 : lane >>> count;
  }
}
