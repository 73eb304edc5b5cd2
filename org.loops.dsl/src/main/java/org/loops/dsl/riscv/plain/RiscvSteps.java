package org.loops.dsl.riscv.plain;

import static org.loops.dsl.plain.loadstore.WholeWords.apply;
import static org.loops.dsl.plain.loadstore.WholeWords.low;
import static org.loops.dsl.plain.loadstore.WholeWords.shift;
import static org.loops.dsl.plain.loadstore.WholeWords.word;

import java.util.List;
import java.util.Optional;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.plain.loadstore.LoadStoreSteps;
import org.loops.dsl.plain.loadstore.WholeWords;
import org.loops.dsl.plain.split.Obstacles;
import org.loops.dsl.riscv.isa.Riscv;
import org.loops.dsl.riscv.isa.RiscvRows;

/** There is no rotation and no conditional move, and a shift reads five bits of its count. */
public final class RiscvSteps extends LoadStoreSteps {
  private static final Expr MOST = word(Integer.SIZE - 1);

  public RiscvSteps(Obstacles obstacles, Site site) {
    super(obstacles, site);
  }

  /** jasminc loads the constant of a comparison by itself. */
  @Override
  protected boolean takes(BinaryOp op, int constant) {
    return switch (op) {
      case ADD, AND, OR, XOR -> Riscv.TARGET.isImmediate(constant);
      case SUBTRACT -> Riscv.TARGET.isImmediate(-constant);
      default -> op.isComparison();
    };
  }

  @Override
  protected boolean isNear(int displacement) {
    return Riscv.TARGET.isImmediate(displacement);
  }

  /** jasminc scales the index of a load or a store in a register of its own. */
  @Override
  protected boolean takesIndex(Place place, long scale, boolean isDisplaced) {
    return !(place instanceof Place.Slice) || (scale == 1 && !isDisplaced);
  }

  @Override
  protected Expr operator(Expr.Binary node) {
    return switch (node.op()) {
      case SHIFT_LEFT, SHIFT_RIGHT -> shifted(node);
      case ROTATE_LEFT, ROTATE_RIGHT -> {
        Expr count = low(node.right());
        Expr held = count.isCompileTime() ? count : register(count);
        yield instruction(
            WholeWords.rotation(node.op(), register(node.left()), held, Integer.SIZE));
      }
      default -> onRegisters(node);
    };
  }

  private Expr shifted(Expr.Binary node) {
    Expr word = register(node.left());
    if (isShortCount(node.right())) {
      return node.withOperands(word, node.right());
    }
    if (low(node.right()) instanceof Expr.Binary and
        && and.op() == BinaryOp.AND
        && and.right() instanceof Expr.Constant mask
        && (mask.value().intValue() & 0xff) < Integer.SIZE) {
      return masked(node, word, register(mask.equals(MOST) ? and.left() : and));
    }
    Expr count = WholeWords.extended(node.right(), false);
    Expr held = count.isCompileTime() ? count : register(count);
    Place.Var brief = variable("shifted", Type.Word.U32, Storage.REG);
    set(brief, masked(node, word, held));
    Expr beyond = node.signed() ? shift(node.op(), word, MOST, true) : word(0);
    Expr isShort = apply(BinaryOp.LESS, held, word(Integer.SIZE));
    return instruction(new Expr.Conditional(isShort, brief, beyond, Type.Word.U32));
  }

  private static Expr masked(Expr.Binary node, Expr word, Expr count) {
    return shift(node.op(), word, apply(BinaryOp.AND, count, MOST), node.signed());
  }

  @Override
  protected Expr choice(Optional<Place> target, Expr.Conditional choice) {
    if (choice.condition().isCompileTime()) {
      return decided(choice);
    }
    Expr bit = bit(asComparison(choice.condition()));
    if (choice.otherwise().equals(word(0))) {
      boolean isBit = choice.then().equals(word(1));
      return instruction(isBit ? bit : apply(BinaryOp.AND, WholeWords.negated(bit), choice.then()));
    }
    Expr mask = register(WholeWords.negated(bit));
    Expr otherwise = register(choice.otherwise());
    Expr change = apply(BinaryOp.AND, apply(BinaryOp.XOR, otherwise, choice.then()), mask);
    return instruction(apply(BinaryOp.XOR, change, otherwise));
  }

  /** A comparison as 1 or 0. */
  private Expr bit(Expr.Binary test) {
    return switch (test.op()) {
      case LESS ->
          set(
              test.signed() ? RiscvRows.SLT : RiscvRows.SLTU,
              register(test.left()),
              register(test.right()));
      case GREATER -> bit(test.mirrored());
      case EQUAL -> {
        boolean isZero = test.right().equals(word(0));
        Expr difference = isZero ? test.left() : apply(BinaryOp.XOR, test.left(), test.right());
        yield set(RiscvRows.SLTIU, register(difference), word(1));
      }
      default -> apply(BinaryOp.XOR, bit((Expr.Binary) Values.is(test, false)), word(1));
    };
  }

  private Expr set(Instruction row, Expr left, Expr right) {
    Place.Var bit = variable("truth", Type.Word.U32, Storage.REG);
    add(
        new Statement.Operation(
            List.of(bit), new Operator.Intrinsic(row), List.of(left, right), site()));
    return bit;
  }
}
