package org.loops.dsl.riscv.finish;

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
import org.loops.dsl.riscv.isa.Ilp32;
import org.loops.dsl.riscv.isa.Riscv;
import org.loops.dsl.riscv.isa.RiscvCondition;
import org.loops.dsl.riscv.isa.RiscvRegister;
import org.loops.dsl.riscv.isa.RiscvRows;

/**
 * The code that moves the stack pointer, probes the stack and clears it. It stands where an export
 * function starts and ends, and so has the temporaries to itself.
 */
public final class RiscvFrames implements FrameCode {
  static final Operand SP = RiscvRegister.SP.operand();
  static final Operand T0 = RiscvRegister.T0.operand();
  private static final Operand T1 = RiscvRegister.T1.operand();
  private static final Operand ZERO = new Operand.Immediate(0);

  /** {@code result = base + amount}, through the spare register if the amount is large. */
  static void add(CodeRewriter out, Operand result, Operand base, int amount, Operand spare) {
    if (Riscv.TARGET.isImmediate(amount)) {
      out.emit(RiscvRows.ADDI, result, base, new Operand.Immediate(amount));
    } else {
      out.emit(RiscvRows.LI, spare, new Operand.Immediate(amount));
      out.emit(RiscvRows.ADD, result, base, spare);
    }
  }

  @Override
  public int returnAddressBytes() {
    return 0;
  }

  @Override
  public Footprint ofC() {
    Set<Register> written = new LinkedHashSet<>(Riscv.TARGET.allocatable(Bank.GENERAL));
    written.removeAll(Ilp32.CONVENTION.calleeSaved());
    return new Footprint(written, Ilp32.CONVENTION.stackAlignment(), 0);
  }

  @Override
  public StackFrame frame(MachineFunction function, Footprint footprint) {
    return new RiscvFrame(function, footprint);
  }

  @Override
  public void grow(CodeRewriter out, int bytes) {
    grow(out, bytes, T0);
  }

  static void grow(CodeRewriter out, int bytes, Operand spare) {
    if (bytes != 0) {
      add(out, SP, SP, -bytes, spare);
      out.unwind(new UnwindRule.Grown(bytes));
    }
  }

  @Override
  public void touch(CodeRewriter out) {
    out.emit(RiscvRows.store(Integer.SIZE), Operand.Memory.at(SP, 0), ZERO);
  }

  @Override
  public void probeInLoop(CodeRewriter out, int pages, int pageBytes) {
    int bytes = pages * pageBytes;
    add(out, T1, SP, -bytes, T1);
    out.unwind(new UnwindRule.FrameAt(RiscvRegister.T1, bytes));
    out.emit(RiscvRows.LI, T0, new Operand.Immediate(-pageBytes));
    out.loop(
        "probe",
        RiscvCondition.NE,
        () -> {
          out.emit(RiscvRows.ADD, SP, SP, T0);
          touch(out);
          out.compare(SP, T1);
        });
    add(out, SP, T1, bytes, T0);
    out.unwind(new UnwindRule.FrameAt(RiscvRegister.SP, 0));
  }

  @Override
  public void clear(CodeRewriter out, int bytes, int bits, boolean unrolled) {
    int step = bits / Byte.SIZE;
    if (!unrolled) {
      add(out, T0, SP, bytes, T0);
      out.loop(
          "clear",
          RiscvCondition.NE,
          () -> {
            add(out, T0, T0, -step, T1);
            out.emit(RiscvRows.store(bits), Operand.Memory.at(T0, 0), ZERO);
            out.compare(T0, SP);
          });
      return;
    }
    int start = 0;
    for (int offset = 0; offset < bytes; offset += step) {
      if (!Riscv.TARGET.isImmediate(offset - start)) {
        start = offset;
        add(out, T0, SP, start, T0);
      }
      out.emit(
          RiscvRows.store(bits), Operand.Memory.at(start == 0 ? SP : T0, offset - start), ZERO);
    }
  }

  @Override
  public void clearRegisters(CodeRewriter out, List<Register> results, Footprint footprint) {
    ofC().written().stream()
        .filter(each -> !results.contains(each))
        .forEach(each -> out.emit(RiscvRows.LI, new Operand.Physical(each), ZERO));
  }

  @Override
  public Optional<Instruction> fence() {
    return Optional.empty();
  }
}
