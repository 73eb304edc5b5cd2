package org.loops.dsl.arm.select;

import static org.loops.dsl.arm.select.LastStep.number;
import static org.loops.dsl.backend.select.WordPatterns.bits;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.loops.dsl.arm.isa.ArmKind;
import org.loops.dsl.arm.isa.ArmOperation;
import org.loops.dsl.arm.isa.Shift;
import org.loops.dsl.arm.isa.Variant;
import org.loops.dsl.backend.select.Builder;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.machine.Operand;

/** The operators on words. A narrow word is extended only where its junk would matter. */
record ArmOperators(Builder code, ArmWords words) {
  LastStep unary(Expr.Unary node) {
    return node.op() == Expr.UnaryOp.NOT
        ? flexible(ArmOperation.MVN.plain(), List.of(), node.operand(), bits(node))
        : LastStep.of(ArmOperation.RSB, words.register(node.operand(), bits(node)), number(0));
  }

  LastStep binary(Expr.Binary node) {
    if (node.lanes() > 1) {
      throw words.noLanes();
    }
    return switch (node.op()) {
      case ADD, SUBTRACT -> sum(node);
      case MULTIPLY -> product(node);
      case AND -> conjunction(node);
      case OR -> onLowBits(ArmOperation.ORR, node);
      case XOR -> onLowBits(ArmOperation.EOR, node);
      case DIVIDE, REMAINDER -> division(node);
      case SHIFT_LEFT, SHIFT_RIGHT -> shift(node);
      case ROTATE_LEFT, ROTATE_RIGHT -> rotation(node);
      default -> throw new IllegalStateException(node.op() + " gives no word");
    };
  }

  private LastStep onLowBits(ArmOperation operation, Expr.Binary node) {
    return apply(operation.plain(), node.left(), node.right(), bits(node));
  }

  /** Whether the second operand would make better use of the first one. */
  static boolean prefersMirrored(Expr left, Expr right, int bits) {
    return !isFlexible(right, bits) && isFlexible(left, bits);
  }

  private static boolean isFlexible(Expr word, int bits) {
    return word instanceof Expr.Constant || Shifted.of(word, bits).isPresent();
  }

  LastStep apply(Variant variant, Expr left, Expr right, int bits) {
    ArmOperation operation = variant.operation();
    boolean mirrors =
        (operation.isCommutative() || operation == ArmOperation.SUB)
            && prefersMirrored(left, right, bits);
    Variant chosen =
        mirrors && operation == ArmOperation.SUB ? variant.of(ArmOperation.RSB) : variant;
    Operand first = words.register(mirrors ? right : left, bits);
    return flexible(chosen, List.of(first), mirrors ? left : right, bits);
  }

  /** Gives the row its last operand as a constant, as a shifted register or as a register. */
  private LastStep flexible(Variant variant, List<Operand> before, Expr last, int bits) {
    List<Operand> inputs = new ArrayList<>(before);
    Optional<Shifted> shifted = Shifted.of(last, bits);
    if (shifted.isPresent()) {
      Expr word = shifted.get().word();
      inputs.add(words.register(word, bits(word)));
      inputs.add(number(shifted.get().count()));
      return new LastStep(variant.shifted(shifted.get().shift()), inputs);
    }
    if (before.isEmpty()) {
      return new LastStep(variant, List.of(words.register(last, bits)));
    }
    Operand word = words.loaded(last, bits);
    if (word instanceof Operand.Immediate known) {
      int unsigned = (int) known.value() & -1 >>> -bits;
      word = ArmKind.isModifiedImmediate(unsigned) ? number(unsigned) : word;
    }
    return apply(variant, before.get(0), word);
  }

  /** The first word is in a register. */
  LastStep apply(Variant variant, Operand left, Operand right) {
    return right instanceof Operand.Immediate known
        ? words.constants.apply(variant, left, (int) known.value())
        : new LastStep(variant, List.of(left, right));
  }

