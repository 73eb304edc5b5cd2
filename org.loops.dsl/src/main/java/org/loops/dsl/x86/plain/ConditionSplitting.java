package org.loops.dsl.x86.plain;

import java.util.IdentityHashMap;
import java.util.Map;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.ir.analysis.Integers;
import org.loops.dsl.plain.split.Obstacles;
import org.loops.dsl.plain.split.Operands;
import org.loops.dsl.x86.isa.X86Flag;

/**
 * Splits a condition until it is one comparison or one test of the flags. A combination becomes a
 * byte that is 0 or 1, so that it adds no branch.
 *
 * <pre>
 * if (a == b || c == d)   becomes
 * holds = a == b; x = #SETcc(holds); holds = c == d; y = #SETcc(holds); x |= y; if (x != 0)
 * </pre>
 */
final class ConditionSplitting {
  static final Expr FALSE = Expr.word(0, Type.Word.U8);
  static final Expr TRUE = Expr.word(1, Type.Word.U8);

  private final X86Steps steps;
  private final IdentityHashMap<Expr, Place.Var> saved = new IdentityHashMap<>();

  private ConditionSplitting(X86Steps steps) {
    this.steps = steps;
  }

  /**
   * Whether a combination of bools has the shape of one of x86's conditions. Which flag each bool
   * is in shows only when registers are allocated.
   */
  static boolean isOneTestOfFlags(Expr bool) {
    if (bool instanceof Expr.ShortCircuit lazy) {
      return isOneTestOfFlags(lazy.eager());
    }
    if (bool instanceof Expr.Unary not) {
      return isOneTestOfFlags(not.operand());
    }
    return !(bool instanceof Expr.Binary node)
        || node.op().isComparison()
        || node.operands().stream().allMatch(side -> isPart(side, node.op() == BinaryOp.AND));
  }

  /** Of {@code cf || zf} or {@code of != sf || zf}, or of the negation of one of these. */
  private static boolean isPart(Expr side, boolean ofNegation) {
    if (side instanceof Expr.Unary not && not.operand() instanceof Place) {
      return ofNegation;
    }
    return side instanceof Place ? !ofNegation : isOneTestOfFlags(side);
  }

  /** What a branch or a conditional move can test, after the steps that this takes. */
  static Expr test(Expr bool, X86Steps steps) {
    if (Values.isStatic(bool) || (Operands.isOverBools(bool) && isOneTestOfFlags(bool))) {
      return bool;
    }
    if (bool instanceof Expr.Unary not) {
      return Values.is(test(not.operand(), steps), false);
    }
    if (bool instanceof Expr.Binary node && Operands.isComparison(node)) {
      return comparison(node, steps);
    }
    ConditionSplitting conditions = new ConditionSplitting(steps);
    conditions.save(bool);
    return Values.apply(BinaryOp.NOT_EQUAL, conditions.asByte(bool), FALSE);
  }

  /** The same as a test of the flags, which is all that an intrinsic takes. */
  static Expr inFlags(Expr bool, X86Steps steps) {
    Expr known = Operands.folded(bool);
    Expr test =
        Values.isStatic(known)
            ? Values.apply(BinaryOp.NOT_EQUAL, new ConditionSplitting(steps).asByte(known), FALSE)
            : test(known, steps);
    if (!Operands.isComparison(test)) {
      return test;
    }
    Place.Var holds = steps.variable("holds", Type.BOOL, Storage.REG);
    steps.set(holds, test);
    return holds;
  }

  /** The same in the carry flag. */
  static Expr inCarry(Expr bool, X86Steps steps) {
    if (bool instanceof Place && !steps.has(Obstacles.Kind.OTHER_FLAG)) {
      return bool;
    }
    ConditionSplitting conditions = new ConditionSplitting(steps);
    Expr known = Operands.folded(bool);
    conditions.save(known);
    Place.Var carry = steps.variable("carry", Type.BOOL, Storage.REG);
    Expr truth = conditions.asByte(known);
    steps.add(Instructions.settingFlags("NEG_8", Map.of(X86Flag.CF, carry), steps.site(), truth));
    return carry;
  }

  private static Expr comparison(Expr.Binary written, X86Steps steps) {
    Expr.Binary node =
        written.operandType() instanceof Type.Int
            ? Integers.compareAsWords(written, Type.Word.U64, steps.site())
            : written;
    if (Values.isStatic(node.left())) {
      return comparison(node.mirrored(), steps);
    }
    int bits = ((Type.Word) node.operandType()).bits();
    Expr left = steps.stored(node.left(), bits);
    boolean inRegister = Operands.isRegister(left, bits);
    return node.withOperands(
        left,
        inRegister ? steps.operand(node.right(), bits) : steps.besideMemory(node.right(), bits));
  }

  /** Takes out of the flags what is in them, before a comparison overwrites it. */
  private void save(Expr bool) {
    if (bool instanceof Place) {
      saved.put(bool, setIf(bool));
    } else if (!Operands.isComparison(bool)) {
      bool.operands().forEach(this::save);
    }
  }

  private Place.Var asByte(Expr bool) {
    if (saved.containsKey(bool)) {
      return saved.remove(bool);
    }
    if (Values.isStatic(bool)) {
      return steps.hold("truth", Values.choice(bool, TRUE, FALSE));
    }
    if (bool instanceof Place || Operands.isComparison(bool)) {
      return setIf(inFlags(bool, steps));
    }
    if (bool instanceof Expr.Unary not) {
      return combine(asByte(not.operand()), BinaryOp.XOR, TRUE);
    }
    if (bool instanceof Expr.ShortCircuit lazy && Values.isStatic(lazy.left())) {
      return lazily(lazy);
    }
    if (bool instanceof Expr.Conditional choice) {
      Place.Var otherwise = asByte(choice.otherwise());
      Place.Var difference = combine(asByte(choice.then()), BinaryOp.XOR, otherwise);
      return combine(
          otherwise, BinaryOp.XOR, combine(difference, BinaryOp.AND, asByte(choice.condition())));
    }
    Expr.Binary node = bool instanceof Expr.ShortCircuit lazy ? lazy.eager() : (Expr.Binary) bool;
    BinaryOp op = node.op().isComparison() ? BinaryOp.XOR : node.op();
    Place.Var both = combine(asByte(node.left()), op, asByte(node.right()));
    return node.op() == BinaryOp.EQUAL ? combine(both, BinaryOp.XOR, TRUE) : both;
  }

  /** The right side of {@code n > 0 && a[n - 1] == 0} has no value where the left one decides. */
  private Place.Var lazily(Expr.ShortCircuit node) {
    Place.Var truth = steps.variable("truth", Type.Word.U8, Storage.REG);
    steps.choose(
        Values.is(node.left(), !node.decisive()),
        () -> steps.set(truth, asByte(node.right())),
        () -> steps.set(truth, node.decisive() ? TRUE : FALSE));
    return truth;
  }

  private Place.Var setIf(Expr flags) {
    Place.Var truth = steps.variable("truth", Type.Word.U8, Storage.REG);
    steps.add(Instructions.giving("SETcc", truth, steps.site(), flags));
    return truth;
  }

  private Place.Var combine(Place.Var truth, BinaryOp op, Expr other) {
    steps.set(truth, Values.apply(op, truth, other));
    return truth;
  }
}
