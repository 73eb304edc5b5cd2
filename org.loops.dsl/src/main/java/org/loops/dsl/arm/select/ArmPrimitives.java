package org.loops.dsl.arm.select;

import static org.loops.dsl.arm.select.LastStep.number;

import java.util.List;
import org.loops.dsl.arch.Condition;
import org.loops.dsl.arm.isa.ArmCondition;
import org.loops.dsl.arm.isa.ArmOperation;
import org.loops.dsl.arm.isa.Variant;
import org.loops.dsl.backend.select.BoolLocation;
import org.loops.dsl.backend.select.Builder;
import org.loops.dsl.backend.select.Results;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.machine.Value;

/** Carries and wide products. */
record ArmPrimitives(Builder code, ArmWords words) {
  /** Extended words borrow as the narrow ones do, and their sum shows the carry by its size. */
  void carry(Statement.Operation operation, boolean adds, int bits) {
    List<Expr> inputs = operation.inputs();
    Place carryOut = operation.targets().get(0);
    Condition carried = adds ? ArmCondition.CS : ArmCondition.CC;
    boolean isChained = !inputs.get(2).equals(new Expr.Truth(false));
    boolean isWanted = !(carryOut instanceof Place.Discard);
    boolean isCompared = isWanted && adds && bits < Integer.SIZE;
    ArmOperation chained = adds ? ArmOperation.ADC : ArmOperation.SBC;
    Variant plain = (isChained ? chained : adds ? ArmOperation.ADD : ArmOperation.SUB).plain();
    Variant variant = isWanted && !isCompared ? plain.withFlags() : plain;
    LastStep step =
        bits == Integer.SIZE && variant.operation() != ArmOperation.SBC
            ? words.operators.apply(variant, inputs.get(0), inputs.get(1), bits)
            : new LastStep(
                variant,
                List.of(words.whole(inputs.get(0), false), words.whole(inputs.get(1), false)));
    if (isChained) {
      words.conditions().force(words.conditions().evaluate(inputs.get(2)), carried);
    }
    Results results = new Results(code);
    Value sum = results.register(operation.targets().get(1), bits);
    words.emit(sum, step);
    if (isCompared) {
      code.emit(ArmOperation.CMP.row(), List.of(), List.of(sum, number(1 << bits)));
    }
    code.bools().set(carryOut, new BoolLocation.Tested(carried));
    results.store();
  }

  /** Gives the high half and the low one. */
  Operand[] multiply(Statement.Operation operation, int bits) {
    Operand left = words.whole(operation.inputs().get(0), false);
    Operand right = words.whole(operation.inputs().get(1), false);
    if (bits < Integer.SIZE) {
      Operand low = words.partial(LastStep.of(ArmOperation.MUL, left, right));
      return new Operand[] {words.partial(LastStep.of(ArmOperation.LSR, low, number(bits))), low};
    }
    Operand low = code.temporary(bits);
    Operand high = code.temporary(bits);
    code.emit(ArmOperation.UMULL.row(), List.of(low, high), List.of(left, right));
    return new Operand[] {high, low};
  }
}
