package org.loops.dsl.riscv.select;

import static org.loops.dsl.backend.select.WordPatterns.bits;

import java.util.List;
import org.loops.dsl.arch.Condition;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.backend.select.BoolLocation;
import org.loops.dsl.backend.select.BranchPatterns;
import org.loops.dsl.backend.select.Builder;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Type;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.machine.Value;
import org.loops.dsl.riscv.isa.RiscvCondition;
import org.loops.dsl.riscv.isa.RiscvRows;

/**
 * A comparison before a branch becomes that branch. Any other bool is computed as 0 or 1, and a
 * choice is made with a mask, so neither adds a branch.
 */
record RiscvBools(Builder code, RiscvWords words) implements BranchPatterns {
  private static final Operand ZERO = new Operand.Immediate(0);
  private static final Operand ONE = new Operand.Immediate(1);

  /** A comparison as the processor has it: of equality, or that the left word is less. */
  private record Test(RiscvCondition condition, Operand left, Operand right) {
    Test negated() {
      return new Test((RiscvCondition) condition.negated(), left, right);
    }
  }

  @Override
  public BoolLocation forBranch(Expr bool) {
    return bool instanceof Expr.Truth truth
        ? new BoolLocation.Known(truth.value())
        : new BoolLocation.Tested(compare(test(bool)));
  }

  @Override
  public Condition asCondition(BoolLocation location) {
    if (location instanceof BoolLocation.Known known) {
      return compare(new Test(known.value() ? RiscvCondition.EQ : RiscvCondition.NE, ZERO, ZERO));
    }
    return ((BoolLocation.Tested) location).condition();
  }

  @Override
  public Condition standIn() {
    return asCondition(new BoolLocation.Known(true));
  }

  private Condition compare(Test test) {
    Operand left = words.inRegister(test.left(), Integer.SIZE);
    code.emit(
        new Opcode.Compare(),
        List.of(),
        List.of(left, words.inRegister(test.right(), Integer.SIZE)));
    return test.condition();
  }

  private Test test(Expr bool) {
    if (bool instanceof Expr.Unary not) {
      return test(not.operand()).negated();
    }
    if (!(bool instanceof Expr.Binary node && node.operandType() instanceof Type.Word type)) {
      return new Test(RiscvCondition.NE, bit(bool), ZERO);
    }
    boolean signed = node.signed() || type.isSigned();
    Operand left = words.extended(node.left(), signed);
    Operand right = words.extended(node.right(), signed);
    RiscvCondition less = signed ? RiscvCondition.LT : RiscvCondition.LTU;
    return switch (node.op()) {
      case EQUAL -> new Test(RiscvCondition.EQ, left, right);
      case NOT_EQUAL -> new Test(RiscvCondition.NE, left, right);
      case LESS -> new Test(less, left, right);
      case GREATER_OR_EQUAL -> new Test(less, left, right).negated();
      case GREATER -> new Test(less, /* left= */ right, /* right= */ left);
      case LESS_OR_EQUAL -> new Test(less, /* left= */ right, /* right= */ left).negated();
      default -> throw new IllegalStateException(node.op() + " is no comparison");
    };
  }

  /** The bool as 0 or 1. */
  Operand bit(Expr bool) {
    if (bool instanceof Expr.Truth truth) {
      return truth.value() ? ONE : ZERO;
    }
    Value result = code.scratch(Integer.SIZE, "for a condition");
    bitInto(result, bool);
    return result;
  }

  private void bitInto(Value result, Expr bool) {
    RiscvOperators operators = words.operators;
    if (bool instanceof Expr.Truth) {
      words.move(result, bit(bool), Integer.SIZE, Opcode.Reason.ADDED);
    } else if (bool instanceof Expr.Conditional choice) {
      Operand then = bit(choice.then());
      blend(result, choice.condition(), then, bit(choice.otherwise()));
    } else if (bool instanceof Expr.Binary node && node.operandType() instanceof Type.Bool) {
      Operand left = bit(node.left());
      Operand right = bit(node.op() == BinaryOp.EQUAL ? Expr.not(node.right()) : node.right());
      Instruction row =
          node.op() == BinaryOp.AND
              ? RiscvRows.AND
              : node.op() == BinaryOp.OR ? RiscvRows.OR : RiscvRows.XOR;
      operators.emit(row, result, left, right);
    } else {
      bitInto(result, test(bool));
    }
  }

  private void bitInto(Value result, Test test) {
    RiscvOperators operators = words.operators;
    switch (test.condition()) {
      case LT -> operators.emit(RiscvRows.SLT, result, test.left(), test.right());
      case LTU -> operators.emit(RiscvRows.SLTU, result, test.left(), test.right());
      case GE, GEU -> {
        bitInto(result, test.negated());
        operators.emit(RiscvRows.XOR, result, result, ONE);
      }
      case EQ -> operators.emit(RiscvRows.SLTU, result, difference(test), ONE);
      case NE -> {
        Operand difference = difference(test);
        if (code.isExtended(difference, 1, false)) {
          words.move(result, difference, Integer.SIZE, Opcode.Reason.RENAMING);
        } else {
          operators.emit(RiscvRows.SLTU, result, ZERO, difference);
        }
      }
    }
  }

  private Operand difference(Test test) {
    return test.right().equals(ZERO)
        ? test.left()
        : words.operators.apply(RiscvRows.XOR, test.left(), test.right());
  }

  void choose(Value result, Expr.Conditional choice) {
    Operand then = words.loaded(choice.then(), bits(choice));
    blend(result, choice.condition(), then, words.loaded(choice.otherwise(), bits(choice)));
  }

  private void blend(Value result, Expr condition, Operand then, Operand otherwise) {
    RiscvOperators operators = words.operators;
    if (then.equals(ONE) && otherwise.equals(ZERO)) {
      bitInto(result, condition);
    } else if (then.equals(ZERO) && !otherwise.equals(ZERO)) {
      blend(result, Expr.not(condition), /* then= */ otherwise, /* otherwise= */ then);
    } else {
      Operand mask = operators.apply(RiscvRows.SUB, ZERO, bit(condition));
      if (otherwise.equals(ZERO)) {
        operators.emit(RiscvRows.AND, result, mask, then);
      } else {
        Operand change =
            operators.apply(RiscvRows.AND, mask, operators.apply(RiscvRows.XOR, then, otherwise));
        operators.emit(RiscvRows.XOR, result, change, otherwise);
      }
    }
  }
}
