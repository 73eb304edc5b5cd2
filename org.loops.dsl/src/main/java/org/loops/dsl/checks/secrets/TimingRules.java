package org.loops.dsl.checks.secrets;

import java.util.Optional;
import org.loops.dsl.arch.Bank;
import org.loops.dsl.arch.Target;
import org.loops.dsl.arch.Timing;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;

/** Which operations need public operands, since their time tells something of those. */
record TimingRules(Target target, boolean doit) {
  /** No instruction divides an {@code int}. */
  Optional<Leak.Kind> of(Expr value) {
    return value instanceof Expr.Binary node
            && (node.op() == BinaryOp.DIVIDE || node.op() == BinaryOp.REMAINDER)
            && node.type() instanceof Type.Word
        ? of(Timing.DEPENDENT)
        : Optional.empty();
  }

  /** A swap of two words is an exchange instruction, for which there is no promise. */
  Optional<Leak.Kind> of(Statement.Operation operation) {
    if (operation.operator() instanceof Operator.Intrinsic intrinsic) {
      return of(intrinsic.instruction().timing());
    }
    return operation.is(Operator.Kind.SWAP)
            && operation.inputs().get(0).type() instanceof Type.Word word
            && word.bits() <= target.bits(Bank.GENERAL)
        ? of(Timing.UNSPECIFIED)
        : Optional.empty();
  }

  private Optional<Leak.Kind> of(Timing timing) {
    return switch (timing) {
      case DEPENDENT -> Optional.of(Leak.Kind.DIVISION);
      case UNSPECIFIED -> doit ? Optional.of(Leak.Kind.INSTRUCTION) : Optional.empty();
      case INDEPENDENT -> Optional.empty();
    };
  }
}
