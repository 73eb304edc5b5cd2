package org.loops.dsl.checks.secrets;

import java.util.Optional;
import java.util.Set;
import org.loops.dsl.arch.Form;
import org.loops.dsl.arch.Idiom;
import org.loops.dsl.arch.Port;
import org.loops.dsl.arch.Target;
import org.loops.dsl.arch.Timing;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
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

  /** A swap of two words is an exchange instruction, if the processor has one. */
  Optional<Leak.Kind> of(Statement.Operation operation) {
    if (operation.operator() instanceof Operator.Intrinsic intrinsic) {
      return of(intrinsic.instruction().timing());
    }
    return operation.is(Operator.Kind.SWAP)
            && operation.inputs().get(0).type() instanceof Type.Word word
        ? target.instructionFor(Idiom.EXCHANGE, word.bits()).flatMap(row -> of(row.timing()))
        : Optional.empty();
  }

  /** The condition without which the statement does not access memory. */
  Optional<Expr> guardOf(Statement statement) {
    if (!target.skipsAccesses()) {
      return Optional.empty();
    }
    if (statement instanceof Statement.Assign assign
        && assign.target() instanceof Place.Memory word) {
      return word.guarded(assign.value()).map(Expr.Conditional::condition);
    }
    if (statement instanceof Statement.Operation operation
        && operation.operator() instanceof Operator.Intrinsic intrinsic
        && intrinsic.instruction().forms().get(0).operands().stream()
            .flatMap(Set::stream)
            .anyMatch(Form.Kind::isMemory)) {
      int at = intrinsic.instruction().inputs().indexOf(new Port.Tested());
      return at < 0 ? Optional.empty() : Optional.of(operation.inputs().get(at));
    }
    return Optional.empty();
  }

  private Optional<Leak.Kind> of(Timing timing) {
    return switch (timing) {
      case DEPENDENT -> Optional.of(Leak.Kind.DIVISION);
      case UNSPECIFIED -> doit ? Optional.of(Leak.Kind.INSTRUCTION) : Optional.empty();
      case INDEPENDENT -> Optional.empty();
    };
  }
}
