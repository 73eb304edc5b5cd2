package org.loops.dsl.x86.select;

import static org.loops.dsl.x86.select.Rows.row;
import static org.loops.dsl.x86.select.Rows.workingWidth;

import java.util.List;
import org.loops.dsl.arch.Bank;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.backend.select.Builder;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.machine.Value;

/** Moves a word between any two places, without touching the flags. */
record Moves(Builder code) {

  static boolean isIn(Bank bank, Operand operand) {
    return operand instanceof Value value && value.bank() == bank;
  }

  /** Whether the operand is a constant that only {@code mov} into a register can take. */
  static boolean isWide(Operand operand) {
    return operand instanceof Operand.Immediate constant
        && constant.value() != (int) constant.value();
  }

  void move(Operand to, Operand from, int bits, Opcode.Reason reason) {
    if (to instanceof Value target && isIn(target.bank(), from)) {
      code.emit(new Opcode.Copy(bits, reason), List.of(to), List.of(from));
    } else if (!to.equals(from) && !moveDirectly(to, from, bits)) {
      boolean customary = to instanceof Operand.Memory && !(from instanceof Value);
      String why = purpose(from);
      Value scratch = customary ? code.customaryScratch(bits, why) : code.scratch(bits, why);
      move(to, load(scratch, from), bits, reason);
    }
  }

  private boolean moveDirectly(Operand to, Operand from, int bits) {
    boolean memory = to instanceof Operand.Memory || from instanceof Operand.Memory;
    if (bits > 64 && to instanceof Value register && from instanceof Operand.Immediate) {
      clear(register, bits);
      return true;
    }
    Instruction row;
    if (bits > 64) {
      row = row(code, "VMOVDQU", bits);
    } else if (isIn(Bank.MMX, to) || isIn(Bank.MMX, from) || isIn(Bank.VECTOR, from)) {
      if (memory && bits < 32) {
        return false;
      }
      row = row(code, isIn(Bank.VECTOR, from) ? "MOVV" : "MOVX", Math.max(bits, 32));
    } else if (to instanceof Value && workingWidth(code, bits) > bits) {
      row = memory ? row(code, "MOVZX_u32u" + bits) : row(code, "MOV", 32);
    } else {
      row = row(code, "MOV", bits);
    }
    boolean possible =
        MachineInstruction.of(row, List.of(to), List.of(from), code.site()).isEncodable();
    if (possible) {
      code.emit(row, to, from);
    }
    return possible;
  }

  /** Zero by the idiom that depends on no earlier value. For a word, it writes the flags. */
  void clear(Value register, int bits) {
    code.emit(new Opcode.Undefine(), List.of(register), List.of());
    Instruction xor =
        bits > 64
            ? row(code, "VPXOR", code.options().optimise() ? 128 : bits)
            : row(code, "XOR", workingWidth(code, Math.min(bits, 32)));
    code.emit(xor, register, register, register);
  }

  /**
   * The operand itself if it is in the usual kind of register for its width, else a scratch copy.
   */
  Value inRegister(Operand operand, int bits) {
    return isIn(code.bankFor(bits), operand) ? (Value) operand : viaRegister(operand, bits);
  }

  /** For an operand that can be in a register or in memory. */
  Operand withoutImmediate(Operand operand, int bits) {
    return operand instanceof Operand.Immediate
        ? load(code.customaryScratch(bits, purpose(operand)), operand)
        : operand;
  }

  /** What can be the second operand of an arithmetic instruction whose first is {@code other}. */
  Operand beside(Operand other, Operand operand, int bits) {
    if (isWide(operand)) {
      return withoutImmediate(operand, bits);
    }
    return other instanceof Operand.Memory && operand instanceof Operand.Memory
        ? viaRegister(operand, bits)
        : operand;
  }

  private Value viaRegister(Operand operand, int bits) {
    return load(code.scratch(bits, purpose(operand)), operand);
  }

  private Value load(Value register, Operand operand) {
    move(register, operand, register.bits(), Opcode.Reason.ADDED);
    return register;
  }

  private static String purpose(Operand operand) {
    if (operand instanceof Value) {
      return "for a value from another kind of register";
    }
    return operand instanceof Operand.Memory ? "for a value from memory" : "for a constant";
  }
}