  private LastStep sum(Expr.Binary node) {
    boolean adds = node.op() == BinaryOp.ADD;
    for (Expr.Binary sum : adds ? List.of(node, node.mirrored()) : List.of(node)) {
      if (sum.right() instanceof Expr.Binary product
          && product.op() == BinaryOp.MULTIPLY
          && product.lanes() == 1
          && !(sum.left() instanceof Expr.Constant)
          && product.operands().stream().noneMatch(Expr.Constant.class::isInstance)) {
        return LastStep.of(
            adds ? ArmOperation.MLA : ArmOperation.MLS,
            words.register(product.left(), bits(node)),
            words.register(product.right(), bits(node)),
            words.register(sum.left(), bits(node)));
      }
    }
    return onLowBits(adds ? ArmOperation.ADD : ArmOperation.SUB, node);
  }

  private LastStep product(Expr.Binary node) {
    Expr.Binary product = node.left() instanceof Expr.Constant ? node.mirrored() : node;
    Operand left = words.register(product.left(), bits(node));
    return apply(ArmOperation.MUL.plain(), left, words.loaded(product.right(), bits(node)));
  }

  private LastStep conjunction(Expr.Binary node) {
    for (Expr.Binary and : List.of(node, node.mirrored())) {
      if (and.right() instanceof Expr.Unary not && not.op() == Expr.UnaryOp.NOT) {
        return apply(ArmOperation.BIC.plain(), and.left(), not.operand(), bits(node));
      }
    }
    return onLowBits(ArmOperation.AND, node);
  }

  private LastStep division(Expr.Binary node) {
    Operand left = words.whole(node.left(), node.signed());
    Operand right = words.whole(node.right(), node.signed());
    LastStep quotient =
        LastStep.of(node.signed() ? ArmOperation.SDIV : ArmOperation.UDIV, left, right);
    return node.op() == BinaryOp.DIVIDE
        ? quotient
        : LastStep.of(ArmOperation.MLS, words.partial(quotient), right, left);
  }

  /** The processor reads the low byte of a count, and shifts all bits out if that is large. */
  private LastStep shift(Expr.Binary node) {
    int bits = bits(node);
    boolean isLeft = node.op() == BinaryOp.SHIFT_LEFT;
    Shift shift = isLeft ? Shift.LSL : node.signed() ? Shift.ASR : Shift.LSR;
    if (!(node.right() instanceof Expr.Constant known)) {
      Operand word =
          isLeft ? words.register(node.left(), bits) : words.whole(node.left(), node.signed());
      return LastStep.of(shift.operation(), word, words.register(node.right(), Byte.SIZE));
    }
    int count = Math.min(known.value().intValue() & 0xff, shift == Shift.ASR ? bits - 1 : bits);
    Operand word = words.register(node.left(), bits);
    if (count == 0 || count == bits) {
      return LastStep.of(ArmOperation.MOV, count == 0 ? word : number(0));
    }
    return isLeft || bits == Integer.SIZE
        ? LastStep.of(shift.operation(), word, number(count))
        : LastStep.of(
            node.signed() ? ArmOperation.SBFX : ArmOperation.UBFX,
            word,
            number(count),
            number(bits - count));
  }

  /** A narrow word is repeated until it fills its register. */
  private LastStep rotation(Expr.Binary node) {
    Operand word = words.whole(node.left(), false);
    for (int filled = bits(node); filled < Integer.SIZE; filled *= 2) {
      Variant twice = ArmOperation.ORR.plain().shifted(Shift.LSL);
      word = words.partial(new LastStep(twice, List.of(word, word, number(filled))));
    }
    boolean isLeft = node.op() == BinaryOp.ROTATE_LEFT;
    Operand count = words.loaded(node.right(), Byte.SIZE);
    if (count instanceof Operand.Immediate known) {
      int right = (int) (isLeft ? -known.value() : known.value()) & (bits(node) - 1);
      return right == 0
          ? LastStep.of(ArmOperation.MOV, word)
          : LastStep.of(ArmOperation.ROR, word, number(right));
    }
    return LastStep.of(
        ArmOperation.ROR,
        word,
        isLeft ? words.partial(LastStep.of(ArmOperation.RSB, count, number(0))) : count);
  }
}
