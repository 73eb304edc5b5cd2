package org.loops.dsl.x86.plain;

import static org.loops.dsl.plain.split.Operands.bits;
import static org.loops.dsl.plain.split.Operands.isInMemory;
import static org.loops.dsl.plain.split.Operands.isMmx;
import static org.loops.dsl.plain.split.Operands.isRegister;
import static org.loops.dsl.plain.split.Operands.stripped;

import java.math.BigInteger;
import java.util.List;
import java.util.Set;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.arch.Port;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.ir.analysis.Sum;
import org.loops.dsl.plain.split.Operands;
import org.loops.dsl.plain.split.Splitting;
import org.loops.dsl.term.TwosComplement;

/**
 * Says whether jasminc, under its default options, has an instruction for one expanded statement.
 * It moves no operand into a register, apart from a wide constant or a copy from memory to memory,
 * and it does not save an operand that the instruction overwrites. So {@code r = a ^ b} is an
 * instruction only if {@code a} is a register that is dead afterwards.
 *
 * @param outsideCarry the bools that are some other condition than the carry flag
 * @param tied those of the later statements; this one adds its own
 */
record InstructionForms(
    Statement statement, Set<Variable> liveAfter, Set<Variable> outsideCarry, TiedOperands tied) {
  boolean isInstruction() {
    if (statement instanceof Statement.Assign assign) {
      return isAssignment(assign.target(), Operands.folded(assign.value()))
          && !clobbersArgument(assign);
    }
    if (statement instanceof Statement.Operation operation) {
      return operation.operator() instanceof Operator.Intrinsic intrinsic
          ? isIntrinsic(operation, intrinsic.instruction())
          : isPrimitive(operation, (Operator.Primitive) operation.operator());
    }
    return statement.blocks().isEmpty() || isTest(Operands.folded(statement.inputs().get(0)));
  }

  /** Whether an inlined function overwrites a parameter whose argument is still needed. */
  private boolean clobbersArgument(Statement.Assign assign) {
    return assign.renaming()
        && assign.target() instanceof Place.Var parameter
        && tied.isOverwritten(parameter.variable())
        && assign.value() instanceof Place.Var argument
        && !isUsedUp(argument, parameter);
  }

  private boolean isAssignment(Place target, Expr written) {
    if (target.type() instanceof Type.Bool) {
      return isTest(written);
    }
    if (!(target.type() instanceof Type.Word word)) {
      return !Splitting.storesAddress(target, written);
    }
    int bits = word.bits();
    Expr value = stripped(written, bits);
    if (value instanceof Place || value instanceof Expr.Constant) {
      return isMove(target, value, bits);
    }
    if (isMmx(target)) {
      return value instanceof Expr.Binary node
          && node.op() == BinaryOp.OR
          && isMmx(node.left())
          && (isMmx(node.right()) || isInMemory(node.right(), bits));
    }
    if (bits(value) != bits) {
      return false;
    }
    if (value instanceof Expr.Convert convert) {
      return isRegister(target) && isExtension(convert);
    }
    return bits > Long.SIZE
        ? isRegister(target) && isVectorOperation(value)
        : isWordOperation(target, value, bits);
  }

  private static boolean isMove(Place target, Expr source, int bits) {
    if (source instanceof Expr.Constant) {
      boolean isData = target.hasStorage(Storage.GLOBAL);
      return isData || (bits <= Long.SIZE && !isMmx(target));
    }
    if (isInMemory(source) && (!isInMemory(source, bits) || isInMemory(target))) {
      return isInMemory(source, bits) && bits <= Long.SIZE;
    }
    if (isMmx(target) || isMmx(source)) {
      return bits >= Integer.SIZE && !Operands.isVector(source);
    }
    return isInMemory(source) || isRegister(source, bits) || bits >= Integer.SIZE;
  }

  private static boolean isExtension(Expr.Convert convert) {
    return convert.operand().type() instanceof Type.Word from
        && isStored(convert.operand(), from.bits())
        && (!Operands.isVector(convert) || from.bits() >= Integer.SIZE);
  }

  private boolean isWordOperation(Place target, Expr value, int bits) {
    if (value instanceof Expr.Unary unary) {
      return isOverwritten(unary.operand(), target, bits);
    }
    if (value instanceof Expr.Conditional choice) {
      return bits > Byte.SIZE
          && isRegister(target)
          && isTest(choice.condition())
          && isStored(choice.then(), bits)
          && isOverwritten(choice.otherwise(), target, bits);
    }
    if (!(value instanceof Expr.Binary node)) {
      return false;
    }
    boolean inRegister = isRegister(target) && bits > Byte.SIZE;
    return switch (node.op()) {
      case DIVIDE, REMAINDER ->
          inRegister && isOverwritten(node.left(), target, bits) && isStored(node.right(), bits);
      case MULTIPLY ->
          inRegister && (isScaled(node, bits) || isSum(target, node) || isUpdate(target, node));
      case ADD, SUBTRACT ->
          !(inRegister && (addsLargeConstant(node) || losesFlag(node)))
              && ((inRegister && isSum(target, node)) || isUpdate(target, node));
      case AND -> (inRegister && isAndNot(node, bits)) || isUpdate(target, node);
      case OR, XOR -> isUpdate(target, node);
      default -> isOverwritten(node.left(), target, bits) && isCount(node);
    };
  }

  private boolean isUpdate(Place target, Expr.Binary node) {
    return isUpdate(target, node.left(), node.right(), bits(node));
  }

  /** {@code target = left op right}, by an instruction of two operands. */
  private boolean isUpdate(Place target, Expr left, Expr right, int bits) {
    return isOverwritten(left, target, bits)
        && (right instanceof Expr.Constant
            || isRegister(right, bits)
            || (isInMemory(right, bits) && !isInMemory(target)));
  }

  /**
   * jasminc makes a {@code lea} of {@code a + b + 1} or {@code a + 4 * b}. For {@code a + b} it
   * takes {@code add}, which overwrites {@code a}.
   */
  private boolean isSum(Place target, Expr.Binary node) {
    int bits = bits(node);
    if (!Addressing.isMode(node, bits)) {
      return false;
    }
    Sum<Expr> sum = Sum.of(node, bits, Sum::term);
    List<Long> factors = Addressing.factors(node, bits).orElseThrow();
    return !isAdd(factors, sum)
        || sum.terms().keySet().stream()
            .limit(1)
            .allMatch(first -> isOverwritten(first, target, bits));
  }

  /**
   * loopc adds with {@code lea} where it must keep a flag. Of jasminc's choices, only {@code inc}
   * and {@code dec} keep one, the carry.
   */
  private boolean losesFlag(Expr.Binary node) {
    Sum<Expr> sum = Sum.of(node, bits(node), Sum::term);
    List<Long> factors = List.copyOf(sum.terms().values());
    BigInteger addend = TwosComplement.signed(BigInteger.valueOf(sum.constant()), bits(node));
    boolean counts = factors.equals(List.of(1L)) && addend.abs().equals(BigInteger.ONE);
    return isAdd(factors, sum)
        && liveAfter.stream()
            .filter(each -> each.type() instanceof Type.Bool)
            .anyMatch(each -> !counts || outsideCarry.contains(each));
  }

  private static boolean isAdd(List<Long> factors, Sum<Expr> sum) {
    return factors.equals(List.of(1L)) || (factors.equals(List.of(1L, 1L)) && sum.constant() == 0);
  }

  /** jasminc does not read the addend of a 16-bit or 32-bit register as signed. */
  private static boolean addsLargeConstant(Expr.Binary node) {
    int bits = bits(node);
    Sum<Expr> sum = Sum.of(node, bits, Sum::term);
    long half = 1L << (bits - 1);
    return bits < Long.SIZE
        && List.copyOf(sum.terms().values()).equals(List.of(1L))
        && (sum.constant() >= half || sum.constant() < -half);
  }

  private static boolean isScaled(Expr.Binary product, int bits) {
    return (isStored(product.left(), bits) && isImmediate(product.right()))
        || (isImmediate(product.left()) && isStored(product.right(), bits));
  }

  private static boolean isAndNot(Expr.Binary node, int bits) {
    return bits >= Integer.SIZE
        && (isAndNot(node.left(), node.right(), bits) || isAndNot(node.right(), node.left(), bits));
  }

  private static boolean isAndNot(Expr inverted, Expr other, int bits) {
    return inverted instanceof Expr.Unary not
        && not.op() == Expr.UnaryOp.NOT
        && isRegister(not.operand(), bits)
        && (isStored(other, bits) || (bits == Long.SIZE && other instanceof Expr.Constant));
  }

  private static boolean isCount(Expr.Binary shift) {
    return shift.right() instanceof Expr.Constant
        ? !Shifts.isLong(shift)
        : Shifts.unmasked(shift).filter(count -> isRegister(count, Byte.SIZE)).isPresent();
  }

  private static boolean isVectorOperation(Expr value) {
    int bits = bits(value);
    if (value instanceof Expr.Pack pack) {
      return pack.operands().stream().allMatch(half -> isStored(half, pack.laneBits()));
    }
    if (!(value instanceof Expr.Binary node)) {
      return false;
    }
    if (node.op().isShift()) {
      return isRegister(node.left(), bits)
          && (node.right() instanceof Expr.Constant
              ? !Shifts.isLong(node)
              : Shifts.unmasked(node).filter(count -> isStored(count, 128)).isPresent());
    }
    return (node.op() == BinaryOp.AND && isAndNot(node, bits))
        || (isRegister(node.left(), bits) && isStored(node.right(), bits));
  }

  /** What a branch or a conditional move can test: one comparison, or the flags as they are. */
  private static boolean isTest(Expr bool) {
    if (!(bool instanceof Expr.Binary node && Operands.isComparison(node))) {
      return Operands.isOverBools(bool) && ConditionSplitting.isOneTestOfFlags(bool);
    }
    return node.operandType() instanceof Type.Word word
        && isStored(node.left(), word.bits())
        && (isImmediate(node.right())
            || isRegister(node.right(), word.bits())
            || (isInMemory(node.right(), word.bits()) && isRegister(node.left(), word.bits())));
  }

  private boolean isIntrinsic(Statement.Operation operation, Instruction row) {
    for (int at = 0; at < row.inputs().size(); at++) {
      Port port = row.inputs().get(at);
      Expr input = operation.inputs().get(at);
      boolean taken =
          port.isBool()
              ? Operands.isOverBools(input) && !(input instanceof Expr.Truth)
              : port instanceof Port.Address
                  ? Addressing.isMode(input, port.bits())
                  : isOperand(input, port.bits());
      if (!taken) {
        return false;
      }
    }
    for (int at = 0; at < row.outputs().size(); at++) {
      Place target = operation.targets().get(at);
      int shared = row.inputTiedTo(at);
      if (shared >= 0 && !isUsedUp(operation.inputs().get(shared), target)) {
        return false;
      }
      if (isInMemory(target) && bits(target) != row.outputs().get(at).bits()) {
        return false;
      }
    }
    return true;
  }

  private boolean isPrimitive(Statement.Operation operation, Operator.Primitive primitive) {
    List<Place> targets = operation.targets();
    List<Expr> inputs = operation.inputs();
    int bits = primitive.bits();
    return switch (primitive.kind()) {
      case ADD_WITH_CARRY, SUBTRACT_WITH_BORROW ->
          isUpdate(targets.get(1), inputs.get(0), inputs.get(1), bits)
              && (inputs.get(2) instanceof Place || inputs.get(2).equals(new Expr.Truth(false)));
      case WIDE_MULTIPLY ->
          targets.stream().noneMatch(each -> isInMemory(each) || isMmx(each))
              && (inputs.get(0) instanceof Expr.Constant
                  ? isRegister(inputs.get(1), bits) && isUsedUp(inputs.get(1), targets.get(1))
                  : isOverwritten(inputs.get(0), targets.get(1), bits)
                      && isOperand(inputs.get(1), bits));
      case SET0 -> targets.stream().noneMatch(Operands::isInMemory);
      case SWAP ->
          bits <= Long.SIZE
              && inputs.stream().allMatch(each -> each instanceof Place && bits(each) == bits);
      case PROTECT ->
          isOperand(inputs.get(0), bits)
              && (bits > Long.SIZE || isUsedUp(inputs.get(0), targets.get(0)));
      default -> true;
    };
  }

  /** Whether an instruction may write its result over this operand. */
  private boolean isOverwritten(Expr operand, Place target, int bits) {
    return isInMemory(target)
        ? Operands.isSame(stripped(operand, bits), target)
        : !isMmx(target) && isRegister(operand, bits) && isUsedUp(operand, target);
  }

  /** Whether nothing needs a register's old value afterwards. If so, the target takes its place. */
  private boolean isUsedUp(Expr operand, Place target) {
    boolean isNeeded =
        stripped(operand, Byte.SIZE) instanceof Place.Var read
            && isRegister(read)
            && liveAfter.contains(read.variable())
            && statement.targets().stream().noneMatch(each -> Operands.isSame(each, read));
    if (!isNeeded) {
      tied.tie(operand, target, statement.site());
    }
    return !isNeeded;
  }

  private static boolean isOperand(Expr value, int bits) {
    Expr inner = stripped(value, bits);
    return inner instanceof Expr.Constant
        || (inner instanceof Place && (!isInMemory(inner) || isInMemory(inner, bits)));
  }

  private static boolean isStored(Expr value, int bits) {
    return isRegister(value, bits) || isInMemory(value, bits);
  }

  private static boolean isImmediate(Expr value) {
    return value instanceof Expr.Constant && !Immediates.isWideConstant(value);
  }
}
