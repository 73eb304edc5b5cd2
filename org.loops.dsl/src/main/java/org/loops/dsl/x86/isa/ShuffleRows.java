package org.loops.dsl.x86.isa;

import static org.loops.dsl.x86.isa.FormNotation.IMM;
import static org.loops.dsl.x86.isa.FormNotation.V;
import static org.loops.dsl.x86.isa.FormNotation.VECTORS;
import static org.loops.dsl.x86.isa.FormNotation.V_M;
import static org.loops.dsl.x86.isa.FormNotation.family;
import static org.loops.dsl.x86.isa.FormNotation.operand;

import java.util.List;
import org.loops.dsl.arch.Family;

/** Rearrangements of lanes. But for the VPERM families, each works within a 128-bit half. */
final class ShuffleRows {
  static final List<Family> FAMILIES =
      List.of(
          family(
              "VPSHUFB",
              "picks bytes within each half by a vector of indices; a set top bit gives 0",
              VECTORS,
              row ->
                  row.vexBinary()
                      .means(
                          x ->
                              x.vector(
                                  8,
                                  i ->
                                      x.signedLane(1, 8, i) < 0
                                          ? 0
                                          : byteInHalf(x, 0, i, (int) x.lane(1, 8, i) & 15)))),
          family(
              "VPSHUFD",
              "picks 32-bit lanes within each half by four 2-bit indices",
              VECTORS,
              row ->
                  row.vexUnaryControlled()
                      .means(x -> x.vector(32, i -> x.lane(0, 32, picked(x.control(1), i))))),
          family(
              "VPSHUFLW",
              "picks the lower four 16-bit lanes of each half by four 2-bit indices",
              VECTORS,
              row -> shuffleWords(row, 0)),
          family(
              "VPSHUFHW",
              "picks the upper four 16-bit lanes of each half by four 2-bit indices",
              VECTORS,
              row -> shuffleWords(row, 4)),
          family(
              "VSHUFPS",
              "picks two 32-bit lanes of each half from each vector",
              VECTORS,
              row ->
                  row.vexBinaryControlled()
                      .means(
                          x -> x.vector(32, i -> x.lane(i % 4 / 2, 32, picked(x.control(2), i))))),
          family(
              "VMOVSLDUP",
              "repeats each even 32-bit lane",
              VECTORS,
              row -> row.vexUnary().means(x -> x.vector(32, i -> x.lane(0, 32, i & ~1)))),
          family(
              "VMOVSHDUP",
              "repeats each odd 32-bit lane",
              VECTORS,
              row -> row.vexUnary().means(x -> x.vector(32, i -> x.lane(0, 32, i | 1)))),
          family(
              "VPSLLDQ",
              "shifts each half left by a number of bytes",
              VECTORS,
              row -> byteShift(row, -1)),
          family(
              "VPSRLDQ",
              "shifts each half right by a number of bytes",
              VECTORS,
              row -> byteShift(row, 1)),
          family(
              "VPALIGNR",
              "joins the halves of two vectors and shifts them right by a number of bytes",
              VECTORS,
              row ->
                  row.vexBinaryControlled()
                      .means(
                          x ->
                              x.vector(
                                  8,
                                  i ->
                                      byteInHalf(x, 1, i, i % 16 + x.control(2))
                                          | byteInHalf(x, 0, i, i % 16 + x.control(2) - 16)))),
          family(
              "VPUNPCKL",
              "interleaves the lower lanes of each half of two vectors",
              Size.lanes(8, 16, 32, 64),
              row -> unpack(row, "vpunpckl", 0)),
          family(
              "VPUNPCKH",
              "interleaves the upper lanes of each half of two vectors",
              Size.lanes(8, 16, 32, 64),
              row -> unpack(row, "vpunpckh", 1)),
          family(
              "VPACKSS",
              "narrows the signed lanes of two vectors, saturating to signed",
              Size.lanes(16, 32),
              row -> pack(row, "vpackss", -(1L << (row.lane() / 2 - 1)))),
          family(
              "VPACKUS",
              "narrows the signed lanes of two vectors, saturating to unsigned",
              Size.lanes(16, 32),
              row -> pack(row, "vpackus", 0)),
          family(
              "VPBLEND",
              "takes a lane from the second vector where a constant has its bit set",
              Size.lanes(16, 32),
              row ->
                  row.byLane()
                      .vexBinaryControlled()
                      .means(x -> x.vector(i -> x.lane((x.control(2) >> (i % 8)) & 1, i)))),
          family(
              "BLENDV",
              "takes a lane from the second vector where the third has its top bit set",
              Size.lanes(8, 32, 64),
              row ->
                  row.named(
                          row.lane() == 8
                              ? "vpblendvb"
                              : row.lane() == 32 ? "vblendvps" : "vblendvpd")
                      .vex()
                      .in(1, 2, 3)
                      .out(0)
                      .form(V, V, V_M, V)
                      .means(x -> x.vector(i -> x.lane(x.signedLane(2, i) < 0 ? 1 : 0, i)))),
          family(
              "VPERMD",
              "picks 32-bit lanes of the second vector by the indices in the first",
              Size.only(256),
              row ->
                  row.vexBinary()
                      .means(x -> x.vector(32, i -> x.lane(1, 32, (int) x.lane(0, 32, i) & 7)))),
          family(
              "VPERMQ",
              "picks 64-bit lanes by four 2-bit indices",
              Size.only(256),
              row ->
                  row.vexUnaryControlled()
                      .means(x -> x.vector(64, i -> x.lane(0, 64, picked(x.control(1), i))))),
          family(
              "VPERM2I128",
              "picks each half among the halves of two vectors, or clears it",
              Size.only(256),
              row ->
                  row.vexBinaryControlled()
                      .means(
                          x ->
                              x.vector(
                                  64,
                                  i -> {
                                    int choice = x.control(2) >> (i / 2 * 4);
                                    return (choice & 8) != 0
                                        ? 0
                                        : x.lane((choice >> 1) & 1, 64, 2 * (choice & 1) + i % 2);
                                  }))));

