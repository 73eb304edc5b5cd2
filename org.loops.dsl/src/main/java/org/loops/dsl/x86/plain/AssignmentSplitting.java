package org.loops.dsl.x86.plain;

import static org.loops.dsl.plain.split.Operands.bits;
import static org.loops.dsl.plain.split.Operands.isInMemory;
import static org.loops.dsl.plain.split.Operands.isRegister;
import static org.loops.dsl.plain.split.Operands.isSame;
import static org.loops.dsl.plain.split.Operands.stripped;

import java.util.List;
import java.util.stream.Stream;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Folding;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.ir.analysis.Integers;
import org.loops.dsl.plain.split.Obstacles;
import org.loops.dsl.plain.split.Operands;

/**
 * Splits the assignment of a word into steps of one instruction each. The left operand is computed
 * in the target where it can be, so that a chain of operators takes no further register.
 *
 * <pre>
 * r = (a ^ b) * (c - d);   becomes   r = a; r ^= b; operand = c; operand -= d; r *= operand;
 * </pre>
 */
record AssignmentSplitting(X86Steps steps) {
  void assign(Place target, Expr written) {
    Expr value = overWords(written, bits(target));
    if (value instanceof Expr.Conditional choice
        && Values.isStatic(choice.condition())
        && !Values.isStatic(choice)) {
      steps.choose(
          choice.condition(),
          () -> assign(target, Folding.chosen(choice, true)),
          () -> assign(target, Folding.chosen(choice, false)));
    } else if (isRegister(target)) {
      compute((Place.Named) target, value);
    } else if (Operands.isMmx(target)) {
      steps.set(
          target, isInMemory(value, bits(target)) ? steps.reachable(value) : inRegister(value));
    } else if (!updateInMemory(target, value)) {
      Expr source = steps.besideMemory(value, bits(target));
      steps.write(target, place -> steps.set(place, source));
    }
  }

  /** No register holds an {@code int}, so one that depends on run-time values becomes a word. */
  private Expr overWords(Expr value, int bits) {
    Expr inner = stripped(value, bits);
    if (!(inner instanceof Expr.Convert convert && convert.operand().type() instanceof Type.Int)
        || Values.isStatic(inner)) {
      return value;
    }
    Expr word = Integers.asWord(convert.operand(), Operands.plain(inner.type()), steps.site());
    return Values.as(value.type(), word);
  }

  private Expr inRegister(Expr value) {
    return steps.register(value, bits(value));
  }

  private boolean updateInMemory(Place target, Expr value) {
    int bits = bits(target);
    if (bits > Long.SIZE || !value.type().equals(target.type())) {
      return false;
    }
    if (value instanceof Expr.Unary node && isSame(node.operand(), target)) {
      steps.write(target, place -> steps.set(place, new Expr.Unary(node.op(), place, node.type())));
      return true;
    }
    if (value instanceof Expr.Binary node && isSame(node.left(), target) && hasTwoOperands(node)) {
      Expr right =
          node.op().isShift()
              ? Shifts.count(target, node, steps)
              : steps.besideMemory(node.right(), bits);
      steps.write(target, place -> update(place, node.withOperands(place, right)));
      return true;
    }
    return false;
  }

  private static boolean hasTwoOperands(Expr.Binary node) {
    return switch (node.op()) {
      case MULTIPLY, DIVIDE, REMAINDER -> false;
      default -> true;
    };
  }

  private void update(Place target, Expr.Binary node) {
    if (node.op().isShift()) {
      Shifts.add(target, node, steps);
    } else {
      steps.set(target, node);
    }
  }

  private void compute(Place.Named target, Expr value) {
    int bits = bits(target);
    Expr inner = stripped(value, bits);
    if (Values.isStatic(value)) {
      steps.set(target, bits > Long.SIZE ? steps.stored(value, bits) : value);
    } else if (inner instanceof Place source) {
      move(target, source);
    } else if (inner instanceof Expr.Convert convert && bits(convert) == bits) {
      extend(target, convert);
    } else if (!inner.type().equals(target.type())) {
      move(target, steps.hold("operand", inner));
    } else if (inner instanceof Expr.Conditional choice) {
      choose(target, choice);
    } else if (bits > Long.SIZE) {
      onVectors(target, inner);
    } else if (inner instanceof Expr.Unary node) {
      assign(target, node.operand());
      steps.set(target, new Expr.Unary(node.op(), target, node.type()));
    } else {
      binary(target, (Expr.Binary) inner);
    }
  }

  private void move(Place.Named target, Place source) {
    int bits = bits(target);
    if (isSame(source, target)) {
      return;
    }
    Expr value = source;
    if (isInMemory(source)) {
      value = isInMemory(source, bits) ? steps.reachable(source) : inRegister(source);
    }
    boolean changesBank = Operands.isMmx(value) || Operands.isVector(value) != bits > Long.SIZE;
    if (changesBank && bits < Integer.SIZE && bits(value) > bits) {
      value = steps.hold("operand", Values.as(Type.Word.U32, value));
    }
    steps.set(target, Values.as(target.type(), value));
  }

