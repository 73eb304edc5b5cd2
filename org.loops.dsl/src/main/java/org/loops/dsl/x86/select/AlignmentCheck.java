package org.loops.dsl.x86.select;

import java.util.stream.Stream;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.backend.select.Builder;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Refusal;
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
    for (Expr operand :
        Stream.concat(operation.inputs().stream(), operation.targets().stream()).toList()) {
      if (Words.stripped(operand, 128) instanceof Place.Memory memory && !memory.aligned()) {
        String message = "`#%s` faults unless this access is aligned".formatted(row);
        if (demanded) {
          throw new Refusal(
              code.site()
                  .diagnostic(Code.MISALIGNED, memory.span(), message)
                  .cure("mark the access `#aligned`, or use `#VMOVDQU`"));
        }
        if (!isAlignedByLayout(memory)) {
          code.report(
              code.site()
                  .diagnostic(Code.MAYBE_MISALIGNED, memory.span(), message)
                  .cure("mark the access `#aligned`, or load it into a register first"));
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
