package org.loops.dsl.arm.select;

import static org.loops.dsl.arm.select.LastStep.number;

import com.google.common.collect.Iterables;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.loops.dsl.arch.Condition;
import org.loops.dsl.arm.isa.ArmCondition;
import org.loops.dsl.arm.isa.ArmOperation;
import org.loops.dsl.arm.isa.Variant;
import org.loops.dsl.backend.select.BoolLocation;
import org.loops.dsl.backend.select.Builder;
import org.loops.dsl.backend.select.ConditionTables;
import org.loops.dsl.backend.select.FlagPatterns;
import org.loops.dsl.backend.select.WordPatterns;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.machine.Value;

/** Comparisons, and the choices that depend on them. */
final class ArmConditions extends FlagPatterns {
  private static final ConditionTables TABLES = new ConditionTables(List.of(ArmCondition.values()));

  /** Compared with 1, some of these meet any given condition and some do not. */
  private static final List<Integer> SAMPLES = List.of(0, 1, 2, Integer.MIN_VALUE);

  private final ArmWords words;

  ArmConditions(Builder code, ArmWords words) {
    super(code, TABLES, ArmCondition.EQ);
    this.words = words;
  }

  @Override
  protected BoolLocation compare(Expr.Binary given, Type.Word type) {
    int bits = type.bits();
    code.requireRegisterFor(bits);
    boolean mirrors = ArmOperators.prefersMirrored(given.left(), given.right(), bits);
    Expr.Binary node = mirrors ? given.mirrored() : given;
    boolean signed = node.signed() || type.isSigned();
    LastStep step = comparison(node, bits, signed);
    code.emit(step.variant().row(), List.of(), step.inputs());
    return new BoolLocation.Tested(
        switch (node.op()) {
          case EQUAL -> ArmCondition.EQ;
          case NOT_EQUAL -> ArmCondition.NE;
          case LESS -> signed ? ArmCondition.LT : ArmCondition.CC;
          case LESS_OR_EQUAL -> signed ? ArmCondition.LE : ArmCondition.LS;
          case GREATER -> signed ? ArmCondition.GT : ArmCondition.HI;
          case GREATER_OR_EQUAL -> signed ? ArmCondition.GE : ArmCondition.CS;
          default -> throw new IllegalStateException(node.op() + " is no comparison");
        });
  }

  private LastStep comparison(Expr.Binary node, int bits, boolean signed) {
    Variant compare = ArmOperation.CMP.plain();
    if (bits < Integer.SIZE) {
      Operand left = words.whole(node.left(), signed);
      return words.operators.apply(compare, left, words.extended(node.right(), signed));
    }
    Optional<List<Expr>> masked = masked(node, bits);
    List<Expr> sides = masked.orElse(node.operands());
    Variant variant = masked.isPresent() ? ArmOperation.TST.plain() : compare;
    return words.operators.apply(variant, sides.get(0), sides.get(1), bits);
  }

  /**
   * Both words are loaded whatever the condition says, so that no access depends on it. Only the
   * last instruction of one of them is conditional.
   */
  LastStep choose(Expr.Conditional choice, Value result) {
    int bits = WordPatterns.bits(choice);
    boolean mirrors = isKept(choice.then(), result) && !isKept(choice.otherwise(), result);
    Expr kept = mirrors ? choice.then() : choice.otherwise();
    Supplier<BoolLocation> condition = deferred(choice);
    LastStep step = words.lastStep(mirrors ? choice.otherwise() : choice.then(), bits);
    if (!step.isUntied() || step.variant().isConditional()) {
      step = LastStep.of(ArmOperation.MOV, words.partial(step));
    }
    Operand otherwise = words.register(kept, bits);
    BoolLocation location = condition.get();
    return chosen(mirrors ? location.negated() : location, step, otherwise);
  }

  void storeIf(Expr.Conditional choice, Operand.Memory place, int bits) {
    Supplier<BoolLocation> condition = deferred(choice);
    Operand word = words.register(choice.then(), bits);
    Operand test = new Operand.Test(asCondition(condition.get()));
    code.emit(ArmOperation.store(bits).plain().conditional().row(), place, word, test, place);
  }

  /** Gives the condition once the words are there. It is saved first if they would overwrite it. */
  private Supplier<BoolLocation> deferred(Expr.Conditional choice) {
    Optional<Value> saved =
        withoutCode(choice.condition())
            .filter(present -> compares(choice.then()) || compares(choice.otherwise()))
            .map(this::asBit);
    return () -> saved.map(this::isOne).orElseGet(() -> evaluate(choice.condition()));
  }

  private static boolean compares(Expr word) {
    return word.contains(
        part ->
            part instanceof Expr.Binary node
                && node.op().isComparison()
                && node.operandType() instanceof Type.Word);
  }

  private boolean isKept(Expr word, Value result) {
    return word instanceof Place.Var whole
        && whole.hasStorage(Storage.REG)
        && result.isLifeOfSameAs(code.value(whole.variable()));
  }

  private static LastStep chosen(BoolLocation location, LastStep step, Operand otherwise) {
    if (location instanceof BoolLocation.Tested tested) {
      return step.onlyIf(tested.condition(), otherwise);
    }
    return ((BoolLocation.Known) location).value()
        ? step
        : LastStep.of(ArmOperation.MOV, otherwise);
  }

  @Override
  protected Value asBit(BoolLocation location) {
    return either(location, 1, 0);
  }

  private Value either(BoolLocation location, int then, int otherwise) {
    if (location instanceof BoolLocation.Known known) {
      Value word = code.temporary(Integer.SIZE);
      words.constant(word, known.value() ? then : otherwise);
      return word;
    }
    Value word = scratchBit(Integer.SIZE);
    words.constant(word, otherwise);
    words.emit(word, chosen(location, LastStep.of(ArmOperation.MOV, number(then)), word));
    return word;
  }

  @Override
  protected Value apply(BinaryOp op, Value left, Operand right) {
    ArmOperation operation =
        op == BinaryOp.AND
            ? ArmOperation.AND
            : op == BinaryOp.OR ? ArmOperation.ORR : ArmOperation.EOR;
    return words.partial(LastStep.of(operation, left, right));
  }

  @Override
  protected BoolLocation isOne(Value bit) {
    code.emit(ArmOperation.CMP.row(), List.of(), List.of(bit, number(1)));
    return new BoolLocation.Tested(ArmCondition.EQ);
  }

  @Override
  public void force(BoolLocation location, Condition wanted) {
    if (!location.equals(new BoolLocation.Tested(wanted))) {
      isOne(either(location, sample(wanted), sample(wanted.negated())));
    }
  }

  private static int sample(Condition condition) {
    return Iterables.find(SAMPLES, word -> meets(ArmOperation.CMP.row(), word, 1, condition));
  }

  @Override
  public String cureForLoss() {
    return "use it sooner, or keep it in a register with `word = b ? 1 : 0`";
  }
}
