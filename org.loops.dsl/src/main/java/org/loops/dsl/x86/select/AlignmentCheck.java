package org.loops.dsl.x86.select;

import com.google.common.collect.Iterables;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.backend.select.Builder;
import org.loops.dsl.backend.select.WordPatterns;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.analysis.Sum;

/** Finds the accesses on which an intrinsic would fault, since they may not be aligned. */
final class AlignmentCheck {
  private AlignmentCheck() {}

  static void check(Builder code, Statement.Operation operation, Instruction row) {
    boolean demanded = row.is(Instruction.Trait.NEEDS_ALIGNED_ACCESS);
    if (!demanded && !row.is(Instruction.Trait.LEGACY_SSE)) {
      return;
    }
    for (Expr operand : Iterables.concat(operation.inputs(), operation.targets())) {
      if (WordPatterns.stripped(operand, 128) instanceof Place.Memory memory && !memory.aligned()) {
        String message = "`#%s` faults unless this access is aligned".formatted(row);
        if (demanded) {
          String cure = "mark the access `#aligned`, or use `#VMOVDQU`";
          throw code.site().refusal(Code.MISALIGNED, memory.span(), message).cure(cure);
        }
        if (!isAlignedByLayout(memory)) {
          String cure = "mark the access `#aligned`, or load it into a register first";
          code.report(
              code.site().diagnostic(Code.MAYBE_MISALIGNED, memory.span(), message).cure(cure));
        }
      }
    }
  }

  /** The frame and the data align each variable for the widest access to it. */
  private static boolean isAlignedByLayout(Place.Memory memory) {
    Sum<Expr> offset =
        Sum.of(
            memory.address(),
            Long.SIZE,
            part -> part instanceof Expr.AddressOf ? Sum.constant(0) : Sum.term(part));
    return memory.address().contains(Expr.AddressOf.class::isInstance) && offset.isMultipleOf(16);
  }
}
