package org.loops.dsl.arm.plain;

import static org.loops.dsl.plain.loadstore.WholeWords.apply;
import static org.loops.dsl.plain.loadstore.WholeWords.low;
import static org.loops.dsl.plain.loadstore.WholeWords.word;

import java.util.Optional;
import org.loops.dsl.arm.isa.ArmKind;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.plain.loadstore.LoadStoreSteps;
import org.loops.dsl.plain.loadstore.WholeWords;
import org.loops.dsl.plain.split.Obstacles;
import org.loops.dsl.plain.split.Operands;

/**
 * A last operand may be shifted, a product may be added, and any instruction may be conditional.
 */
public final class ArmSteps extends LoadStoreSteps {
  private static final int TWELVE_BITS = 0xfff;

  public ArmSteps(Obstacles obstacles, Site site) {
    super(obstacles, site);
  }

  /** jasminc gives a logical instruction no shifted byte, which would set the carry. */
  @Override
  protected boolean takes(BinaryOp op, int constant) {
    boolean isModified = ArmKind.isModifiedImmediate(constant);
    return switch (op) {
      case ADD, SUBTRACT -> isModified || (constant & ~TWELVE_BITS) == 0;
      case AND, OR, XOR ->
          (constant & ~0xff) == 0
              || (isModified && constant == Integer.rotateLeft(constant, Short.SIZE));
      default -> op.isComparison() && isModified;
    };
  }

  @Override
  protected boolean isNear(int displacement) {
    return -0xff <= displacement && displacement <= TWELVE_BITS;
  }

  @Override
  protected boolean takesIndex(Place place, long scale, boolean isDisplaced) {
    return !isDisplaced;
  }

  /** An array's place in the frame is a displacement, which cannot stand beside an index. */
  @Override
  protected boolean isBase(Place.Part part) {
    return super.isBase(part)
        && !(part instanceof Place.Element
            && part.hasStorage(Storage.STACK)
            && has(Obstacles.Kind.SHARED_FRAME));
  }

  @Override
  protected Expr lastOperand(Expr word) {
    return isShifted(word) ? operator((Expr.Binary) word) : register(word);
  }

  private boolean isShifted(Expr word) {
    return word instanceof Expr.Binary node
        && node.op().isShift()
        && node.op() != BinaryOp.ROTATE_LEFT
        && node.right() instanceof Expr.Constant count
        && count.value().signum() > 0
        && isShortCount(node, count);
  }

  /** A shift to the right also takes 32. */
  private boolean isShortCount(Expr.Binary shift, Expr count) {
    return isShortCount(count)
        || (shift.op() == BinaryOp.SHIFT_RIGHT
            && count.equals(Expr.word(Integer.SIZE, Type.Word.U8)));
  }

  @Override
  protected Expr comparison(Expr.Binary node) {
    if (node.op() == BinaryOp.EQUAL
        && node.right().equals(word(0))
        && node.left() instanceof Expr.Binary and
        && and.op() == BinaryOp.AND) {
      return node.withOperands(onPlainRegisters(and), node.right());
    }
    return onPlainRegisters(node);
  }

  private Expr onPlainRegisters(Expr.Binary node) {
    Expr left = register(node.left());
    return node.withOperands(
        left, isImmediate(node.op(), node.right()) ? node.right() : register(node.right()));
  }

  @Override
  protected Expr operator(Expr.Binary node) {
    return switch (node.op()) {
      case SHIFT_LEFT, SHIFT_RIGHT, ROTATE_LEFT, ROTATE_RIGHT -> shifted(node);
      case ADD, SUBTRACT -> sum(node);
      case REMAINDER -> {
        Expr left = register(node.left());
        Expr right = register(node.right());
        Expr quotient =
            new Expr.Binary(BinaryOp.DIVIDE, left, right, Type.Word.U32, node.signed(), 1);
        yield instruction(
            apply(BinaryOp.SUBTRACT, left, apply(BinaryOp.MULTIPLY, quotient, right)));
      }
      default -> onRegisters(node);
    };
  }

  private Expr shifted(Expr.Binary node) {
    Expr word = register(node.left());
    if (isShortCount(node, node.right())) {
      return node.withOperands(word, node.right());
    }
    boolean turns = node.op() == BinaryOp.ROTATE_LEFT;
    Expr count = register(turns ? WholeWords.negated(low(node.right())) : low(node.right()));
    return WholeWords.shift(turns ? BinaryOp.ROTATE_RIGHT : node.op(), word, count, node.signed());
  }

  private Expr sum(Expr.Binary node) {
    boolean adds = node.op() == BinaryOp.ADD;
    if (adds && isProduct(node.left())) {
      return node.withOperands(instruction(node.left()), register(node.right()));
    }
    if (isProduct(node.right())) {
      return node.withOperands(register(node.left()), instruction(node.right()));
    }
    // The subtraction in reverse takes what a comparison does, or a shifted word.
    if (!adds
        && !node.right().isCompileTime()
        && (isImmediate(BinaryOp.LESS, node.left()) || isShifted(node.left()))) {
      return node.withOperands(
          node.left().isCompileTime() ? node.left() : lastOperand(node.left()),
          register(node.right()));
    }
    return onRegisters(node);
  }

  private static boolean isProduct(Expr word) {
    return word instanceof Expr.Binary node
        && node.op() == BinaryOp.MULTIPLY
        && !word.isCompileTime();
  }

  /** A store can depend on flags that are set already. */
  @Override
  public void assign(Place target, Expr value) {
    int bits = Operands.bits(target);
    if (Operands.isInMemory(target)
        && value instanceof Expr.Conditional choice
        && Operands.isOverBools(choice.condition())
        && Operands.isSame(choice.otherwise(), target)
        && Operands.isRegister(choice.then(), bits)
        && reach(target).equals(target)) {
      set(target, value);
    } else {
      super.assign(target, value);
    }
  }

  /** The operands come first, since computing them may overwrite the flags. */
  @Override
  protected Expr choice(Optional<Place> target, Expr.Conditional choice) {
    Expr otherwise = Operands.stripped(choice.otherwise(), Integer.SIZE);
    if (target.isPresent() && Operands.isSame(otherwise, target.get())) {
      Expr then = instruction(choice.then());
      return new Expr.Conditional(
          test(choice.condition()), then, choice.otherwise(), Type.Word.U32);
    }
    Place.Var chosen = hold("chosen", choice.otherwise());
    Expr then = choice.then().isCompileTime() ? choice.then() : register(choice.then());
    set(chosen, new Expr.Conditional(test(choice.condition()), then, chosen, Type.Word.U32));
    return chosen;
  }
}