  private ShuffleRows() {}

  /** The lane that a control byte picks for {@code lane}, within its group of four. */
  private static int picked(int control, int lane) {
    return (lane & ~3) | ((control >> (lane % 4 * 2)) & 3);
  }

  /** Byte {@code index} of the half that {@code lane} lies in, or 0 outside that half. */
  private static long byteInHalf(Arguments x, int input, int lane, int index) {
    return index < 0 || index > 15 ? 0 : x.lane(input, 8, (lane & ~15) + index);
  }

  private static Row shuffleWords(Row row, int firstMoved) {
    return row.vexUnaryControlled()
        .means(
            x ->
                x.vector(
                    16, i -> x.lane(0, 16, (i & 4) == firstMoved ? picked(x.control(1), i) : i)));
  }

  private static Row byteShift(Row row, int direction) {
    return row.vex()
        .in(1)
        .in(operand(2, 8))
        .out(0)
        .form(V, V, IMM)
        .means(x -> x.vector(8, i -> byteInHalf(x, 0, i, i % 16 + direction * x.control(1))));
  }

  private static Row unpack(Row row, String stem, int upper) {
    int perHalf = 128 / row.lane();
    String widths =
        row.lane() == 64 ? "qdq" : "" + Row.laneLetter(row.lane()) + Row.laneLetter(2 * row.lane());
    return row.named(stem + widths)
        .vexBinary()
        .means(
            x ->
                x.vector(
                    i -> x.lane(i % 2, i - i % perHalf + (i % perHalf + upper * perHalf) / 2)));
  }

  private static Row pack(Row row, String stem, long least) {
    int narrow = row.lane() / 2;
    int perHalf = 128 / row.lane();
    long most = least + (1L << narrow) - 1;
    return row.named(stem + Row.laneLetter(row.lane()) + Row.laneLetter(narrow))
        .vexBinary()
        .means(
            x ->
                x.vector(
                    narrow,
                    i -> {
                      long wide =
                          x.signedLane(i / perHalf % 2, i / (2 * perHalf) * perHalf + i % perHalf);
                      return Math.max(least, Math.min(most, wide));
                    }));
  }
}
