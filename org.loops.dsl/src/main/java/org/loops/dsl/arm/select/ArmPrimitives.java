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

/** Carries and wide products. */
record ArmPrimitives(Builder code, ArmWords words) {
  /** A narrow word is moved to the top of its register, where the flags describe it. */
  void carry(Statement.Operation operation, boolean adds, int bits) {
    List<Expr> inputs = operation.inputs();
    Place carryOut = operation.targets().get(0);
    Condition carried = adds ? ArmCondition.CS : ArmCondition.CC;
    boolean isChained = !inputs.get(2).equals(new Expr.Truth(false));
    ArmOperation chained = adds ? ArmOperation.ADC : ArmOperation.SBC;
    Variant variant = (isChained ? chained : adds ? ArmOperation.ADD : ArmOperation.SUB).plain();
    if (!(carryOut instanceof Place.Discard)) {
      variant = variant.withFlags();
    }
    int spare = Integer.SIZE - bits;
    LastStep step;
    if (spare == 0 && variant.operation() != ArmOperation.SBC) {
      step = words.operators.apply(variant, inputs.get(0), inputs.get(1), bits);
    } else {
      Operand left = atTop(inputs.get(0), bits);
      if (variant.operation() == ArmOperation.ADC) {
        // The carry runs through the ones below.
        left =
            words.partial(words.constants.apply(ArmOperation.ORR.plain(), left, (1 << spare) - 1));
      }
      step = new LastStep(variant, List.of(left, atTop(inputs.get(1), bits)));
    }
    if (isChained) {
      words.conditions().force(words.conditions().evaluate(inputs.get(2)), carried);
    }
    if (spare > 0) {
      step = LastStep.of(ArmOperation.LSR, words.partial(step), number(spare));
    }
    Results results = new Results(code);
    words.emit(results.register(operation.targets().get(1), bits), step);
    code.bools().set(carryOut, new BoolLocation.Tested(carried));
    results.store();
  }

  private Operand atTop(Expr word, int bits) {
    Operand register = words.register(word, bits);
    return bits == Integer.SIZE
        ? register
        : words.partial(LastStep.of(ArmOperation.LSL, register, number(Integer.SIZE - bits)));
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
