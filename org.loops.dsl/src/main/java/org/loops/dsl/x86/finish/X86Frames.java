package org.loops.dsl.x86.finish;

import static org.loops.dsl.x86.isa.InstructionSet.get;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.loops.dsl.arch.Bank;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.arch.Register;
import org.loops.dsl.backend.frames.Footprint;
import org.loops.dsl.backend.frames.FrameCode;
import org.loops.dsl.backend.frames.StackFrame;
import org.loops.dsl.machine.CodeRewriter;
import org.loops.dsl.machine.MachineFunction;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.machine.UnwindRule;
import org.loops.dsl.x86.isa.CallingConvention;
import org.loops.dsl.x86.isa.InternalRows;
import org.loops.dsl.x86.isa.X86;
import org.loops.dsl.x86.isa.X86Condition;
import org.loops.dsl.x86.isa.X86Register;

/** The frames of x86-64, and the code that moves RSP, probes the stack and clears it. */
public record X86Frames(CallingConvention convention) implements FrameCode {
  static final Operand RSP = new Operand.Physical(X86Register.RSP);
  static final int RETURN_ADDRESS_BYTES = 8;

  /** No convention passes an argument in it. */
  private static final Register LAST_PROBE = X86Register.RAX;

  /** Neither convention returns a result in these or asks to keep them. */
  private static final Operand COUNTER = new Operand.Physical(X86Register.RCX);

  private static final Operand ZERO_VECTOR = new Operand.Physical(X86Register.XMM2);

  static Operand.Memory onStack(int offset) {
    return Operand.Memory.at(RSP, offset);
  }

  static Operand.Memory sum(Operand base, Operand index, int displacement) {
    return Operand.Memory.indexed(Optional.of(base), index, 1, displacement);
  }

  /** Moves RSP down by that many bytes, or up if they are negative. Overwrites the flags. */
  static void moveStackPointer(CodeRewriter out, int bytes) {
    if (bytes != 0) {
      out.emit(
          get(bytes > 0 ? "SUB_64" : "ADD_64"), RSP, RSP, new Operand.Immediate(Math.abs(bytes)));
    }
  }

  @Override
  public int returnAddressBytes() {
    return RETURN_ADDRESS_BYTES;
  }

  @Override
  public Footprint ofC() {
    Set<Register> written = new LinkedHashSet<>(X86.TARGET.allocatable(Bank.GENERAL));
    written.removeAll(convention.calleeSaved());
    return new Footprint(written, convention.stackAlignment(), convention.shadowBytes());
  }

  @Override
  public StackFrame frame(MachineFunction function, Footprint footprint) {
    return function.source().isExported()
        ? new ExportFrame(function, footprint, this)
        : new LocalFrame(function, footprint, this);
  }

  @Override
  public void grow(CodeRewriter out, int bytes) {
    if (bytes != 0) {
      moveStackPointer(out, bytes);
      out.unwind(new UnwindRule.Grown(bytes));
    }
  }

  @Override
  public void touch(CodeRewriter out) {
    storeZero(out, onStack(0), 32);
  }

  @Override
  public void probeInLoop(CodeRewriter out, int pages, int pageBytes) {
    int bytes = pages * pageBytes;
    Operand last = new Operand.Physical(LAST_PROBE);
    out.emit(get("LEA_64"), last, onStack(-bytes));
    out.unwind(new UnwindRule.FrameAt(LAST_PROBE, bytes + RETURN_ADDRESS_BYTES));
    out.loop(
        "probe",
        X86Condition.NE,
        () -> {
          moveStackPointer(out, pageBytes);
          touch(out);
          out.effect(get("CMP_64"), RSP, last);
        });
    // Not an addition to RSP, which would be wrong after a mispredicted exit.
    out.emit(get("LEA_64"), RSP, Operand.Memory.at(last, bytes));
    out.unwind(new UnwindRule.FrameAt(X86Register.RSP, RETURN_ADDRESS_BYTES));
  }

  @Override
  public void clear(CodeRewriter out, int bytes, int bits, boolean unrolled) {
    int step = bits / 8;
    if (bits > 64) {
      out.emit(get("VPXOR_128"), ZERO_VECTOR, ZERO_VECTOR, ZERO_VECTOR);
    }
    if (unrolled) {
      for (int offset = bytes - step; offset >= 0; offset -= step) {
        storeZero(out, onStack(offset), bits);
      }
    } else {
      out.emit(get("MOV_32"), COUNTER, new Operand.Immediate(bytes));
      out.loop(
          "clear",
          X86Condition.NE,
          () -> {
            out.emit(get("SUB_32"), COUNTER, COUNTER, new Operand.Immediate(step));
            storeZero(out, sum(RSP, COUNTER, 0), bits);
          });
    }
  }

  @Override
  public void clearRegisters(CodeRewriter out, List<Register> results, Footprint footprint) {
    for (Bank bank : List.of(Bank.VECTOR, Bank.GENERAL)) {
      for (Register each : X86.TARGET.allocatable(bank)) {
        if (!results.contains(each) && !convention.calleeSaved().contains(each)) {
          zero(out, get(bank == Bank.VECTOR ? "VPXOR_128" : "XOR_32"), each);
        }
      }
    }
    if (footprint.writes(Bank.MMX)) {
      // The epilogue has only marked them as free.
      X86.TARGET.allocatable(Bank.MMX).forEach(each -> zero(out, InternalRows.PXOR, each));
      out.effect(InternalRows.EMMS);
    }
    // A zero sets ZF and PF, while a sum of 1 sets no flag.
    out.emit(get("ADD_32"), COUNTER, COUNTER, new Operand.Immediate(1));
    out.emit(get("MOV_32"), COUNTER, new Operand.Immediate(0));
  }

  private static void zero(CodeRewriter out, Instruction xor, Register register) {
    Operand operand = new Operand.Physical(register);
    out.emit(xor, operand, operand, operand);
  }

  @Override
  public Optional<Instruction> fence() {
    return Optional.of(get("LFENCE"));
  }

  private static void storeZero(CodeRewriter out, Operand cell, int bits) {
    if (bits > 64) {
      out.emit(get("VMOVDQU_" + bits), cell, ZERO_VECTOR);
    } else {
      out.emit(get("MOV_" + bits), cell, new Operand.Immediate(0));
    }
  }
}
