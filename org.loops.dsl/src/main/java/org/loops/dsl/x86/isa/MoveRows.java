package org.loops.dsl.x86.isa;

import static org.loops.dsl.x86.isa.FamilyRows.doit;
import static org.loops.dsl.x86.isa.FamilyRows.family;
import static org.loops.dsl.x86.isa.FormNotation.FROM_16;
import static org.loops.dsl.x86.isa.FormNotation.FROM_32;
import static org.loops.dsl.x86.isa.FormNotation.FROM_8;
import static org.loops.dsl.x86.isa.FormNotation.M;
import static org.loops.dsl.x86.isa.FormNotation.MM;
import static org.loops.dsl.x86.isa.FormNotation.R;
import static org.loops.dsl.x86.isa.FormNotation.R_IMM;
import static org.loops.dsl.x86.isa.FormNotation.R_M;
import static org.loops.dsl.x86.isa.FormNotation.R_M_IMM;
import static org.loops.dsl.x86.isa.FormNotation.kinds;
import static org.loops.dsl.x86.isa.FormNotation.operand;

import java.util.List;
import java.util.Set;
import org.loops.dsl.arch.Family;
import org.loops.dsl.arch.Form.Kind;
import org.loops.dsl.arch.Instruction.Trait;
import org.loops.dsl.arch.Port;

/** Moves and extensions between general registers, MMX registers and memory. */
final class MoveRows {
  static final List<Family> FAMILIES =
      List.of(
          doit("MOV", "copies a word", FROM_8)
              .as(
                  row ->
                      (row.bits() == 32 ? row.is(Trait.SHRINKS_IN_PLACE) : row)
                          .general()
                          .in(1)
                          .out(0)
                          .form(R, movSources(row.bits()))
                          .form(M, R_IMM)
                          .copies()),
          doit(
                  "MOVSX",
                  "extends a word with its sign",
                  List.of(
                      Size.extension(16, 8),
                      Size.extension(32, 8),
                      Size.extension(64, 8),
                      Size.extension(16, 16),
                      Size.extension(32, 16),
                      Size.extension(64, 16),
                      Size.extension(32, 32),
                      Size.extension(64, 32)))
              .as(
                  row ->
                      extension(row, "movs")
                          .means(x -> Outputs.of(x.word(0).resize(x.bits(), true)))),
          doit(
                  "MOVZX",
                  "extends a word with zeros",
                  List.of(
                      Size.extension(16, 8),
                      Size.extension(32, 8),
                      Size.extension(64, 8),
                      Size.extension(32, 16),
                      Size.extension(64, 16)))
              .as(row -> extension(row, "movz").copies()),
          doit("MOVX", "copies a word to or from an MMX register", FROM_32)
              .as(
                  row ->
                      row.named("mov")
                          .byLane()
                          .clearsFrom32()
                          .in(1)
                          .out(0)
                          .form(
                              MM,
                              row.bits() == 64
                                  ? kinds(X86Kind.GENERAL, X86Kind.MEMORY, X86Kind.MMX)
                                  : R_M)
                          .form(R_M, MM)
                          .copies()),
          doit("CMOVcc", "gives its first word if the condition holds, else its second", FROM_16)
              .as(
                  row ->
                      row.named("cmov")
                          .clearsFrom32()
                          .in(new Port.Tested())
                          .in(1, 0)
                          .out(0)
                          .form(R, R_M)
                          .means(x -> Outputs.of(x.word(0).select(x.word(1), x.word(2))))),
          doit("SETcc", "gives 1 if the condition holds, else 0", Size.only(8))
              .as(row -> row.named("set").in(new Port.Tested()).out(0).form(R_M).copies()),
          family("XCHG", "exchanges two words", FROM_8)
              .as(
                  row ->
                      row.general()
                          .in(0, 1)
                          .out(0, 1)
                          .form(R, R_M)
                          .form(M, R)
                          .means(x -> Outputs.of(x.word(1), x.word(0)))),
          doit("LEA", "computes base + index * scale + offset and keeps the flags", FROM_16)
              .as(
                  row ->
                      row.general()
                          .in(new Port.Address(1, row.bits()))
                          .out(0)
                          .form(R, M)
                          .is(Trait.SHRINKS_IN_PLACE)
                          .copies()));

  private MoveRows() {}

  private static Set<Kind> movSources(int bits) {
    return bits == 64
        ? kinds(X86Kind.GENERAL, X86Kind.MEMORY, X86Kind.IMMEDIATE, X86Kind.WIDE_IMMEDIATE)
        : R_M_IMM;
  }

  private static Row extension(Row row, String stem) {
    if (row.from() == row.bits()) {
      row.named("mov");
    } else {
      row.named(stem + Row.attLetter(row.from()), stem + (row.from() == 32 ? "xd" : "x"));
    }
    return row.general().in(operand(1, row.from())).out(0).form(R, R_M);
  }
}
