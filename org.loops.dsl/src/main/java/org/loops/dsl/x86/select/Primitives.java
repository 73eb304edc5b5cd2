package org.loops.dsl.x86.select;

import static org.loops.dsl.x86.select.Rows.row;
import static org.loops.dsl.x86.select.Rows.workingWidth;

import java.util.Iterator;
import java.util.List;
import org.loops.dsl.arch.Bank;
import org.loops.dsl.arch.Flag;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.backend.select.BoolLocation;
import org.loops.dsl.backend.select.Builder;
import org.loops.dsl.backend.select.Results;
import org.loops.dsl.backend.select.WordPatterns;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.machine.Value;
import org.loops.dsl.x86.isa.X86;
import org.loops.dsl.x86.isa.X86Condition;
import org.loops.dsl.x86.isa.X86Flag;

/** The operations of the language itself: carries, wide products, swaps and hardening. */
record Primitives(Builder code, Words words, Moves moves) {

  void select(Statement.Operation operation, Operator.Primitive primitive) {
    List<Place> targets = operation.targets();
    List<Expr> inputs = operation.inputs();
    int bits = primitive.bits();
    Results results = new Results(code);
    switch (primitive.kind()) {
      case ADD_WITH_CARRY -> carry("ADD", "ADC", operation, bits, results);
      case SUBTRACT_WITH_BORROW -> carry("SUB", "SBB", operation, bits, results);
      case WIDE_MULTIPLY -> multiply(operation, bits, results);
      case SET0 -> {
        moves.clear(results.register(targets.get(targets.size() - 1), bits), bits);
        Iterator<Flag> flags = X86.TARGET.flags().iterator();
        for (Place flag : targets.subList(0, targets.size() - 1)) {
          code.bools().set(flag, words.conditions().inFlag(flags.next()));
        }
      }
      case SWAP -> swap(operation, bits, results);
      case INIT_MSF -> {
        code.emit(row(code, "LFENCE"), List.of(), List.of());
        if (!(targets.get(0) instanceof Place.Discard)) {
          code.emit(
              row(code, "MOV", 64), results.register(targets.get(0), 64), new Operand.Immediate(0));
        }
      }
      case UPDATE_MSF -> updateMsf(operation, results);
      case MOV_MSF -> words.assign(targets.get(0), inputs.get(0), Opcode.Reason.WRITTEN);
      case PROTECT -> protect(operation, bits, results);
      case RANDOMBYTES, COPY, SPILL, UNSPILL, DECLASSIFY, PROTECT_PTR ->
          throw new IllegalStateException(primitive.kind() + " is left");
    }
    results.store();
  }

  private void carry(
      String plain, String chained, Statement.Operation operation, int bits, Results results) {
    Place target = operation.targets().get(1);
    Operand left = words.source(operation.inputs().get(0), bits);
    Operand right = words.source(operation.inputs().get(1), bits);
    boolean inPlace =
        left instanceof Operand.Memory
            && WordPatterns.bits(target) == bits
            && words.place(target).equals(left);
    boolean mirrored =
        !inPlace && plain.equals("ADD") && right instanceof Value && !(left instanceof Value);
    Operand first = inPlace ? left : moves.inRegister(mirrored ? right : left, bits);
    Operand second = moves.beside(first, mirrored ? left : right, bits);
    BoolLocation carry = words.conditions().evaluate(operation.inputs().get(2));
    boolean none = carry.equals(new BoolLocation.Known(false));
    if (!none) {
      words.conditions().force(carry, X86Condition.B);
    }
    Instruction row = row(code, none ? plain : chained, bits);
    code.emit(row, inPlace ? left : results.register(target, bits), first, second);
    code.bools().set(operation.targets().get(0), words.conditions().inFlag(X86Flag.CF));
  }

  private void multiply(Statement.Operation operation, int bits, Results results) {
    Instruction row = row(code, "MUL", bits);
    Operand left = moves.withoutImmediate(words.source(operation.inputs().get(0), bits), bits);
    Operand right = moves.withoutImmediate(words.source(operation.inputs().get(1), bits), bits);
    boolean mirrored = left instanceof Operand.Memory;
    List<Operand> inputs =
        List.of(moves.inRegister(mirrored ? right : left, bits), mirrored ? left : right);
    code.emit(row, bothResults(operation, bits, results), inputs);
  }

  private static List<Operand> bothResults(
      Statement.Operation operation, int bits, Results results) {
    return operation.targets().stream().<Operand>map(each -> results.register(each, bits)).toList();
  }

  private void swap(Statement.Operation operation, int bits, Results results) {
    Value first = words.register(operation.inputs().get(0), bits);
    Value second = words.register(operation.inputs().get(1), bits);
    List<Operand> outputs = bothResults(operation, bits, results);
    if (bits <= 64) {
      code.emit(row(code, "XCHG", workingWidth(code, bits)), outputs, List.of(first, second));
      return;
    }
    Value held = code.temporary(bits);
    moves.move(held, first, bits, Opcode.Reason.RENAMING);
    moves.move(outputs.get(0), second, bits, Opcode.Reason.RENAMING);
    moves.move(outputs.get(1), held, bits, Opcode.Reason.RENAMING);
  }

  /** All ones where the branch was mispredicted, by a conditional move, which is not predicted. */
  private void updateMsf(Statement.Operation operation, Results results) {
    BoolLocation location = words.conditions().evaluate(operation.inputs().get(0));
    if (location.equals(new BoolLocation.Known(true))) {
      words.assign(operation.targets().get(0), operation.inputs().get(1), Opcode.Reason.WRITTEN);
      return;
    }
    Operand failed = new Operand.Test(words.conditions().asCondition(location).negated());
    Value msf = words.register(operation.inputs().get(1), 64);
    Value ones = code.temporary(64);
    moves.move(ones, new Operand.Immediate(-1), 64, Opcode.Reason.ADDED);
    Value updated = results.register(operation.targets().get(0), 64);
    code.emit(row(code, "CMOVcc", 64), updated, failed, ones, msf);
  }

  private void protect(Statement.Operation operation, int bits, Results results) {
    Place target = operation.targets().get(0);
    Operand value = words.operand(operation.inputs().get(0), bits);
    Operand msf = words.operand(operation.inputs().get(1), 64);
    if (Moves.isIn(Bank.MMX, value) && Moves.isIn(Bank.MMX, msf)) {
      code.emit(row(code, "POR"), results.register(target, Bank.MMX, bits), value, msf);
    } else if (bits > 64) {
      Value low = code.temporary(128);
      Value spread = code.temporary(bits);
      code.emit(row(code, "VMOV", 64), low, moves.inRegister(msf, 64));
      String broadcast = "VPBROADCAST_" + bits / 64 + "u64";
      if (bits > 128 || Rows.isAllowed(code, broadcast)) {
        code.emit(row(code, broadcast), spread, low);
      } else {
        code.emit(row(code, "VPUNPCKL_2u64"), spread, low, low);
        value = moves.inRegister(value, bits);
      }
      Value result = results.register(target, bits);
      code.emit(row(code, "VPOR", bits), result, spread, moves.withoutImmediate(value, bits));
    } else if (value instanceof Operand.Memory
        && WordPatterns.bits(target) == bits
        && words.place(target).equals(value)) {
      code.emit(row(code, "OR", bits), value, value, moves.inRegister(msf, 64));
    } else {
      Instruction or = row(code, "OR", workingWidth(code, bits));
      Value result = results.register(target, bits);
      code.emit(or, result, moves.inRegister(value, bits), moves.inRegister(msf, 64));
    }
  }
}
