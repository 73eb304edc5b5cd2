package org.loops.dsl.riscv.select;

import static org.loops.dsl.backend.select.WordPatterns.bits;

import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.backend.select.Builder;
import org.loops.dsl.backend.select.WordPatterns;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.machine.Value;
import org.loops.dsl.riscv.isa.Riscv;
import org.loops.dsl.riscv.isa.RiscvRows;

/** The binary operators on words. A narrow word is extended only where its junk would matter. */
record RiscvOperators(Builder code, RiscvWords words) {
  private static final Map<Instruction, Instruction> WITH_CONSTANT =
      Map.of(
          RiscvRows.ADD, RiscvRows.ADDI,
          RiscvRows.AND, RiscvRows.ANDI,
          RiscvRows.OR, RiscvRows.ORI,
          RiscvRows.XOR, RiscvRows.XORI,
          RiscvRows.SLT, RiscvRows.SLTI,
          RiscvRows.SLTU, RiscvRows.SLTIU,
          RiscvRows.SLL, RiscvRows.SLLI,
          RiscvRows.SRL, RiscvRows.SRLI,
          RiscvRows.SRA, RiscvRows.SRAI);

  void compute(Value result, Expr.Binary node) {
    if (node.lanes() > 1) {
      throw words.noLanes();
    }
    switch (node.op()) {
      case ADD -> onLowBits(RiscvRows.ADD, result, node);
      case SUBTRACT -> onLowBits(RiscvRows.SUB, result, node);
      case MULTIPLY -> onLowBits(RiscvRows.MUL, result, node);
      case AND -> onLowBits(RiscvRows.AND, result, node);
      case OR -> onLowBits(RiscvRows.OR, result, node);
      case XOR -> onLowBits(RiscvRows.XOR, result, node);
      case DIVIDE -> onExtended(node.signed() ? RiscvRows.DIV : RiscvRows.DIVU, result, node);
      case REMAINDER -> onExtended(node.signed() ? RiscvRows.REM : RiscvRows.REMU, result, node);
      case SHIFT_LEFT, SHIFT_RIGHT -> shift(result, node);
      case ROTATE_LEFT, ROTATE_RIGHT -> rotate(result, node);
      default -> throw new IllegalStateException(node.op() + " gives no word");
    }
  }

  private void onLowBits(Instruction row, Value result, Expr.Binary node) {
    Operand left = words.loaded(node.left(), bits(node));
    emit(row, result, left, words.loaded(node.right(), bits(node)));
  }

  private void onExtended(Instruction row, Value result, Expr.Binary node) {
    Operand left = words.extended(node.left(), node.signed());
    emit(row, result, left, words.extended(node.right(), node.signed()));
  }

  /** Takes the row's form with a constant where there is one, and else gives that a register. */
  void emit(Instruction row, Value result, Operand left, Operand right) {
    if (left instanceof Operand.Immediate
        && !(right instanceof Operand.Immediate)
        && row.is(Instruction.Trait.COMMUTATIVE)) {
      emit(row, result, /* left= */ right, /* right= */ left);
      return;
    }
    Operand first = words.inRegister(left, Integer.SIZE);
    if (!(right instanceof Operand.Immediate known)) {
      code.emit(row, result, first, right);
      return;
    }
    int constant = (int) known.value();
    boolean keepsLowBits = row.equals(RiscvRows.AND) && Integer.bitCount(constant + 1) == 1;
    if (keepsLowBits && code.isExtended(first, Integer.bitCount(constant), false)) {
      words.move(result, first, Integer.SIZE, Opcode.Reason.RENAMING);
    } else if (row.equals(RiscvRows.MUL)) {
      multiply(result, first, constant);
    } else if (row.equals(RiscvRows.SUB) && Riscv.TARGET.isImmediate(-constant)) {
      code.emit(RiscvRows.ADDI, result, first, new Operand.Immediate(-constant));
    } else if (WITH_CONSTANT.containsKey(row) && Riscv.TARGET.isImmediate(constant)) {
      code.emit(WITH_CONSTANT.get(row), result, first, new Operand.Immediate(constant));
    } else if (keepsLowBits) {
      words.extend(result, first, Integer.bitCount(constant), false);
    } else {
      code.emit(row, result, first, words.inRegister(right, Integer.SIZE));
    }
  }

