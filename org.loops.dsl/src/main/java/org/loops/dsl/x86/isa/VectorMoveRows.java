package org.loops.dsl.x86.isa;

import static org.loops.dsl.x86.isa.FamilyRows.doit;
import static org.loops.dsl.x86.isa.FamilyRows.family;
import static org.loops.dsl.x86.isa.FormNotation.FROM_32;
import static org.loops.dsl.x86.isa.FormNotation.FROM_8;
import static org.loops.dsl.x86.isa.FormNotation.IMM;
import static org.loops.dsl.x86.isa.FormNotation.M;
import static org.loops.dsl.x86.isa.FormNotation.R;
import static org.loops.dsl.x86.isa.FormNotation.R_M;
import static org.loops.dsl.x86.isa.FormNotation.V;
import static org.loops.dsl.x86.isa.FormNotation.VECTORS;
import static org.loops.dsl.x86.isa.FormNotation.V_M;
import static org.loops.dsl.x86.isa.FormNotation.operand;

import java.util.List;
import org.loops.dsl.arch.Family;
import org.loops.dsl.arch.Instruction.Trait;
import org.loops.dsl.arch.Spelling;
import org.loops.dsl.term.Term;

/** Moves of vectors, and of words into and out of them. */
final class VectorMoveRows {
  static final List<Family> FAMILIES =
      List.of(
          doit("VMOVDQU", "copies a vector", VECTORS).as(row -> row.vexUnary().form(M, V).copies()),
          doit("VMOVDQA", "copies a vector, which must be aligned in memory", VECTORS)
              .as(row -> row.vexUnary().form(M, V).is(Trait.NEEDS_ALIGNED_ACCESS).copies()),
          doit("VMOV", "extends a word to a u128", FROM_32).as(row -> intoVector(row.vex())),
          doit("MOVD", "is VMOV in the SSE encoding", FROM_32)
              .as(row -> intoVector(row.named("mov"))),
          doit("MOVV", "gives the low word of a vector", FROM_32)
              .as(
                  row ->
                      row.named("mov").byLane().clearsFrom32().in(1).out(0).form(R_M, V).copies()),
          family("VMOVLPD", "stores the low half of a u128", Size.only(64))
              .as(row -> storeHalf(row).copies()),
          family("VMOVHPD", "stores the high half of a u128", Size.only(64))
              .as(row -> storeHalf(row).means(x -> Outputs.of(x.lane(0, 1)))),
          doit("VPEXTR", "gives one lane of a u128", FROM_8)
              .as(
                  row ->
                      row.byLane()
                          .vex()
                          .wideRegister()
                          .in(operand(1, 128), operand(2, 8))
                          .out(0)
                          .form(R_M, V, IMM)
                          .means(VectorMoveRows::extracted)),
          doit("VPINSR", "replaces one lane of a u128", Size.lanesIn(List.of(128), 8, 16, 32, 64))
              .as(
                  row ->
                      row.byLane()
                          .vex()
                          .wideRegister()
                          .in(1)
                          .in(operand(2, row.lane()), operand(3, 8))
                          .out(0)
                          .form(V, V, R_M, IMM)
                          .means(VectorMoveRows::inserted)),
          doit("VEXTRACTI128", "gives one half of a u256", Size.only(128))
              .as(
                  row ->
                      row.vex()
                          .in(operand(1, 256), operand(2, 8))
                          .out(0)
                          .form(V_M, V, IMM)
                          .means(VectorMoveRows::extracted)),
          doit("VINSERTI128", "replaces one half of a u256", Size.only(256))
              .as(
                  row ->
                      row.vex()
                          .in(1)
                          .in(operand(2, 128), operand(3, 8))
                          .out(0)
                          .form(V, V, V_M, IMM)
                          .means(VectorMoveRows::inserted)),
          doit("concat_2u128", "joins a high and a low half into a u256", Size.only(256))
              .as(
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
                          .means(x -> x.vector(128, i -> x.word(1 - i)))),
          doit("VPBROADCAST", "copies a word into every lane", Size.lanes(8, 16, 32, 64))
              .as(
                  row ->
                      row.byLane()
                          .vex()
                          .needs(X86Feature.AVX2)
                          .in(operand(1, row.lane()))
                          .out(0)
                          .form(V, V_M)
                          .means(x -> x.vector(i -> x.word(0)))),
          doit("VPBROADCAST_2u128", "copies a u128 from memory into both halves", Size.only(256))
              .as(
                  row ->
                      row.named("vbroadcasti128")
                          .vex()
                          .in(operand(1, 128))
                          .out(0)
                          .form(V, M)
                          .means(x -> x.vector(128, i -> x.word(0)))),
          doit("VPMOVSX", "extends each lane with its sign", Size.laneExtensions())
              .as(row -> extension(row, "vpmovsx", true)),
          doit("VPMOVZX", "extends each lane with zeros", Size.laneExtensions())
              .as(row -> extension(row, "vpmovzx", false)),
          doit("MOVEMASK", "gathers the top bit of each lane in a u32", Size.lanes(8, 32, 64))
              .as(VectorMoveRows::signMask));

  private VectorMoveRows() {}

  private static Row intoVector(Row row) {
    return row.byLane().in(1).out(operand(0, 128)).form(V, R_M).copies();
  }

  private static Row storeHalf(Row row) {
    return row.in(operand(1, 128)).out(0).form(M, V);
  }

  private static Row extension(Row row, String stem, boolean signed) {
    return row.named(stem + Row.laneLetter(row.from()))
        .byLane()
        .vex()
        .in(operand(1, row.bits() / row.lane() * row.from()))
        .out(0)
        .form(V, V_M)
        .means(x -> x.vector(i -> x.lane(0, row.from(), i).resize(row.lane(), signed)));
  }

  private static Row signMask(Row row) {
    int lanes = row.bits() / row.lane();
    row.named(row.lane() == 8 ? "vpmovmskb" : row.lane() == 32 ? "vmovmskps" : "vmovmskpd");
    row.doitIf(row.lane() == 8)
        .vex()
        .is(Trait.ONCE_REGISTER_WIDE)
        .in(1)
        .out(operand(0, 32))
        .form(R, V);
    return row.means(x -> Outputs.of(Term.ofLanes(lanes, i -> x.lane(0, i).isNegative())));
  }

  private static Outputs extracted(Arguments x) {
    Term index = laneIndex(x.word(1), x.word(0).bits() / x.bits());
    return Outputs.of(x.word(0).lane(x.bits(), index));
  }

  private static Term laneIndex(Term control, int lanes) {
    return control.and(lanes - 1);
  }

  private static Outputs inserted(Arguments x) {
    int width = x.word(1).bits();
    Term index = laneIndex(x.word(2), x.bits() / width);
    return x.vector(width, i -> index.equalTo(i).select(x.word(1), x.lane(0, width, i)));
  }
}
