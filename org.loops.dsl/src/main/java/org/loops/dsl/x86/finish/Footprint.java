package org.loops.dsl.x86.finish;

import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.loops.dsl.arch.Bank;
import org.loops.dsl.arch.Register;
import org.loops.dsl.machine.Block;
import org.loops.dsl.machine.MachineFunction;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.x86.isa.CallingConvention;
import org.loops.dsl.x86.isa.X86Register;

/**
 * What a function and all that it calls ask of the machine.
 *
 * @param written the registers that may change
 * @param mentioned those, and the registers that carry parameters and results
 * @param alignment what RSP must be a multiple of in the function's body, and so at a call of it
 * @param calleeDepth how many bytes below the body's RSP its calls may write
 */
record Footprint(Set<Register> written, Set<Register> mentioned, int alignment, long calleeDepth) {
  static final int RETURN_ADDRESS_BYTES = 8;
  static final int ABI_ALIGNMENT = 16;

  /** The room that a Windows caller leaves for the callee's register arguments. */
  static int shadowBytes(CallingConvention convention) {
    return convention == CallingConvention.WINDOWS ? 32 : 0;
  }

  static Footprint of(
      MachineFunction function, Map<String, StackFrame> callees, CallingConvention convention) {
    Set<Register> written = new TreeSet<>(Register.IN_ORDER);
    Set<Register> mentioned = new TreeSet<>(Register.IN_ORDER);
    int alignment = function.frame().size() == 0 ? 8 : Math.max(8, function.frame().alignment());
    long depth = 0;
    for (Block block : function.blocks()) {
      for (MachineInstruction instruction : block.instructions()) {
        addRegisters(instruction.inputs(), mentioned);
        addRegisters(instruction.outputs(), instruction.isSilent() ? mentioned : written);
        if (instruction.opcode() instanceof Opcode.Call call) {
          StackFrame callee = callees.get(call.callee());
          written.addAll(callee.footprint().written());
          alignment = Math.max(alignment, callee.footprint().alignment());
          depth = Math.max(depth, RETURN_ADDRESS_BYTES + callee.depth());
        } else if (instruction.opcode() instanceof Opcode.SystemCall) {
          written.addAll(callerSaved(convention));
          alignment = Math.max(alignment, ABI_ALIGNMENT);
          depth = Math.max(depth, RETURN_ADDRESS_BYTES + shadowBytes(convention));
        }
      }
    }
    mentioned.addAll(written);
    return new Footprint(written, mentioned, alignment, depth);
  }

  boolean writes(Bank bank) {
    return written.stream().anyMatch(register -> register.bank() == bank);
  }

  /** The general registers that C code may overwrite. */
  static Set<Register> callerSaved(CallingConvention convention) {
    Set<Register> registers = new TreeSet<>(Register.IN_ORDER);
    registers.addAll(EnumSet.range(X86Register.RAX, X86Register.R15));
    registers.removeAll(convention.calleeSaved());
    registers.remove(X86Register.RSP);
    return registers;
  }

  private static void addRegisters(List<Operand> operands, Set<Register> registers) {
    for (Operand operand : operands) {
      if (operand instanceof Operand.Physical physical) {
        registers.add(physical.register());
      }
    }
  }
}
