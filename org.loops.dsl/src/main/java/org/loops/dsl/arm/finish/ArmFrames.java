package org.loops.dsl.arm.finish;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.loops.dsl.arch.Bank;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.arch.Register;
import org.loops.dsl.arm.isa.Aapcs;
import org.loops.dsl.arm.isa.Addend;
import org.loops.dsl.arm.isa.Arm;
import org.loops.dsl.arm.isa.ArmCondition;
import org.loops.dsl.arm.isa.ArmOperation;
import org.loops.dsl.arm.isa.ArmRegister;
import org.loops.dsl.backend.frames.Footprint;
import org.loops.dsl.backend.frames.FrameCode;
import org.loops.dsl.backend.frames.StackFrame;
import org.loops.dsl.machine.CodeRewriter;
import org.loops.dsl.machine.MachineFunction;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.machine.UnwindRule;

/**
 * The code that moves the stack pointer, probes the stack and clears it. Probes stand before the
 * prologue, where only {@code r12} is free. Behind the epilogue, {@code r2} and {@code r3} are too.
 */
public final class ArmFrames implements FrameCode {
  static final Operand SP = ArmRegister.SP.operand();
  static final Operand R12 = ArmRegister.R12.operand();
  static final Operand LR = ArmRegister.LR.operand();
  static final Instruction MOV = ArmOperation.MOV.row();
  static final int MOST_DISPLACEMENT = 0xfff;
  private static final Operand ZEROS = ArmRegister.R2.operand();
  private static final Operand CURSOR = ArmRegister.R3.operand();
  private static final Operand ZERO = new Operand.Immediate(0);

  /** {@code result = sp + amount}. It needs no other register, and keeps the flags. */
  static void pointTo(CodeRewriter out, Operand result, int amount) {
    if (amount == 0) {
      out.emit(MOV, result, SP);
    }
    Operand start = SP;
    for (Addend part : Addend.partsOf(amount)) {
      out.emit(part.operation().row(), result, start, part.operand());
      start = result;
    }
  }

  @Override
  public int returnAddressBytes() {
    return 0;
  }

  @Override
  public Footprint ofC() {
    Set<Register> written = new LinkedHashSet<>(Arm.TARGET.allocatable(Bank.GENERAL));
    written.removeAll(Aapcs.CONVENTION.calleeSaved());
    return new Footprint(written, Aapcs.CONVENTION.stackAlignment(), 0);
  }

  @Override
  public StackFrame frame(MachineFunction function, Footprint footprint) {
    return new ArmFrame(this, function, footprint);
  }

  @Override
  public void grow(CodeRewriter out, int bytes) {
    // Only parts with the sign of the whole keep the stack pointer within the frame.
    for (Addend part :
        Addend.partsOf(bytes > 0 ? ArmOperation.SUB : ArmOperation.ADD, Math.abs(bytes))) {
      out.emit(part.operation().row(), SP, SP, part.operand());
      out.unwind(new UnwindRule.Grown(-part.amount()));
    }
  }

  /** The return address is no secret. */
  @Override
  public void touch(CodeRewriter out) {
    out.emit(ArmOperation.STR.row(), Operand.Memory.at(SP, 0), LR);
  }

  @Override
  public void probeInLoop(CodeRewriter out, int pages, int pageBytes) {
    int bytes = pages * pageBytes;
    pointTo(out, R12, -bytes);
    out.unwind(new UnwindRule.FrameAt(ArmRegister.R12, bytes));
    out.loop(
        "probe",
        ArmCondition.NE,
        () -> {
          out.emit(ArmOperation.SUB.row(), SP, SP, new Operand.Immediate(pageBytes));
          touch(out);
          out.effect(ArmOperation.CMP.row(), SP, R12);
        });
    out.emit(MOV, SP, R12);
    out.unwind(new UnwindRule.Rebased(ArmRegister.SP));
    grow(out, -bytes);
  }

  @Override
  public void clear(CodeRewriter out, int bytes, int bits, boolean unrolled) {
    int step = bits / Byte.SIZE;
    Instruction store = ArmOperation.store(bits).row();
    out.emit(MOV, ZEROS, ZERO);
    if (!unrolled) {
      pointTo(out, CURSOR, bytes);
      out.loop(
          "clear",
          ArmCondition.NE,
          () -> {
            out.emit(ArmOperation.SUB.row(), CURSOR, CURSOR, new Operand.Immediate(step));
            out.emit(store, Operand.Memory.at(CURSOR, 0), ZEROS);
            out.effect(ArmOperation.CMP.row(), SP, CURSOR);
          });
      return;
    }
    for (int offset = 0; offset < bytes; offset += step) {
      int near = offset & MOST_DISPLACEMENT;
      if (near == 0 && offset > 0) {
        pointTo(out, CURSOR, offset);
      }
      out.emit(store, Operand.Memory.at(near == offset ? SP : CURSOR, near), ZEROS);
    }
  }

  @Override
  public void clearRegisters(CodeRewriter out, List<Register> results, Footprint footprint) {
    ofC().written().stream()
        .filter(each -> !results.contains(each) && each != ArmRegister.LR)
        .forEach(each -> out.emit(MOV, new Operand.Physical(each), ZERO));
    // 0 + 1 sets no flag.
    out.effect(ArmOperation.CMN.row(), CURSOR, new Operand.Immediate(1));
  }

  @Override
  public Optional<Instruction> fence() {
    return Optional.empty();
  }
}