  /** The same into a register of its own, for a step of a longer sequence. */
  Operand apply(Instruction row, Operand left, Operand right) {
    Value result = code.temporary(Integer.SIZE);
    emit(row, result, left, right);
    return result;
  }

  void multiply(Value result, Operand word, int factor) {
    if (Integer.bitCount(factor) == 1) {
      code.emit(
          RiscvRows.SLLI,
          result,
          word,
          new Operand.Immediate(Integer.numberOfTrailingZeros(factor)));
    } else {
      code.emit(
          RiscvRows.MUL,
          result,
          word,
          words.inRegister(new Operand.Immediate(factor), Integer.SIZE));
    }
  }

  private void shift(Value result, Expr.Binary node) {
    boolean isLeft = node.op() == BinaryOp.SHIFT_LEFT;
    Instruction row = isLeft ? RiscvRows.SLL : node.signed() ? RiscvRows.SRA : RiscvRows.SRL;
    Operand word =
        isLeft ? words.loaded(node.left(), bits(node)) : words.extended(node.left(), node.signed());
    Optional<Expr> masked = belowWidth(node.right());
    Operand count =
        masked.isPresent()
            ? words.loaded(masked.get(), Byte.SIZE)
            : words.extended(node.right(), false);
    if (count instanceof Operand.Immediate known
        && (known.value() < 0 || known.value() >= Integer.SIZE)) {
      if (row.equals(RiscvRows.SRA)) {
        emit(row, result, word, new Operand.Immediate(Integer.SIZE - 1));
      } else {
        words.constant(result, 0);
      }
    } else if (count instanceof Operand.Immediate || masked.isPresent()) {
      emit(row, result, word, count);
    } else {
      shiftAnyCount(row, result, word, count);
    }
  }

  /** What to give an instruction, which reads five bits, for a count that is masked to no more. */
  private static Optional<Expr> belowWidth(Expr count) {
    if (WordPatterns.stripped(count, Byte.SIZE) instanceof Expr.Binary and
        && and.op() == BinaryOp.AND
        && and.right() instanceof Expr.Constant mask
        && !(and.left() instanceof Expr.Constant)
        && (mask.value().intValue() & 0xff) < Integer.SIZE) {
      return Optional.of((mask.value().intValue() & 0xff) == Integer.SIZE - 1 ? and.left() : and);
    }
    return Optional.empty();
  }

  /** A count of 32 or more leaves no bit in place. */
  private void shiftAnyCount(Instruction row, Value result, Operand word, Operand count) {
    Operand isSmall = apply(RiscvRows.SLTU, count, new Operand.Immediate(Integer.SIZE));
    if (row.equals(RiscvRows.SRA)) {
      Operand orMost =
          apply(RiscvRows.OR, count, apply(RiscvRows.ADD, isSmall, new Operand.Immediate(-1)));
      emit(row, result, word, orMost);
    } else {
      emit(
          RiscvRows.AND,
          result,
          apply(row, word, count),
          apply(RiscvRows.SUB, new Operand.Immediate(0), isSmall));
    }
  }

  /** Two shifts, whose counts add up to the width, or are both 0. */
  private void rotate(Value result, Expr.Binary node) {
    Operand word = words.inRegister(words.extended(node.left(), false), Integer.SIZE);
    Operand count = words.loaded(node.right(), Byte.SIZE);
    int mask = bits(node) - 1;
    Operand forth;
    Operand back;
    if (count instanceof Operand.Immediate known) {
      forth = new Operand.Immediate(known.value() & mask);
      back = new Operand.Immediate(-known.value() & mask);
    } else {
      UnaryOperator<Operand> reduced =
          each ->
              bits(node) == Integer.SIZE
                  ? each
                  : apply(RiscvRows.AND, each, new Operand.Immediate(mask));
      forth = reduced.apply(count);
      back = reduced.apply(apply(RiscvRows.SUB, new Operand.Immediate(0), count));
    }
    boolean isLeft = node.op() == BinaryOp.ROTATE_LEFT;
    Value high = code.scratch(Integer.SIZE, "for a rotation");
    emit(RiscvRows.SLL, high, word, isLeft ? forth : back);
    emit(RiscvRows.OR, result, high, apply(RiscvRows.SRL, word, isLeft ? back : forth));
  }
}
