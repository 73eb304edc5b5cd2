package org.loops.dsl.lowering;

import static org.loops.dsl.lowering.Values.isRegister;
import static org.loops.dsl.lowering.Values.isStatic;

import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;

/**
 * Splits assignments and conditions into steps of one x86 instruction each, since jasminc finds no
 * scratch registers by itself.
 */
final class Splitting {
  private final Output out;

  Splitting(Output out) {
    this.out = out;
  }

  void assign(Place target, Expr value) {
    if (target.equals(value)) {
      return;
    }
    if (isRegister(target)) {
      compute((Place.Var) target, value);
    } else if (target instanceof Place.Var whole && whole.variable().storage() == Storage.INLINE) {
      out.set(target, value);
    } else if (value instanceof Expr.Binary node
        && node.left().equals(target)
        && (node.op() == BinaryOp.ADD || node.op() == BinaryOp.SUBTRACT)) {
      out.set(target, node.withOperands(target, besideMemory(node.right())));
    } else {
      boolean mmx = target instanceof Place.Named named && named.variable().isMmx();
      out.set(target, mmx ? inRegister(value) : besideMemory(value));
    }
  }

  Expr condition(Expr condition) {
    if (condition instanceof Expr.Unary negation) {
      return Values.is(condition(negation.operand()), false);
    }
    if (isStatic(condition)
        || !(condition instanceof Expr.Binary node && node.operandType() instanceof Type.Word)) {
      return condition;
    }
    if (isStatic(node.left())) {
      return condition(node.mirrored());
    }
    Expr right = operand(node.right());
    boolean rightInMemory = !isRegister(right) && !isStatic(right);
    return node.withOperands(rightInMemory ? inRegister(node.left()) : operand(node.left()), right);
  }

  private void compute(Place.Var target, Expr value) {
    if (isStatic(value) || value.type() instanceof Type.Bool) {
      out.set(target, value);
    } else if (value instanceof Place place) {
      if (!place.equals(target)) {
        out.set(target, addressable(place));
      }
    } else if (value instanceof Expr.Convert convert) {
      convert(target, convert);
    } else if (!value.type().equals(target.type())) {
      out.set(target, inRegister(value));
    } else if (value instanceof Expr.Binary node) {
      Expr right = apart(second(node), target, node.left());
      compute(target, node.left());
      out.set(target, node.withOperands(target, right));
    } else if (value instanceof Expr.Unary node) {
      compute(target, node.operand());
      out.set(target, new Expr.Unary(node.op(), target, node.type()));
    } else if (value instanceof Expr.Conditional choice) {
      move(target, choice);
    } else {
      out.set(target, value);
    }
  }

  private void convert(Place.Var target, Expr.Convert convert) {
    if (convert.operand().type() instanceof Type.Int) {
      Expr address = Values.asAddress(convert.operand());
      boolean opaque =
          address instanceof Expr.Convert same && same.operand().equals(convert.operand());
      out.set(target, opaque ? convert : Values.as(convert.type(), inRegister(address)));
    } else {
      out.set(
          target, new Expr.Convert(operand(convert.operand()), convert.type(), convert.signed()));
    }
  }

  private Expr second(Expr.Binary node) {
    if (node.op().isShift()) {
      return node.right();
    }
    boolean divides = node.op() == BinaryOp.DIVIDE || node.op() == BinaryOp.REMAINDER;
    return divides ? inRegister(node.right()) : operand(node.right());
  }

  private void move(Place.Var target, Expr.Conditional choice) {
    boolean inPlace = choice.otherwise().equals(target);
    Place.Var result = inPlace ? target : out.hold("chosen", choice.otherwise());
    Expr then = inRegister(choice.then());
    out.set(
        result, new Expr.Conditional(condition(choice.condition()), then, result, choice.type()));
    compute(target, result);
  }

  /** Saves an operand that setting the target to {@code first} would change. */
  private Expr apart(Expr operand, Place.Var target, Expr first) {
    Variable written = target.variable();
    boolean changes =
        !(first instanceof Place.Var same && same.variable().equals(written))
            && operand.contains(
                part -> part instanceof Place.Var read && read.variable().equals(written));
    return changes ? out.hold("operand", operand) : operand;
  }

  /** A register, an immediate or a place in memory. */
  private Expr operand(Expr value) {
    boolean mmx = value instanceof Place.Named named && named.variable().isMmx();
    if (value instanceof Place place && !mmx) {
      return addressable(place);
    }
    return besideMemory(value);
  }

  /** A register or an immediate. */
  private Expr besideMemory(Expr value) {
    return isStatic(value) && !out.mayBeWide(value) ? value : inRegister(value);
  }

  private Expr inRegister(Expr value) {
    return isRegister(value) ? value : out.hold("operand", value);
  }

  /** An index is addressable if it is a constant or a 64-bit register, or their sum. */
  private Place addressable(Place place) {
    if (!(place instanceof Place.Element element) || isAddressable(element.index())) {
      return place;
    }
    Expr index = Values.asInt(inRegister(Values.asAddress(element.index())));
    return new Place.Element(
        element.variable(),
        index,
        element.cell(),
        element.scaled(),
        element.aligned(),
        element.span());
  }

  static boolean isAddressable(Expr index) {
    if (index instanceof Expr.Convert convert && !isStatic(index)) {
      return convert.operand().type() instanceof Type.Word word
          && word.bits() == Long.SIZE
          && isAddressable(convert.operand());
    }
    if (index instanceof Expr.Binary sum && sum.op() == BinaryOp.ADD && isStatic(sum.right())) {
      return isAddressable(sum.left());
    }
    return isStatic(index) || isRegister(index);
  }
}
