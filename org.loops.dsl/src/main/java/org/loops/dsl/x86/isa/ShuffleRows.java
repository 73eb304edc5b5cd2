package org.loops.dsl.x86.isa;

import static org.loops.dsl.x86.isa.FamilyRows.doit;
import static org.loops.dsl.x86.isa.FamilyRows.family;
import static org.loops.dsl.x86.isa.FormNotation.IMM;
import static org.loops.dsl.x86.isa.FormNotation.V;
import static org.loops.dsl.x86.isa.FormNotation.VECTORS;
import static org.loops.dsl.x86.isa.FormNotation.V_M;
import static org.loops.dsl.x86.isa.FormNotation.operand;

import java.util.List;
import java.util.function.BiFunction;
import java.util.function.IntUnaryOperator;
import org.loops.dsl.arch.Family;
import org.loops.dsl.term.Op;
import org.loops.dsl.term.Term;

/** Rearrangements of lanes. But for the VPERM families, each works within a 128-bit half. */
final class ShuffleRows {
  static final List<Family> FAMILIES =
      List.of(
          doit(
                  "VPSHUFB",
                  "picks bytes within each half by a vector of indices; a set top bit gives 0",
                  VECTORS)
              .as(row -> row.vexBinary().means(ShuffleRows::shuffleBytes)),
          doit("VPSHUFD", "picks 32-bit lanes within each half by four 2-bit indices", VECTORS)
              .as(
                  row ->
                      row.vexUnaryControlled()
                          .means(x -> x.vector(32, i -> picked(x.word(0), 32, x.word(1), i)))),
          doit(
                  "VPSHUFLW",
                  "picks the lower four 16-bit lanes of each half by four 2-bit indices",
                  VECTORS)
              .as(row -> shuffleWords(row, 0)),
          doit(
                  "VPSHUFHW",
                  "picks the upper four 16-bit lanes of each half by four 2-bit indices",
                  VECTORS)
              .as(row -> shuffleWords(row, 4)),
          family("VSHUFPS", "picks two 32-bit lanes of each half from each vector", VECTORS)
              .as(
                  row ->
                      row.vexBinaryControlled()
                          .means(
                              x -> x.vector(32, i -> picked(x.word(i % 4 / 2), 32, x.word(2), i)))),
          doit("VMOVSLDUP", "repeats each even 32-bit lane", VECTORS)
              .as(row -> row.vexUnary().means(x -> x.vector(32, i -> x.lane(0, 32, i & ~1)))),
          doit("VMOVSHDUP", "repeats each odd 32-bit lane", VECTORS)
              .as(row -> row.vexUnary().means(x -> x.vector(32, i -> x.lane(0, 32, i | 1)))),
          doit("VPSLLDQ", "shifts each half left by a number of bytes", VECTORS)
              .as(row -> byteShift(row, Op.SHIFT_LEFT)),
          doit("VPSRLDQ", "shifts each half right by a number of bytes", VECTORS)
              .as(row -> byteShift(row, Op.SHIFT_RIGHT)),
          doit(
                  "VPALIGNR",
                  "joins the halves of two vectors and shifts them right by a number of bytes",
                  VECTORS)
              .as(row -> row.vexBinaryControlled().means(x -> x.vector(128, i -> aligned(x, i)))),
          doit(
                  "VPUNPCKL",
                  "interleaves the lower lanes of each half of two vectors",
                  Size.lanes(8, 16, 32, 64))
              .as(row -> unpack(row, "vpunpckl", 0)),
          doit(
                  "VPUNPCKH",
                  "interleaves the upper lanes of each half of two vectors",
                  Size.lanes(8, 16, 32, 64))
              .as(row -> unpack(row, "vpunpckh", 1)),
          doit(
                  "VPACKSS",
                  "narrows the signed lanes of two vectors, saturating to signed",
                  Size.lanes(16, 32))
              .as(row -> pack(row, "vpackss", true)),
          doit(
                  "VPACKUS",
                  "narrows the signed lanes of two vectors, saturating to unsigned",
                  Size.lanes(16, 32))
              .as(row -> pack(row, "vpackus", false)),
          doit(
                  "VPBLEND",
                  "takes a lane from the second vector where a constant has its bit set",
                  Size.lanes(16, 32))
              .as(
                  row ->
                      (row.lane() == 32 ? row.needs(X86Feature.AVX2) : row)
                          .byLane()
                          .vexBinaryControlled()
                          .means(ShuffleRows::blendByBits)),
          doit(
                  "BLENDV",
                  "takes a lane from the second vector where the third has its top bit set",
                  Size.lanes(8, 32, 64))
              .as(ShuffleRows::blendBySigns),
          doit(
                  "VPERMD",
                  "picks 32-bit lanes of the second vector by the indices in the first",
                  Size.only(256))
              .as(row -> row.vexBinary().means(ShuffleRows::permuteWords)),
          doit("VPERMQ", "picks 64-bit lanes by four 2-bit indices", Size.only(256))
              .as(
                  row ->
                      row.vexUnaryControlled()
                          .means(x -> x.vector(64, i -> picked(x.word(0), 64, x.word(1), i)))),
          doit(
                  "VPERM2I128",
                  "picks each half among the halves of two vectors, or clears it",
                  Size.only(256))
              .as(row -> row.vexBinaryControlled().means(ShuffleRows::pickHalves)));