  private void extend(Place.Named target, Expr.Convert convert) {
    Expr operand = convert.operand();
    if (Operands.isVector(target) && bits(operand) < Integer.SIZE) {
      operand = new Expr.Convert(operand, Type.Word.U32, false);
    }
    Expr source = steps.stored(operand, bits(operand));
    steps.set(target, Values.as(target.type(), convert.mapOperands(old -> source)));
  }

  /** The operands come first, since computing them may overwrite the flags. */
  private void choose(Place.Named target, Expr.Conditional choice) {
    if (Values.isStatic(choice.condition())) {
      assign(target, choice);
      return;
    }
    if (bits(choice) == Byte.SIZE) {
      Expr then = widened(choice.then(), false);
      Expr otherwise = widened(choice.otherwise(), false);
      compute(target, new Expr.Conditional(choice.condition(), then, otherwise, Type.Word.U32));
      return;
    }
    boolean inPlace =
        isSame(choice.otherwise(), target)
            || Stream.of(choice.condition(), choice.then())
                .noneMatch(part -> part.mentions(target.variable()));
    Place.Named result = inPlace ? target : steps.variable("chosen", choice.type(), Storage.REG);
    assign(result, choice.otherwise());
    Expr then = steps.stored(choice.then(), bits(choice));
    Expr test = ConditionSplitting.test(choice.condition(), steps);
    steps.set(result, new Expr.Conditional(test, then, result, choice.type()));
    move(target, result);
  }

  private void binary(Place.Named target, Expr.Binary node) {
    int bits = bits(node);
    if (bits == Byte.SIZE && !hasTwoOperands(node)) {
      boolean signed = node.signed() || ((Type.Word) node.type()).isSigned();
      Expr left = widened(node.left(), signed);
      Expr right = widened(node.right(), signed);
      compute(target, new Expr.Binary(node.op(), left, right, Type.Word.U32, signed, 1));
    } else if (node.op() == BinaryOp.DIVIDE || node.op() == BinaryOp.REMAINDER) {
      Expr divisor = steps.stored(node.right(), bits);
      Place.Var result = steps.pinned("dividend", Values.as(node.type(), node.left()));
      steps.set(result, node.withOperands(result, divisor));
      move(target, result);
    } else if (node.op().isCommutative() && Values.isStatic(node.left())) {
      binary(target, node.withOperands(node.right(), node.left()));
    } else if (isLea(node)) {
      steps.add(Instructions.giving("LEA_" + bits, target, steps.site(), node));
    } else if (isSame(node.left(), target) || !node.right().mentions(target.variable())) {
      assign(target, node.left());
      update(target, node.withOperands(target, second(target, node)));
    } else if (node.op().isCommutative() && isSame(node.right(), target)) {
      binary(target, node.withOperands(node.right(), node.left()));
    } else {
      move(target, steps.hold("operand", node));
    }
  }

  /** A {@code lea} keeps the flags. */
  private boolean isLea(Expr.Binary node) {
    return steps.has(Obstacles.Kind.LIVE_FLAGS)
        && bits(node) >= Integer.SIZE
        && (node.op() == BinaryOp.ADD || node.op() == BinaryOp.SUBTRACT)
        && node.type().equals(Operands.plain(node.type()))
        && !steps.has(Obstacles.Kind.WIDE_CONSTANT)
        && Addressing.isMode(node, bits(node));
  }

  private Expr second(Place target, Expr.Binary node) {
    return node.op().isShift()
        ? Shifts.count(target, node, steps)
        : steps.operand(node.right(), bits(node));
  }

  /** x86 has no conditional move, and no handy product or quotient, on bytes. */
  private static Expr widened(Expr value, boolean signed) {
    return Values.folded(new Expr.Convert(Values.as(Type.Word.U8, value), Type.Word.U32, signed));
  }

  private void onVectors(Place.Named target, Expr value) {
    int bits = bits(value);
    if (value instanceof Expr.Pack pack) {
      List<Expr> halves = pack.operands().stream().map(this::inRegister).toList();
      steps.set(target, new Expr.Pack(halves, pack.type()));
    } else if (value instanceof Expr.Unary not) {
      Expr ones = Expr.word(-1, (Type.Word) not.type());
      onVectors(target, Expr.Binary.of(BinaryOp.XOR, not.operand(), ones, not.type()));
    } else {
      Expr.Binary node = (Expr.Binary) value;
      update(target, node.withOperands(steps.register(node.left(), bits), second(target, node)));
    }
  }
}
