package org.loops.dsl.backend.select;

import com.google.common.collect.Iterables;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.loops.dsl.arch.Bank;
import org.loops.dsl.arch.Condition;
import org.loops.dsl.arch.Form;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.arch.Port;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.machine.Value;
import org.loops.dsl.term.TwosComplement;

/** An intrinsic is its one instruction, on its operands where they are, or else an error. */
record Intrinsics(Builder code, WordPatterns patterns) {

  void select(Statement.Operation given, Operator.Intrinsic intrinsic) {
    Statement.Operation operation = patterns.refined(given, intrinsic.instruction());
    Instruction row = ((Operator.Intrinsic) operation.operator()).instruction();
    if (!code.options().features().allows(row)
        && !code.isNamedInSource(row)
        && patterns.substitute(operation, row)) {
      return;
    }
    patterns.checkAlignment(operation, row);
    List<Operand> inputs = inputs(operation, row);
    List<Operand> outputs = new ArrayList<>();
    List<Runnable> afterwards = new ArrayList<>();
    Set<Variable> written = new HashSet<>();
    for (int index = 0; index < row.outputs().size(); index++) {
      Port port = row.outputs().get(index);
      Place target = operation.targets().get(index);
      if (port instanceof Port.InFlag flag) {
        Condition isSet = patterns.conditions().whenSet(flag.flag());
        afterwards.add(() -> code.bools().set(target, new BoolLocation.Tested(isSet)));
        continue;
      }
      if (target instanceof Place.Var whole) {
        written.add(whole.variable());
      } else if (target.contains(
          part -> part instanceof Place.Var whole && written.contains(whole.variable()))) {
        throw code.refusal(
            Code.NO_SUCH_FORM,
            "the address of one result cannot depend on another result of the same instruction");
      }
      outputs.add(output(target, port, row, afterwards));
    }
    if (!fits(row, outputs, inputs) && row.is(Instruction.Trait.COMMUTATIVE)) {
      Collections.swap(inputs, 0, 1);
      if (!fits(row, outputs, inputs)) {
        Collections.swap(inputs, 0, 1);
      }
    }
    if (!fits(row, outputs, inputs)) {
      throw new Refusal(FormErrors.explain(row, outputs, inputs, code.site()));
    }
    code.emitRow(new Opcode.Native(row, /* isIntrinsic= */ true), outputs, inputs);
    afterwards.forEach(Runnable::run);
  }

  private boolean fits(Instruction row, List<Operand> outputs, List<Operand> inputs) {
    return MachineInstruction.of(row, outputs, inputs, code.site()).isEncodable();
  }

  /** The words come first, since computing them may overwrite the flags. */
  private List<Operand> inputs(Statement.Operation operation, Instruction row) {
    List<Operand> inputs = new ArrayList<>();
    for (int index = 0; index < row.inputs().size(); index++) {
      Port port = row.inputs().get(index);
      Expr input = operation.inputs().get(index);
      if (port instanceof Port.Address) {
        inputs.add(patterns.address(input, port.bits()));
      } else if (code.bankFor(port.bits()) == Bank.VECTOR && input instanceof Expr.Constant known) {
        BigInteger value = TwosComplement.unsigned(known.value(), port.bits());
        inputs.add(new Operand.Immediate(value.bitLength() < Long.SIZE ? value.longValue() : -1));
      } else if (port instanceof Port.Explicit explicit) {
        Set<Form.Kind> kinds = row.forms().get(0).operands().get(explicit.position());
        inputs.add(patterns.atPort(patterns.operand(input, port.bits()), kinds, port.bits()));
      } else if (!port.isBool()) {
        inputs.add(patterns.operand(input, port.bits()));
      }
    }
    requireBoolsInPlace(operation, row);
    requireTiesAlike(row, inputs);
    int place = 0;
    for (int index = 0; index < row.inputs().size(); index++) {
      Port port = row.inputs().get(index);
      if (port.isBool()) {
        BoolLocation location = patterns.conditions().evaluate(operation.inputs().get(index));
        if (port instanceof Port.InFlag flag) {
          patterns.conditions().force(location, patterns.conditions().whenSet(flag.flag()));
        } else {
          inputs.add(place, new Operand.Test(patterns.conditions().asCondition(location)));
        }
      }
      place += port instanceof Port.InFlag ? 0 : 1;
    }
    return inputs;
  }

  /** To bring one bool into the flags would overwrite any other. */
  private void requireBoolsInPlace(Statement.Operation operation, Instruction row) {
    boolean hasSeveral = row.inputs().stream().filter(Port::isBool).count() > 1;
    for (int index = 0; hasSeveral && index < row.inputs().size(); index++) {
      Port port = row.inputs().get(index);
      if (port.isBool()
          && !(patterns.conditions().withoutCode(operation.inputs().get(index)).orElse(null)
                  instanceof BoolLocation.Tested tested
              && (!(port instanceof Port.InFlag in)
                  || tested.condition().equals(patterns.conditions().whenSet(in.flag()))))) {
        throw code.refusal(
            Code.FLAG_OVERWRITTEN,
            "`#%s` takes several bools, so each must be in its flag already".formatted(row));
      }
    }
  }

  /** A conditional instruction may read its result both as an operand and as the old value. */
  private void requireTiesAlike(Instruction row, List<Operand> words) {
    Map<Port, Operand> seen = new HashMap<>();
    Iterator<Operand> next = words.iterator();
    for (Port port : Iterables.filter(row.inputs(), each -> !each.isBool())) {
      Operand word = next.next();
      if (!seen.computeIfAbsent(port, first -> word).equals(word)) {
        throw code.refusal(
            Code.NO_SUCH_FORM,
            "`#%s` works in place, so the old value of a result must be the word that it changes"
                .formatted(row));
      }
    }
  }

  /** A target may be narrower than the port, or wider under a cast. */
  private Operand output(Place target, Port port, Instruction row, List<Runnable> afterwards) {
    if (target instanceof Place.Discard) {
      return code.temporary(row.bankOf(port), port.bits());
    }
    int bits = WordPatterns.bits(target);
    Operand place = patterns.place(target);
    boolean sameBank = code.bankFor(bits) == code.bankFor(port.bits());
    boolean free = bits < port.bits() || row.is(Instruction.Trait.CLEARS_UPPER_BITS);
    if (bits == port.bits() || (place instanceof Value && sameBank && free)) {
      return place;
    }
    Value result = code.scratch(port.bits(), "to convert the result");
    afterwards.add(() -> convert(place, result, bits));
    return result;
  }

  private void convert(Operand place, Value result, int bits) {
    Value converted = result;
    if (bits > result.bits()) {
      converted = code.temporary(bits);
      patterns.extendWithZeros(converted, result);
    }
    patterns.move(place, converted, bits, Opcode.Reason.RENAMING);
  }
}