  private ShuffleRows() {}

  /** The lane that a control byte picks for {@code lane}, within its group of four. */
  private static Term picked(Term vector, int width, Term control, int lane) {
    return vector.lane(4 * width, lane / 4).lane(width, control.lane(2, lane % 4));
  }

  /** A count of bytes as one of bits. */
  private static Term bytes(Term count) {
    return Term.concat(List.of(Term.constant(0, 3), count));
  }

  private static Outputs shuffleBytes(Arguments x) {
    return x.vector(
        8,
        i -> {
          Term index = x.lane(1, 8, i);
          Term picked = x.lane(0, 128, i / 16).lane(8, index.extract(0, 4));
          return index.isNegative().select(Term.constant(0, 8), picked);
        });
  }

  private static Outputs pickHalves(Arguments x) {
    Term halves = Term.concat(List.of(x.word(0), x.word(1)));
    return x.vector(
        128,
        i -> {
          Term choice = x.lane(2, 4, i);
          return choice.bit(3).select(Term.constant(0, 128), halves.lane(128, choice.lane(2, 0)));
        });
  }

  private static Term aligned(Arguments x, int half) {
    Term both = Term.concat(List.of(x.lane(1, 128, half), x.lane(0, 128, half)));
    return both.shiftRight(bytes(x.word(2)), false);
  }

  private static Outputs permuteWords(Arguments x) {
    return x.vector(32, i -> x.word(1).lane(32, x.lane(0, 32, i).extract(0, 3)));
  }

  private static Outputs blendByBits(Arguments x) {
    return x.vector(i -> x.word(2).bit(i % 8).select(x.lane(1, i), x.lane(0, i)));
  }

  private static Row blendBySigns(Row row) {
    row.named(row.lane() == 8 ? "vpblendvb" : row.lane() == 32 ? "vblendvps" : "vblendvpd");
    row.doitIf(row.lane() == 8).vex().in(1, 2, 3).out(0).form(V, V, V_M, V);
    return row.means(
        x -> x.vector(i -> x.lane(2, i).isNegative().select(x.lane(1, i), x.lane(0, i))));
  }

  private static Row shuffleWords(Row row, int firstMoved) {
    return row.vexUnaryControlled().means(x -> x.vector(16, i -> shuffled(x, i, firstMoved)));
  }

  private static Term shuffled(Arguments x, int lane, int firstMoved) {
    return (lane & 4) == firstMoved ? picked(x.word(0), 16, x.word(1), lane) : x.lane(0, 16, lane);
  }

  private static Row byteShift(Row row, Op direction) {
    return row.vex()
        .in(1)
        .in(operand(2, 8))
        .out(0)
        .form(V, V, IMM)
        .means(x -> x.vector(128, i -> x.lane(0, 128, i).apply(direction, bytes(x.word(1)))));
  }

  private static Row unpack(Row row, String stem, int upper) {
    int perHalf = 128 / row.lane();
    String widths =
        row.lane() == 64 ? "qdq" : "" + Row.laneLetter(row.lane()) + Row.laneLetter(2 * row.lane());
    IntUnaryOperator source = i -> i - i % perHalf + (i % perHalf + upper * perHalf) / 2;
    row.named(stem + widths).vexBinary();
    return row.means(x -> x.vector(i -> x.lane(i % 2, source.applyAsInt(i))));
  }

  private static Row pack(Row row, String stem, boolean signed) {
    int narrow = row.lane() / 2;
    int perHalf = 128 / row.lane();
    BiFunction<Arguments, Integer, Term> source =
        (x, i) -> x.lane(i / perHalf % 2, i / (2 * perHalf) * perHalf + i % perHalf);
    return row.named(stem + Row.laneLetter(row.lane()) + Row.laneLetter(narrow))
        .vexBinary()
        .means(x -> x.vector(narrow, i -> Arguments.saturated(source.apply(x, i), narrow, signed)));
  }
}
