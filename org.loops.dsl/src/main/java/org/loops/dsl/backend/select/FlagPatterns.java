package org.loops.dsl.backend.select;

import java.math.BigInteger;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import org.loops.dsl.arch.Condition;
import org.loops.dsl.arch.Flag;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.arch.Port;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Type;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.machine.Value;
import org.loops.dsl.term.Outcome;

/**
 * Brings a bool into the flags. A combination of bools that are there already costs nothing if it
 * has the truth table of a condition. Any other is worked out as a 0 or a 1, without a branch.
 */
public abstract class FlagPatterns implements BoolPatterns {
  protected final Builder code;
  private final ConditionTables tables;

  /** The condition that takes the least code to force. */
  private final Condition cheapest;

  protected FlagPatterns(Builder code, ConditionTables tables, Condition cheapest) {
    this.cheapest = cheapest;
    this.code = code;
    this.tables = tables;
  }

  protected abstract BoolLocation compare(Expr.Binary node, Type.Word type);

  /** A 0 or a 1. It must keep the flags. */
  protected abstract Value asBit(BoolLocation location);

  /** A bitwise operator on two such bits. */
  protected abstract Value apply(BinaryOp op, Value left, Operand right);

  protected abstract BoolLocation isOne(Value bit);

  /** The operands of the {@code &} in {@code x & y == 0} or {@code x & y != 0}. */
  protected static Optional<List<Expr>> masked(Expr.Binary comparison, int bits) {
    return (comparison.op() == BinaryOp.EQUAL || comparison.op() == BinaryOp.NOT_EQUAL)
            && comparison.right() instanceof Expr.Constant zero
            && zero.value().signum() == 0
            && WordPatterns.stripped(comparison.left(), bits) instanceof Expr.Binary and
            && and.op() == BinaryOp.AND
        ? Optional.of(and.operands())
        : Optional.empty();
  }

  protected Value scratchBit(int bits) {
    return code.scratch(bits, "for a condition that is not one test of the flags");
  }

  @Override
  public BoolLocation evaluate(Expr bool) {
    Optional<BoolLocation> present = withoutCode(bool);
    if (present.isPresent()) {
      return present.get();
    }
    if (bool instanceof Expr.Unary not) {
      return evaluate(not.operand()).negated();
    }
    if (bool instanceof Expr.Binary node && node.operandType() instanceof Type.Word word) {
      return compare(node, word);
    }
    IdentityHashMap<Expr, Value> saved = new IdentityHashMap<>();
    save(bool, saved);
    return isOne(combined(bool, saved));
  }

  @Override
  public Optional<BoolLocation> withoutCode(Expr bool) {
    return bool.contains(part -> !(part.type() instanceof Type.Bool))
        ? Optional.empty()
        : tables.locate(bool, variable -> code.bools().get(variable, code.site()));
  }

  /** Takes out of the flags what is in them, before a comparison overwrites it. */
  private void save(Expr bool, IdentityHashMap<Expr, Value> saved) {
    Optional<BoolLocation> present = withoutCode(bool);
    if (present.isPresent()) {
      saved.put(bool, asBit(present.get()));
    } else {
      bool.operands().stream()
          .filter(part -> part.type() instanceof Type.Bool)
          .forEach(part -> save(part, saved));
    }
  }

  private Value combined(Expr bool, IdentityHashMap<Expr, Value> saved) {
    if (saved.containsKey(bool)) {
      return saved.get(bool);
    }
    Operand one = new Operand.Immediate(1);
    if (bool instanceof Expr.Unary not) {
      return apply(BinaryOp.XOR, combined(not.operand(), saved), one);
    }
    if (bool instanceof Expr.Conditional choice) {
      Value otherwise = combined(choice.otherwise(), saved);
      Value difference = apply(BinaryOp.XOR, combined(choice.then(), saved), otherwise);
      Value change = apply(BinaryOp.AND, difference, combined(choice.condition(), saved));
      return apply(BinaryOp.XOR, change, otherwise);
    }
    Expr.Binary node = (Expr.Binary) bool;
    if (node.operandType() instanceof Type.Word word) {
      return asBit(compare(node, word));
    }
    BinaryOp op = node.op().isComparison() ? BinaryOp.XOR : node.op();
    Value result = apply(op, combined(node.left(), saved), combined(node.right(), saved));
    return node.op() == BinaryOp.EQUAL ? apply(BinaryOp.XOR, result, one) : result;
  }

  /** Whether a row that compares these two constants makes the condition hold. */
  protected static boolean meets(Instruction compare, int left, int right, Condition condition) {
    List<Outcome.Result> flags =
        compare.evaluate(List.of(BigInteger.valueOf(left), BigInteger.valueOf(right))).results();
    return condition.holds(
        flag -> flags.get(compare.outputs().indexOf(new Port.InFlag(flag))).value().is(1));
  }

  @Override
  public Condition asCondition(BoolLocation location) {
    if (location instanceof BoolLocation.Tested tested) {
      return tested.condition();
    }
    force(location, cheapest);
    return cheapest;
  }

  @Override
  public Condition standIn() {
    return cheapest;
  }

  @Override
  public Condition whenSet(Flag flag) {
    return tables.whenSet(flag);
  }
}
