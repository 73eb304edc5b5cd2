package org.loops.dsl.x86.isa;

import static org.loops.dsl.x86.isa.FormNotation.FROM_32;
import static org.loops.dsl.x86.isa.FormNotation.FROM_8;
import static org.loops.dsl.x86.isa.FormNotation.IMM;
import static org.loops.dsl.x86.isa.FormNotation.M;
import static org.loops.dsl.x86.isa.FormNotation.R;
import static org.loops.dsl.x86.isa.FormNotation.R_M;
import static org.loops.dsl.x86.isa.FormNotation.V;
import static org.loops.dsl.x86.isa.FormNotation.VECTORS;
import static org.loops.dsl.x86.isa.FormNotation.V_M;
import static org.loops.dsl.x86.isa.FormNotation.family;
import static org.loops.dsl.x86.isa.FormNotation.operand;

import java.util.List;
import org.loops.dsl.arch.Family;
import org.loops.dsl.arch.Feature;
import org.loops.dsl.arch.Instruction.Trait;
import org.loops.dsl.arch.Spelling;

/** Moves of vectors, and of words into and out of them. */
final class VectorMoveRows {
  static final List<Family> FAMILIES =
      List.of(
          family("VMOVDQU", "copies a vector", VECTORS, row -> row.vexUnary().form(M, V).copies()),
          family(
              "VMOVDQA",
              "copies a vector, which must be aligned in memory",
              VECTORS,
              row -> row.vexUnary().form(M, V).is(Trait.NEEDS_ALIGNED_ACCESS).copies()),
          family("VMOV", "extends a word to a u128", FROM_32, row -> intoVector(row.vex())),
          family(
              "MOVD", "is VMOV in the SSE encoding", FROM_32, row -> intoVector(row.named("mov"))),
          family(
              "MOVV",
              "gives the low word of a vector",
              FROM_32,
              row -> row.named("mov").byLane().clearsFrom32().in(1).out(0).form(R_M, V).copies()),
          family(
              "VMOVLPD",
              "stores the low half of a u128",
              Size.only(64),
              row -> storeHalf(row).copies()),
          family(
              "VMOVHPD",
              "stores the high half of a u128",
              Size.only(64),
              row -> storeHalf(row).means(x -> Outcome.of(x.lane(0, 1)))),
          family(
              "VPEXTR",
              "gives one lane of a u128",
              FROM_8,
              row ->
                  row.byLane()
                      .vex()
                      .wideRegister()
                      .in(operand(1, 128), operand(2, 8))
                      .out(0)
                      .form(R_M, V, IMM)
                      .means(x -> Outcome.of(x.lane(0, laneIndex(x, 1))))),
          family(
              "VPINSR",
              "replaces one lane of a u128",
              Size.lanesIn(List.of(128), 8, 16, 32, 64),
              row ->
                  row.byLane()
                      .vex()
                      .wideRegister()
                      .in(1)
                      .in(operand(2, row.lane()), operand(3, 8))
                      .out(0)
                      .form(V, V, R_M, IMM)
                      .means(
                          x -> x.vector(i -> i == laneIndex(x, 2) ? x.lane(1, 0) : x.lane(0, i)))),
          family(
              "VEXTRACTI128",
              "gives one half of a u256",
              Size.only(128),
              row ->
                  row.vex()
                      .in(operand(1, 256), operand(2, 8))
                      .out(0)
                      .form(V_M, V, IMM)
                      .means(x -> Outcome.of(x.word(0).shiftRight(128 * (x.control(1) & 1))))),
          family(
              "VINSERTI128",
              "replaces one half of a u256",
              Size.only(256),
              row ->
                  row.vex()
                      .in(1)
                      .in(operand(2, 128), operand(3, 8))
                      .out(0)
                      .form(V, V, V_M, IMM)
                      .means(
                          x ->
                              x.vector(
                                  64,
                                  i ->
                                      i / 2 == (x.control(2) & 1)
                                          ? x.lane(1, 64, i % 2)
                                          : x.lane(0, 64, i)))),
          family(
              "concat_2u128",
              "joins a high and a low half into a u256",
              Size.only(256),
              row ->
                  row.named("vinserti128")
                      .vex()
                      .in(operand(2, 128), operand(1, 128))
                      .out(0)
                      .form(V, V, V_M)
                      .respelled(
                          slots ->
                              List.of(
                                  slots.get(0),
                                  new Spelling.OfPort(false, 1, 256, 256),
                                  slots.get(2),
                                  new Spelling.Literal(1)))
                      .means(x -> Outcome.of(x.word(0).shiftLeft(128).or(x.word(1))))),
          family(
              "VPBROADCAST",
              "copies a word into every lane",
              Size.lanes(8, 16, 32, 64),
              row ->
                  row.byLane()
                      .vex()
                      .in(operand(1, row.lane()))
                      .out(0)
                      .form(V, V_M)
                      .means(x -> x.vector(i -> x.lane(0, 0)))),
          family(
              "VPBROADCAST_2u128",
              "copies a u128 from memory into both halves",
              Size.only(256),
              row ->
                  row.named("vbroadcasti128")
                      .vex()
                      .in(operand(1, 128))
                      .out(0)
                      .form(V, M)
                      .means(x -> x.vector(64, i -> x.lane(0, 64, i % 2)))),
          family(
              "VPMOVSX",
              "extends each lane with its sign",
              Size.laneExtensions(),
              row ->
                  extension(row, "vpmovsx")
                      .means(x -> x.vector(i -> x.signedLane(0, x.size().from(), i)))),
          family(
              "VPMOVZX",
              "extends each lane with zeros",
              Size.laneExtensions(),
              row ->
                  extension(row, "vpmovzx")
                      .means(x -> x.vector(i -> x.lane(0, x.size().from(), i)))),
          family(
              "MOVEMASK",
              "gathers the top bit of each lane in a u32",
              Size.lanes(8, 32, 64),
              row ->
                  row.named(
                          row.lane() == 8
                              ? "vpmovmskb"
                              : row.lane() == 32 ? "vmovmskps" : "vmovmskpd")
                      .vex()
                      .in(1)
                      .out(operand(0, 32))
                      .form(R, V)
                      .means(x -> x.vector(1, i -> x.signedLane(0, i) < 0 ? 1 : 0))));

  private VectorMoveRows() {}

  private static Row intoVector(Row row) {
    return row.byLane().in(1).out(operand(0, 128)).form(V, R_M).copies();
  }

  private static Row storeHalf(Row row) {
    return row.needs(Feature.AVX2).in(operand(1, 128)).out(0).form(M, V);
  }

  private static Row extension(Row row, String stem) {
    return row.named(stem + Row.laneLetter(row.from()))
        .byLane()
        .vex()
        .in(operand(1, row.bits() / row.lane() * row.from()))
        .out(0)
        .form(V, V_M);
  }

  private static int laneIndex(Arguments x, int input) {
    return x.control(input) % (128 / x.laneBits());
  }
}
